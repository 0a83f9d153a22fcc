"""Quicker codecs than Pillow's, whose four bytes for each RGB pixel also cost two more passes."""

import math
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ..._core import limits
from ..._core.enums import ImageReadMode
from ...functional.primitives.codecs import ORIENTATION_TAG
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
def copy_strips(data: NDArray[np.uint8], image: Any, mode: ImageReadMode) -> Any:
    """Read an uncompressed RGB file from the strips of rows that Pillow has located."""
    import cv2

    if image.mode != "RGB" or mode not in _MODES_AS_STORED["RGB"]:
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
        if layout == "RGB":
            strip[::step] = rows
        else:
            cv2.cvtColor(rows, cv2.COLOR_BGR2RGB, strip)
            if step < 0:
                cv2.flip(strip, 0, strip)
    return pixels if done == image.height else NotImplemented


@register("decode_image", "numpy", requires=["cv2"], extra="cpu")
def decode_webp(data: NDArray[np.uint8], mode: ImageReadMode) -> Any:
    """A file of one chunk. Pillow sets up an animation's canvases, but it also checks any other chunks."""
    import cv2
    from PIL import Image

    size = _size_of_simple_webp(data)
    if size is None or mode not in _MODES_AS_STORED["RGB"] or not hasattr(cv2, "IMREAD_COLOR_RGB"):
        return NotImplemented
    if size[0] * size[1] > (Image.MAX_IMAGE_PIXELS or math.inf):
        return NotImplemented
    limits.check_pixels(*size)
    try:
        pixels = cv2.imdecode(data, cv2.IMREAD_COLOR_RGB)
    except cv2.error:
        return NotImplemented
    return NotImplemented if pixels is None or pixels.shape != (*size, 3) else pixels


def _size_of_simple_webp(data: NDArray[np.uint8]) -> tuple[int, int] | None:
    """(height, width), if the file holds one chunk, has no alpha and is as long as it says (RFC 9649)."""
    head = data[:32].tobytes()

    def bits(start: int, count: int) -> int:
        return int.from_bytes(head, "little") >> start & (1 << count) - 1

    if len(head) < 32 or head[:4] + head[8:12] != b"RIFFWEBP" or bits(8 * 4, 32) + 8 != len(data):
        return None
    if len(data) - bits(8 * 16, 32) not in (20, 21):  # The headers, and perhaps a byte of padding.
        return None
    match head[12:16]:
        case b"VP8 ":
            return bits(8 * 28, 14), bits(8 * 26, 14)
        case b"VP8L" if not bits(8 * 21 + 28, 1):
            return bits(8 * 21 + 14, 14) + 1, bits(8 * 21, 14) + 1
    return None


@register("decode_pixels", "numpy", requires=["imagecodecs"])
def decode_png(data: NDArray[np.uint8], image: Any, mode: ImageReadMode) -> Any:
    """Eight-bit samples, with libspng. If they are damaged or the file is cut, Pillow gives the verdict."""
    import imagecodecs

    if image.format != "PNG" or image.is_animated or mode not in _MODES_AS_STORED.get(image.mode, ()):
        return NotImplemented
    if [tile[3] for tile in image.tile] != [image.mode]:  # The samples are stored with another depth.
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
