"""Which rows `filter` and `skip_errors` have dropped, and what other steps have learned by running a row."""

import base64
import sys
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import checks


class Verdicts:
    """A bit for each row that a step has judged, so that a resumed epoch need not run those rows again."""

    def __init__(self) -> None:
        self.count, self._dropped = 0, bytearray()

    @classmethod
    def restored(cls, count: Any, packed: Any) -> "Verdicts":
        verdicts, inflater = cls(), zlib.decompressobj()
        verdicts.count = checks.integer("the count", count, 0, sys.maxsize)
        verdicts._dropped += inflater.decompress(base64.b64decode(packed, validate=True), count // 8 + 2)
        if not inflater.eof or int.from_bytes(verdicts._dropped, "little").bit_length() > count:
            raise ValueError(f"the bits do not fit {count} rows")
        return verdicts

    def append(self, dropped: bool) -> None:
        if dropped:
            byte, bit = divmod(self.count, 8)
            self._dropped.extend(bytes(byte + 1 - len(self._dropped)))
            self._dropped[byte] |= 1 << bit
        self.count += 1

    def append_number(self, number: int) -> None:
        """Steps that must remember more of a row than a verdict keep 32 bits for it."""
        self._dropped.extend(bytes(self.count // 8 - len(self._dropped)) + number.to_bytes(4, "little"))
        self.count += 32

    def numbers(self) -> NDArray[np.int64]:
        size = self.count // 32 * 4
        return np.frombuffer(self._dropped[:size].ljust(size, b"\0"), "<u4").astype(np.int64)

    def is_dropped(self, position: int) -> bool:
        byte, bit = divmod(position, 8)
        return byte < len(self._dropped) and bool(self._dropped[byte] >> bit & 1)

    def total_dropped(self) -> int:
        return int.from_bytes(self._dropped).bit_count()

    def after_kept(self, kept: int) -> tuple[int, int]:
        """The first position that has so many kept rows before it, and how many lie beyond those judged."""
        dropped = np.flatnonzero(np.unpackbits(np.array(self._dropped, np.uint8), bitorder="little"))
        position = kept + int(np.searchsorted(dropped - np.arange(len(dropped)), kept))
        return min(position, self.count), max(0, position - self.count)

    def saved(self) -> list[Any]:
        count = self.count  # Another thread may be adding more.
        bits = int.from_bytes(self._dropped, "little")
        bits ^= bits >> count << count
        packed = zlib.compress(bits.to_bytes((bits.bit_length() + 7) // 8, "little"))
        return [count, base64.b64encode(packed).decode()]
