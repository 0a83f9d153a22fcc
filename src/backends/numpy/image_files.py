"""Quicker codecs than Pillow's, whose four bytes for each RGB pixel also cost two more passes."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ..._core.enums import ImageReadMode
from ...functional.primitives.encoders import encode_png_with_opencv
from ..registry import register

# For Pillow's modes, the read modes that give the samples as they are stored.
_MODES_AS_STORED = {
    "RGB": (ImageReadMode.COLOR, ImageReadMode.UNCHANGED),
    "RGBA": (ImageReadMode.UNCHANGED,),
    "L": (ImageReadMode.GRAYSCALE, ImageReadMode.UNCHANGED, ImageReadMode.MASK),
}
_END_OF_PNG = b"IEND\xaeB`\x82"


@register("decode_pixels", "numpy", requires=["cv2"], extra="cpu")
def decode_bmp(data: NDArray[np.uint8], image: Any, mode: ImageReadMode) -> Any:
    """Three bytes a pixel, from the rows that Pillow has located."""
    import cv2

    if image.format != "BMP" or mode not in _MODES_AS_STORED["RGB"] or image.tile[0][3][0] != "BGR":
        return NotImplemented
    _, _, start, (_, stride, step) = image.tile[0]
    stored = data[start : start + image.height * stride]
    if len(stored) < image.height * stride:
        return NotImplemented
    rows = stored.reshape(-1, stride)[:, : 3 * image.width].reshape(image.height, image.width, 3)
    pixels = cv2.cvtColor(rows, cv2.COLOR_BGR2RGB)
    return cv2.flip(pixels, 0, pixels) if step < 0 else pixels


@register("decode_pixels", "numpy", requires=["imagecodecs"])
def decode_webp(data: NDArray[np.uint8], image: Any, mode: ImageReadMode) -> Any:
    """A still picture, for which Pillow would set up the canvases of an animation."""
    import imagecodecs

    if image.format != "WEBP" or image.is_animated or mode not in _MODES_AS_STORED.get(image.mode, ()):
        return NotImplemented
    pixels = np.empty((image.height, image.width, len(image.mode)), np.uint8)
    try:
        imagecodecs.webp_decode(cast(bytes, data), hasalpha=image.mode == "RGBA", out=pixels)
    except (RuntimeError, ValueError, ImportError):
        return NotImplemented
    return pixels


@register("decode_pixels", "numpy", requires=["imagecodecs"])
def decode_png(data: NDArray[np.uint8], image: Any, mode: ImageReadMode) -> Any:
    """Eight-bit samples, with libspng. If they are damaged or the file is cut, Pillow gives the verdict."""
    import imagecodecs

    if image.format != "PNG" or image.is_animated or mode not in _MODES_AS_STORED.get(image.mode, ()):
        return NotImplemented
    if [tile[3] for tile in image.tile] != [image.mode]:  # The samples are stored with another depth.
        return NotImplemented
    if mode is ImageReadMode.UNCHANGED and "transparency" in image.info:
        return NotImplemented
    if data[-len(_END_OF_PNG) :].tobytes() != _END_OF_PNG:
        return NotImplemented
    # Given the array, it cannot allocate by a header other than the one that was checked.
    pixels = np.empty((image.height, image.width, len(image.mode)), np.uint8)
    try:
        imagecodecs.spng_decode(cast(bytes, data), out=pixels[..., 0] if image.mode == "L" else pixels)
    except (RuntimeError, ValueError, ImportError):  # The last if it was built without libspng.
        return NotImplemented
    return pixels[..., 0] if mode is ImageReadMode.MASK else pixels


@register("encode_png", "numpy", requires=["cv2"], extra="cpu")
def encode_png(image: NDArray[Any], level: int, only_runs: bool) -> Any:
    return NotImplemented if image.shape[2] == 2 else encode_png_with_opencv(image, level, only_runs)
