"""CuPy: CUDA kernels, compiled by NVRTC at their first use."""

from . import audio, color, geometry, noise, occlusion

__all__ = ["audio", "color", "geometry", "noise", "occlusion"]
