"""Decode JPEGs with libjpeg-turbo, and skip the work on pixels that are not needed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import DecodeError
from ...functional.primitives.codecs import Region
from ...functional.primitives.jpeg_header import JpegHeader
from ..registry import register
from .deferred import compiled_module

# Chroma is interpolated, so a pixel depends on those around it.
_CONTEXT = 2
# libjpeg does not interpolate the chroma of a narrower strip in the same way.
_NARROWEST = 8
_END_OF_IMAGE = b"\xff\xd9"
# libjpeg's warnings come only as text. This one comes after the last row has been written.
_DATA_LEFT_OVER = "extraneous bytes before marker 0xd9"
_PIXELS_LOST = ("premature end", "bad huffman code", "bad arithmetic code", "instead of rst")


@register("decode_jpeg", "numpy", requires=["simplejpeg"], extra="cpu")
def decode_top(data: NDArray[np.uint8], header: JpegHeader, rows: range, columns: range, grey: bool) -> Any:
    """Whole rows, down to the last that is needed."""
    import simplejpeg

    if header.components not in (1, 3):
        return NotImplemented
    height = header.height
    if rows.stop + _CONTEXT < height and _may_stop_early(data, header) and not header.has_restarts:
        height = rows.stop + _CONTEXT
        data = data.copy()  # The decoder has no way to stop early, but it believes the header.
        data.data[header.height_offset : header.height_offset + 2] = height.to_bytes(2, "big")
    pixels = np.empty((height, header.width, 1 if grey else 3), np.uint8)
    try:
        simplejpeg.decode_jpeg(data, "GRAY" if grey else "RGB", buffer=pixels, strict=True)
    except ValueError as error:
        warning = str(error).lower()
        if any(sign in warning for sign in _PIXELS_LOST):
            raise DecodeError(f"cannot decode the image, which is truncated or damaged: {error}") from None
        if _DATA_LEFT_OVER not in warning:  # An oddity that Pillow either copes with or explains.
            return NotImplemented
    return Region(pixels)


@register("decode_jpeg", "numpy", requires=["numba"], extra="cpu")
def decode_box(data: NDArray[np.uint8], header: JpegHeader, rows: range, columns: range, grey: bool) -> Any:
    """Little more than the box. On any sign of damage it declines, and leaves the verdict to the others."""
    whole = len(rows) == header.height and len(columns) == header.width
    if whole or grey or header.components not in (1, 3) or not _may_stop_early(data, header):
        return NotImplemented
    left = max(min(columns.start - _CONTEXT, header.width - _NARROWEST), 0)
    right = min(max(columns.stop + _CONTEXT, left + _NARROWEST), header.width)
    return compiled_module("libjpeg").decode_region(data, rows, range(left, right)) or NotImplemented


def _may_stop_early(data: NDArray[np.uint8], header: JpegHeader) -> bool:
    # A file that has lost its end is read in full, so that the error does not depend on the crop.
    return header.single_pass and data.data[-2:] == _END_OF_IMAGE
