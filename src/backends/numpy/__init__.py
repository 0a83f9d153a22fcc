"""NumPy: kernels built on OpenCV, Numba and libjpeg-turbo, each imported when it is first needed."""

from . import audio, color, jpeg, occlusion, pad, resample, text, threefry, warp

__all__ = ["audio", "color", "jpeg", "occlusion", "pad", "resample", "text", "threefry", "warp"]
