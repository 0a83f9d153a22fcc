"""A JPEG that is decoded only once it is known which of its pixels are needed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core.geometry import Axis, Span, Window
from ..primitives.codecs import decode_jpeg, decode_jpeg_reduced
from ..primitives.jpeg_header import JpegHeader


class Jpeg(NamedTuple):
    data: NDArray[np.uint8]
    header: JpegHeader
    draft: bool = False  # Whether it may be decoded at a smaller scale, for a resize that shrinks it.

    def decode(self, *, grey: bool = False) -> NDArray[np.uint8]:
        rows, columns = range(self.header.height), range(self.header.width)
        return decode_jpeg(self.data, self.header, rows, columns, grey).pixels

    def decode_for(self, window: Window | None) -> tuple[NDArray[np.uint8], Window | None]:
        """Enough pixels for `window`, and the window that gives the same result from them."""
        if window is None or {*map(type, window.rows.source + window.columns.source)} != {int}:
            return self.decode(), window
        rows, columns, interpolation = window
        if self.draft and (factor := _reduction(rows, columns)) > 1:
            pixels = decode_jpeg_reduced(self.data, self.header, factor)
            return pixels, Window(_reduced(rows, factor), _reduced(columns, factor), interpolation)
        box = _covered(rows.source), _covered(columns.source)
        pixels, top, left = decode_jpeg(self.data, self.header, *box, False)
        return pixels, Window(_shifted(rows, top), _shifted(columns, left), interpolation)


def _covered(span: Span) -> range:
    start, step, length = span
    return range(start, start + length) if step > 0 else range(start + 1 - length, start + 1)


def _reduction(*axes: Axis) -> int:
    """The most by which the decoder can divide the sides, if the resize is still not to enlarge them."""
    shrinking = min(axis.source.length // axis.resized for axis in axes)
    return next(factor for factor in (8, 4, 2, 1) if factor <= max(shrinking, 1))


def _reduced(axis: Axis, factor: int) -> Axis:
    """Each end of the box goes to the nearest edge of a reduced pixel."""
    covered, step = _covered(axis.source), axis.source.step
    start, stop = ((end + factor // 2) // factor for end in (covered.start, covered.stop))
    return Axis(Span(start if step > 0 else stop - 1, step, stop - start), axis.resized, axis.kept)


def _shifted(axis: Axis, origin: int) -> Axis:
    (start, step, length), resized, kept = axis
    return Axis(Span(start - origin, step, length), resized, kept)
