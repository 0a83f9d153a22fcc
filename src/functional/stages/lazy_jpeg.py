"""A JPEG that is decoded only once it is known which of its pixels are needed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core.geometry import Window
from ..primitives.codecs import decode_jpeg
from ..primitives.jpeg_header import JpegHeader


class Jpeg(NamedTuple):
    data: NDArray[np.uint8]
    header: JpegHeader

    def decode_for(self, window: Window | None) -> tuple[NDArray[np.uint8], Window | None]:
        """Enough pixels for `window`, and the window that gives the same result from them."""
        rows = self.header.height
        if window is not None and all(type(n) is int for n in window.rows.source):
            start, step, length = window.rows.source
            rows = max(start + 1, start + step * length)
        return decode_jpeg(self.data, self.header, rows), window
