"""Kernels that move pixels."""

from . import pad, resample, warp

__all__ = ["pad", "resample", "warp"]
