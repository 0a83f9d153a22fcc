"""NumPy: kernels built on OpenCV, Numba and libjpeg-turbo, each imported when it is first needed."""

from . import jpeg, pad, resample, threefry

__all__ = ["jpeg", "pad", "resample", "threefry"]
