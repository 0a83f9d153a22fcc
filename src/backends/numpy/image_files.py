"""Shortcuts around Pillow, whose four bytes for each RGB pixel cost two more passes over an image."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.enums import ImageReadMode
from ...functional.primitives.codecs import ORIENTATION_TAG
from ...functional.primitives.encoders import encode_png_with_opencv
from ..registry import register


@register("decode_pixels", "numpy", requires=["cv2"], extra="cpu")
def copy_strips(data: NDArray[np.uint8], image: Any, mode: ImageReadMode) -> Any:
    """Read an uncompressed RGB file from the strips of rows that Pillow has located."""
    import cv2

    if image.mode != "RGB" or mode not in (ImageReadMode.COLOR, ImageReadMode.UNCHANGED):
        return NotImplemented
    if (
        image.format not in ("BMP", "PPM", "TIFF")
        or getattr(image, "tag_v2", {}).get(ORIENTATION_TAG, 1) != 1
    ):
        return NotImplemented
    pixels, done, length = np.empty((image.height, image.width, 3), np.uint8), 0, 3 * image.width
    for codec, (left, top, right, bottom), offset, arguments in image.tile:
        if codec != "raw" or (left, top, right) != (0, done, image.width):
            return NotImplemented
        layout, stride, step = (arguments, 0, 1) if isinstance(arguments, str) else arguments
        strip, stride, done = pixels[top:bottom], stride or length, bottom
        stored = data[offset : offset + len(strip) * stride]
        if layout not in ("RGB", "BGR") or stride < length or not 0 < len(stored) == len(strip) * stride:
            return NotImplemented
        rows = stored.reshape(-1, stride)[:, :length].reshape(strip.shape)
        strip[::step] = cv2.cvtColor(rows, cv2.COLOR_BGR2RGB) if layout == "BGR" else rows
    return pixels if done == image.height else NotImplemented


@register("encode_png", "numpy", requires=["cv2"], extra="cpu")
def encode_png(image: NDArray[Any], level: int, only_runs: bool) -> Any:
    return NotImplemented if image.shape[2] == 2 else encode_png_with_opencv(image, level, only_runs)
