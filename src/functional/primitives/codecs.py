"""Decode image files, on the host."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..._core import limits
from ..._core.dispatch import primitive
from ..._core.errors import DecodeError
from .jpeg_header import JpegHeader

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow knows more, but some of those run outside programs or see little testing against hostile files.
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF", "PPM")
_ORIENTATION_TAG = 0x0112


@primitive
def decode_jpeg(data: NDArray[np.uint8], header: JpegHeader, rows: int) -> NDArray[np.uint8]:
    """At least the top `rows` rows of a JPEG, as (rows, W, 3) RGB."""
    return decode_image(data)


def decode_image(data: NDArray[np.uint8], *, upright: bool = False) -> NDArray[np.uint8]:
    """The first frame of an image in any supported format, as (H, W, 3) RGB."""
    from PIL import ImageOps

    with _reporting_damage():
        image = _open(data)
    limits.check_pixels(image.height, image.width)
    with _reporting_damage():
        image.load()
        if upright:
            ImageOps.exif_transpose(image, in_place=True)
    return _to_rgb(image)


def is_stored_upright(data: NDArray[np.uint8]) -> bool:
    with _reporting_damage():
        return bool(_open(data).getexif().get(_ORIENTATION_TAG, 1) == 1)


def _open(data: NDArray[np.uint8]) -> "Image":
    from PIL import Image

    return Image.open(io.BytesIO(data.data), formats=_FORMATS)


def _to_rgb(image: "Image") -> NDArray[np.uint8]:
    if image.mode.startswith("I;16") or (image.mode == "I" and image.format == "PPM"):
        # Pillow's own conversion would clip 16-bit grey at 255.
        return np.repeat((np.asarray(image) >> 8).astype(np.uint8)[..., None], 3, axis=-1)
    if image.mode in ("I", "F"):
        raise DecodeError(
            "cannot decode the image to uint8: its signed or 32-bit samples have no fixed range"
        )
    image.info.pop("transparency", None)  # Alpha is dropped anyway, and Pillow would warn of that.
    return np.array(image if image.mode == "RGB" else image.convert("RGB"))


@contextmanager
def _reporting_damage() -> Iterator[None]:
    from PIL import Image, UnidentifiedImageError

    try:
        yield
    except UnidentifiedImageError:
        raise DecodeError(
            f"cannot decode the data: it is not an image in {', '.join(_FORMATS)} format"
        ) from None
    except Image.DecompressionBombError as error:
        raise DecodeError(
            f"cannot decode the image: {error} To allow it, raise both PIL.Image.MAX_IMAGE_PIXELS and "
            "the limit set by arrayprep.set_limits(max_pixels=...)"
        ) from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise DecodeError(f"cannot decode the image, which is truncated or damaged: {error}") from error
