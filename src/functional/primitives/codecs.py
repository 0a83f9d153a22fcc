"""Decode image files, on the host."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core import limits
from ..._core.dispatch import primitive
from ..._core.enums import ImageReadMode
from ..._core.errors import DecodeError
from .jpeg_header import JpegHeader
from .read_modes import pixels_of

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow knows more, but some of those run outside programs or see little testing against hostile files.
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF", "PPM")
ORIENTATION_TAG = 0x0112
# For each EXIF orientation but the upright one: whether to transpose, and then the steps down and across.
_TURNS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


class Region(NamedTuple):
    """Part of an image, and where its top left pixel lies in the whole."""

    pixels: NDArray[np.uint8]
    top: int = 0
    left: int = 0


@primitive
def decode_jpeg(
    data: NDArray[np.uint8], header: JpegHeader, rows: range, columns: range, grey: bool
) -> Region:
    """At least the given rows and columns of a JPEG, as (H, W, 3) RGB or as (H, W, 1) luma."""
    return Region(decode_image(data, ImageReadMode.GRAYSCALE if grey else ImageReadMode.COLOR))


@primitive
def decode_image(data: NDArray[np.uint8], mode: ImageReadMode) -> NDArray[Any]:
    """The first frame of an image in any supported format."""
    owner: Any = data.base
    # `BytesIO` shares a bytes object, and copies any other buffer.
    file = _File(owner if type(owner) is bytes and len(owner) == len(data) else data.data)
    with _reporting_damage():
        image = _open(file)
    limits.check_pixels(image.height, image.width)
    with _reporting_damage():
        file.has_known_length = image.format != "PPM"
        return decode_pixels(data, image, mode)


@primitive
def decode_pixels(data: NDArray[np.uint8], image: "Image", mode: ImageReadMode) -> NDArray[Any]:
    """The pixels of a file, of which Pillow has read the header as `image`."""
    if mode is ImageReadMode.GRAYSCALE:
        image.draft("L", None)  # A JPEG holds its luma as a plane of its own.
    image.load()
    return pixels_of(image, mode, data)


def orientation_of(data: NDArray[np.uint8]) -> int:
    """The EXIF orientation that `decode_image` leaves to be applied, or 1 if there is none."""
    with _reporting_damage():
        image = _open(io.BytesIO(data.data))
    # Pillow turns a TIFF itself. To look for EXIF after a PNG's pixels it would decode them.
    if image.format == "TIFF" or (image.format == "PNG" and b"eXIf" not in data.tobytes()):
        return 1
    limits.check_pixels(image.height, image.width)
    with _reporting_damage():
        orientation = image.getexif().get(ORIENTATION_TAG)
    return int(orientation) if orientation in _TURNS else 1


def turned_upright(pixels: NDArray[Any], orientation: int) -> NDArray[Any]:
    transposed, down, across = _TURNS[orientation]
    return (pixels.swapaxes(0, 1) if transposed else pixels)[::down, ::across].copy()


class _File(io.BytesIO):
    """Notices truncation even in a program that has set Pillow's global `LOAD_TRUNCATED_IMAGES`."""

    has_known_length = False

    def read(self, size: int | None = -1) -> bytes:
        chunk = super().read(size)
        if size and not chunk and self.has_known_length and _pillow_pads_truncated_images():
            raise OSError("the data ends too soon")
        return chunk


def _pillow_pads_truncated_images() -> bool:
    from PIL import ImageFile

    return ImageFile.LOAD_TRUNCATED_IMAGES


def _open(file: io.BytesIO) -> "Image":
    from PIL import Image

    return Image.open(file, formats=_FORMATS)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    from PIL import Image, UnidentifiedImageError

    try:
        yield
    except DecodeError:
        raise
    except UnidentifiedImageError:
        raise DecodeError(
            f"cannot decode the data: it is not an image in {', '.join(_FORMATS)} format"
        ) from None
    except Image.DecompressionBombError as error:
        raise DecodeError(
            f"cannot decode the image: {error} To allow it, raise both PIL.Image.MAX_IMAGE_PIXELS and "
            "the limit set by arrayprep.set_limits(max_pixels=...)"
        ) from None
    except (OSError, SyntaxError, TypeError, ValueError, EOFError) as error:
        raise DecodeError(f"cannot decode the image, which is truncated or damaged: {error}") from error
