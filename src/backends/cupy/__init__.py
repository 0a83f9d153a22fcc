"""CuPy: CUDA kernels, compiled by NVRTC at their first use."""

from . import resample

__all__ = ["resample"]
