"""Audio kernels."""

from . import fourier, recursions, samples

__all__ = ["fourier", "recursions", "samples"]
