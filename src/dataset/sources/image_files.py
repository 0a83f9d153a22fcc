"""The image files of a source."""

import os
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..._core import checks
from ..._core.arrays import Array
from ..._core.enums import ImageReadMode
from ...functional import decode, encode_png
from ...functional.primitives.codecs import SIDEWAYS, orientation_of, size_of
from ...ops.vision import Decode
from .packed import Strings


class ImageFiles:
    """Paths below `root`. Each is read as a vector of bytes, or decoded."""

    _has_warned = False

    def __init__(self, root: Path, names: Strings, decode: bool) -> None:
        self._decode = Decode() if checks.flag("decode", decode) else None
        self._root, self.names = str(root), names

    def __len__(self) -> int:
        return len(self.names)

    def path(self, index: int) -> str:
        return os.path.join(self._root, self.names[index])

    def read(self, index: int, size: tuple[int, int] | None = None, mask: str | None = None) -> Array:
        """
        Args:
            size: The height and width on which the annotations were drawn, if that is known.
            mask: Where that size comes from, if it is a mask's. Then no other size will do.
        """
        data = self._bytes(index)
        if size and (stored := size_of(data) or size) != size:
            if stored == size[::-1] and orientation_of(data) in SIDEWAYS:
                return self._turned(data)
            found = f"{self.path(index)} is {stored[0]} high and {stored[1]} wide"
            if mask:
                raise ValueError(f"{found}, but {mask} is {size[0]} and {size[1]}")
            if not self._has_warned:
                self._has_warned = True
                warnings.warn(
                    f"{found}, but its annotations say {size[0]} and {size[1]}, so they may not fit "
                    "it. Other "
                    "such files are not reported",
                    stacklevel=1,
                )
        return self._decode(data) if self._decode else data

    def read_upright(self, index: int) -> tuple[Array, tuple[int, int]]:
        """The image as a viewer shows it, and its height and width."""
        data = self._bytes(index)
        size, orientation = _size(data), orientation_of(data)
        if orientation == 1:
            return self._decode(data) if self._decode else data, size
        return self._turned(data), size[::-1] if orientation in SIDEWAYS else size

    def stored_size(self, index: int) -> tuple[int, int]:
        return _size(self._bytes(index))

    def _bytes(self, index: int) -> NDArray[np.uint8]:
        with open(self.path(index), "rb", buffering=0) as file:
            return np.frombuffer(bytearray(file.readall()), np.uint8)

    def _turned(self, data: NDArray[np.uint8]) -> Array:
        if self._decode:
            return decode(data, exif_transpose=True)
        # Whatever decodes these bytes must get the turned photo, with nothing lost.
        return encode_png(decode(data, mode=ImageReadMode.UNCHANGED, exif_transpose=True), 0)


def _size(data: NDArray[np.uint8]) -> tuple[int, int]:
    return size_of(data) or decode(data).shape[:2]  # The decoder says what is wrong with the header.
