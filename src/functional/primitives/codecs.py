"""Decode image files, on the host."""

import itertools
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core import limits
from ..._core.dispatch import primitive
from ..._core.enums import ImageReadMode
from ..._core.errors import DecodeError
from .image_errors import reporting_damage
from .jpeg_header import JpegHeader, read_jpeg_header
from .pillow_files import PNG_SIGNATURE, File, open_image, pixels_of, png_chunks
from .tiff import ORIENTATION_TAG, SIGNATURES, Page, Tiff

if TYPE_CHECKING:
    from PIL.Image import Image

_USUAL_TILE = 2**20  # A tile of up to so many pixels may well be larger than its image.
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
SIDEWAYS = (5, 6, 7, 8)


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
def decode_jpeg_reduced(data: NDArray[np.uint8], header: JpegHeader, factor: int) -> NDArray[np.uint8]:
    """A JPEG as RGB, with its sides divided by 2, 4 or 8, and rounded up."""
    with reporting_damage():
        image = open_image(data)
        image.draft(None, (header.width // factor, header.height // factor))
        return decode_pixels(data, image, ImageReadMode.COLOR)


@primitive
def decode_image(data: NDArray[np.uint8], mode: ImageReadMode) -> NDArray[Any]:
    """The first page or frame of an image in any supported format."""
    return decode_pages(data, mode, 0)[0]


def decode_pages(data: NDArray[np.uint8], mode: ImageReadMode, number: int | None) -> list[NDArray[Any]]:
    """The page or frame with that number, or with None all of them."""
    with reporting_damage():
        if _is_tiff(data):
            return _tiff_pages(data, mode, number)
        image, frames = open_image(data), []
        count = 1 if number == 0 else getattr(image, "n_frames", 1)
        for frame in (chosen := _choose(count, number)):
            limits.check_pixels(image.height, image.width, pages=len(chosen))  # To seek may be to decode.
            image.seek(frame)
            limits.check_pixels(image.height, image.width, pages=len(chosen))
            frames.append(decode_pixels(data, image, mode))
        return frames


def _tiff_pages(data: NDArray[np.uint8], mode: ImageReadMode, number: int | None) -> list[NDArray[Any]]:
    tiff = Tiff(File(data), data)
    listed: list[Page] = []
    for page in itertools.islice(tiff.pages(only_first=number == 0), None if number is None else number + 1):
        listed.append(page)
        if number is None or page.depth > 1:
            limits.check_pixels(*page.shape, max(page.depth, len(listed) if number is None else 1))
    chosen = [listed[i] for i in _choose(len(listed), number)]
    for page in chosen:
        limits.check_pixels(*page.shape, len(chosen))
        if page.tags.tilelength * page.tags.tilewidth * page.tags.tiledepth > _USUAL_TILE:
            limits.check_pixels(page.tags.tilelength, page.tags.tilewidth, page.shape[2], page.tags.tiledepth)
    return [turned_upright(*tiff.read(page, mode)) for page in chosen]


def _choose(count: int, number: int | None) -> range:
    if number is not None and number >= count:
        raise DecodeError(f"cannot decode page {number}: the file has {count}, counted from 0")
    return range(count) if number is None else range(number, number + 1)


def _is_tiff(data: NDArray[np.uint8]) -> bool:
    return data[:4].tobytes() in SIGNATURES


@primitive
def decode_pixels(data: NDArray[np.uint8], image: "Image", mode: ImageReadMode) -> NDArray[Any]:
    """The pixels of a file, of which Pillow has read the header as `image`."""
    return pixels_of(image, mode, data)


def size_of(data: NDArray[np.uint8]) -> tuple[int, int] | None:
    """The height and width that `decode_image` would give, unless the header cannot be read."""
    if header := read_jpeg_header(data.data):
        return header.height, header.width
    with suppress(Exception):
        if not _is_tiff(data):
            return (image := open_image(data)).height, image.width
        page = next(Tiff(File(data), data).pages(only_first=True))
        height, width, _ = page.shape
        return (width, height) if page.tags.tags.valueof(ORIENTATION_TAG) in SIDEWAYS else (height, width)
    return None


def orientation_of(data: NDArray[np.uint8]) -> int:
    """The EXIF orientation that `decode_image` leaves to be applied, or 1 if none can be read."""
    from PIL import Image

    # Damage to the image is reported by the decoder. Damaged EXIF is ignored, as a viewer ignores it.
    with suppress(Exception):
        if data[:8].tobytes() == PNG_SIGNATURE:  # Pillow would decode the pixels to look behind them.
            (exif := Image.Exif()).load(bytes(dict(png_chunks(data))[b"eXIf"][8:-4]))
        else:
            exif = Image.Exif() if _is_tiff(data) else open_image(data).getexif()
        if (orientation := exif[ORIENTATION_TAG]) in _TURNS:
            return int(orientation)
    return 1


def turned_upright(pixels: NDArray[Any], orientation: int) -> NDArray[Any]:
    transposed, down, across = _TURNS.get(orientation, (False, 1, 1))
    return np.ascontiguousarray((pixels.swapaxes(0, 1) if transposed else pixels)[::down, ::across])
