"""Colour kernels. `kernels` lays the arrays out for the loops in other modules, which load at first use."""

from . import kernels, opencv

__all__ = ["kernels", "opencv"]
