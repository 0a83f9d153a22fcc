"""Encode (H, W, C) images, on the host."""

import io
import zlib
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..._core.dispatch import primitive
from ..._core.extras import require

if TYPE_CHECKING:
    from PIL.Image import Image


def encode_jpeg(image: NDArray[np.uint8], quality: int) -> NDArray[np.uint8]:
    """A baseline JPEG, with 4:2:0 chroma, of an image with 1 or 3 channels."""
    return saved(_as_pil(image), "JPEG", quality=quality)


@primitive
def encode_png(image: NDArray[Any], level: int, only_runs: bool) -> NDArray[np.uint8]:
    """A PNG of a uint8 image with 1 to 4 channels, or of a uint16 one with 1, 3 or 4.

    With `only_runs`, zlib looks for runs of one byte rather than for any repeated string.
    """
    if image.dtype == np.uint16 and image.shape[2] > 1:  # Pillow has no such mode.
        return encode_png_with_opencv(image, level, only_runs)
    return saved(_as_pil(image), "PNG", compress_level=level, compress_type=_strategy(only_runs))


def encode_png_with_opencv(image: NDArray[Any], level: int, only_runs: bool) -> NDArray[np.uint8]:
    cv2 = require("cv2", "cpu")
    if image.shape[2] > 1:
        image = cv2.cvtColor(image, cv2.COLOR_RGB2BGR if image.shape[2] == 3 else cv2.COLOR_RGBA2BGRA)
    options = [cv2.IMWRITE_PNG_COMPRESSION, level, cv2.IMWRITE_PNG_STRATEGY, _strategy(only_runs)]
    succeeded, data = cv2.imencode(".png", image, options)
    if not succeeded:
        raise ValueError(f"OpenCV cannot encode an image of shape {image.shape} as PNG")
    return np.ravel(data)


def saved(image: "Image", kind: str, **options: Any) -> NDArray[np.uint8]:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return np.frombuffer(file.getbuffer(), np.uint8).copy()


def _strategy(only_runs: bool) -> int:
    return zlib.Z_RLE if only_runs else zlib.Z_FILTERED


def _as_pil(image: NDArray[Any]) -> "Image":
    from PIL import Image

    return Image.fromarray(image[..., 0] if image.shape[2] == 1 else image)
