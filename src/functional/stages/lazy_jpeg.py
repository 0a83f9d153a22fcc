"""A JPEG that is decoded only once it is known which of its pixels are needed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core.geometry import Axis, Span, Window
from ..primitives.codecs import decode_jpeg
from ..primitives.jpeg_header import JpegHeader


class Jpeg(NamedTuple):
    data: NDArray[np.uint8]
    header: JpegHeader

    def decode(self, *, grey: bool = False) -> NDArray[np.uint8]:
        return decode_jpeg(*self, range(self.header.height), range(self.header.width), grey).pixels

    def decode_for(self, window: Window | None) -> tuple[NDArray[np.uint8], Window | None]:
        """Enough pixels for `window`, and the window that gives the same result from them."""
        if window is None or {*map(type, window.rows.source + window.columns.source)} != {int}:
            return self.decode(), window
        rows, columns, interpolation = window
        pixels, top, left = decode_jpeg(*self, _covered(rows.source), _covered(columns.source), False)
        return pixels, Window(_shifted(rows, top), _shifted(columns, left), interpolation)


def _covered(span: Span) -> range:
    start, step, length = span
    return range(start, start + length) if step > 0 else range(start + 1 - length, start + 1)


def _shifted(axis: Axis, origin: int) -> Axis:
    (start, step, length), resized, kept = axis
    return Axis(Span(start - origin, step, length), resized, kept)
