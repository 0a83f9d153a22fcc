"""Colour kernels. `kernels` lays the arrays out; the other modules hold loops, and load at first use."""

from . import kernels

__all__ = ["kernels"]
