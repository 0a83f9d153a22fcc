"""Decode JPEGs with libjpeg-turbo, and skip the work on pixels that are not needed."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.enums import ImageReadMode
from ...functional.primitives.codecs import Region
from ...functional.primitives.image_errors import damaged
from ...functional.primitives.jpeg_header import JpegHeader
from ...functional.primitives.read_modes import picture
from ..registry import register
from .deferred import compiled_module

# Chroma is interpolated, so a pixel depends on those around it.
_CONTEXT = 2
# libjpeg does not interpolate the chroma of a narrower strip in the same way.
_NARROWEST = 8
# libjpeg's warnings come only as text. This one comes after the last row has been written.
_DATA_LEFT_OVER = "extraneous bytes before marker 0xd9"
# Some cameras leave a few bytes between the parts of a scan. Many are the remains of a part that was cut.
_PIXELS_LOST = re.compile(
    r"premature end|bad huffman code|bad arithmetic code|instead of rst|inconsistent progression"
    r"|\d\d extraneous bytes before marker (?!0xd9)"
)


@register("decode_jpeg", "numpy", requires=["simplejpeg"], extra="cpu")
def decode_whole(data: NDArray[np.uint8], header: JpegHeader, rows: range, columns: range, grey: bool) -> Any:
    pixels = _decode(data, header, 1, grey)
    return pixels if pixels is NotImplemented else Region(pixels)


@register("decode_jpeg_reduced", "numpy", requires=["simplejpeg"], extra="cpu")
def decode_reduced(data: NDArray[np.uint8], header: JpegHeader, factor: int) -> Any:
    return _decode(data, header, factor, False)


def _decode(data: NDArray[np.uint8], header: JpegHeader, factor: int, grey: bool) -> Any:
    """Unlike Pillow, it passes on libjpeg's warnings."""
    import simplejpeg

    if header.components not in (1, 3, 4):
        return NotImplemented
    colours, channels = ("CMYK", 4) if header.components == 4 else ("GRAY", 1) if grey else ("RGB", 3)
    height, width = -(-header.height // factor), -(-header.width // factor)
    pixels = np.empty((height, width, channels), np.uint8)
    least = {} if factor == 1 else {"min_height": height, "min_width": width}
    try:
        simplejpeg.decode_jpeg(data, colours, buffer=pixels, strict=True, **least)
    except ValueError as error:
        warning = str(error).lower()
        if _PIXELS_LOST.search(warning):
            raise damaged(error) from None
        if _DATA_LEFT_OVER not in warning:  # An oddity that Pillow either copes with or explains.
            return NotImplemented
    if colours == "CMYK":
        from PIL import Image

        inks = Image.frombytes("CMYK", (width, height), pixels.tobytes(), "raw", "CMYK;I")
        pixels = picture(inks, ImageReadMode.GRAYSCALE if grey else ImageReadMode.COLOR)
    return pixels


@register("decode_jpeg", "numpy", requires=["numba"], extra="cpu")
def decode_box(data: NDArray[np.uint8], header: JpegHeader, rows: range, columns: range, grey: bool) -> Any:
    """Little more than the box. On any sign of damage it declines, and leaves the verdict to the others."""
    whole = len(rows) == header.height and len(columns) == header.width
    if whole or grey or header.components not in (1, 3) or not header.single_pass:
        return NotImplemented
    left = max(min(columns.start - _CONTEXT, header.width - _NARROWEST), 0)
    right = min(max(columns.stop + _CONTEXT, left + _NARROWEST), header.width)
    region = compiled_module("libjpeg").decode_region(data, rows, range(left, right), header.height)
    return region or NotImplemented
