"""NumPy: kernels built on OpenCV, Numba and libjpeg-turbo, each imported when it is first needed."""

from . import audio, color, geometry, image_files, jpeg, noise, occlusion, text, threefry

__all__ = ["audio", "color", "geometry", "image_files", "jpeg", "noise", "occlusion", "text", "threefry"]
