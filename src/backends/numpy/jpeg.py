"""Decode JPEGs with libjpeg-turbo, and stop below the last row that is needed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.errors import DecodeError
from ...functional.primitives.jpeg_header import JpegHeader
from ..registry import register

# Chroma is interpolated, so a row depends on those just below it.
_CONTEXT_ROWS = 2
_END_OF_IMAGE = b"\xff\xd9"
# libjpeg's warnings come only as text. This one comes after the last row has been written.
_DATA_LEFT_OVER = "extraneous bytes before marker 0xd9"
_PIXELS_LOST = ("premature end", "bad huffman code", "bad arithmetic code", "instead of rst")


@register("decode_jpeg", "numpy", requires=["simplejpeg"], extra="cpu")
def decode_jpeg(data: NDArray[np.uint8], header: JpegHeader, rows: int) -> Any:
    import simplejpeg

    if header.components not in (1, 3):
        return NotImplemented
    height = header.height
    # A file that has lost its end is read in full, so that the error does not depend on the crop.
    if header.single_pass and rows + _CONTEXT_ROWS < height and data.data[-2:] == _END_OF_IMAGE:
        height = rows + _CONTEXT_ROWS
        data = data.copy()  # The decoder has no way to stop early, but it believes the header.
        data.data[header.height_offset : header.height_offset + 2] = height.to_bytes(2, "big")
    pixels = np.empty((height, header.width, 3), np.uint8)
    try:
        simplejpeg.decode_jpeg(data, buffer=pixels, strict=True)
    except ValueError as error:
        warning = str(error).lower()
        if any(sign in warning for sign in _PIXELS_LOST):
            raise DecodeError(f"cannot decode the image, which is truncated or damaged: {error}") from None
        if _DATA_LEFT_OVER not in warning:  # An oddity that Pillow either copes with or explains.
            return NotImplemented
    return pixels
