"""The image files of a source."""

import os
from pathlib import Path

import numpy as np

from .._core import checks
from .._core.arrays import Array
from ..ops.vision import Decode
from .packed import Strings


class ImageFiles:
    """Paths below `root`. Each is read as a vector of bytes, or decoded."""

    def __init__(self, root: Path, names: Strings, decode: bool) -> None:
        self._decode = Decode() if checks.flag("decode", decode) else None
        self._root, self.names = str(root), names

    def __len__(self) -> int:
        return len(self.names)

    def path(self, index: int) -> str:
        return os.path.join(self._root, self.names[index])

    def read(self, index: int) -> Array:
        with open(self.path(index), "rb", buffering=0) as file:
            data = np.frombuffer(bytearray(file.readall()), np.uint8)
        return self._decode(data) if self._decode else data
