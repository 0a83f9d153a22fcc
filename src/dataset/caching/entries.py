"""The bytes of a cached row: the length of a JSON header, that header, and the arrays. Nothing is pickled."""

import json
import math
from typing import Any, NamedTuple

import numpy as np

from ..rows import Names, Row

_ALIGNMENT = 64
_LENGTH_BYTES = 4


class Entry(NamedTuple):
    """A row, and the state of the files and the data that it was made from."""

    row: Row
    stamps: dict[str, list[int] | None]
    checksum: int


def encoded(entry: Entry, columns: Names) -> list[Any]:
    """Buffers to write end to end. Each array starts, and the whole ends, at a multiple of 64 bytes."""
    body = _Body()
    cells = [body.described(value, name) for value, name in zip(entry.row, columns, strict=True)]
    header = json.dumps([cells, entry.stamps, entry.checksum]).encode()
    header += b" " * (-(len(header) + _LENGTH_BYTES) % _ALIGNMENT)
    return [len(header).to_bytes(_LENGTH_BYTES, "little") + header, *body.parts]


def parsed(data: memoryview) -> Entry:
    """The arrays that stand directly in the row are read-only views of `data`."""
    start = _LENGTH_BYTES + int.from_bytes(data[:_LENGTH_BYTES], "little")
    cells, stamps, checksum = json.loads(str(data[_LENGTH_BYTES:start], "ascii"))
    body = data[start:]
    return Entry(tuple([_value(body, *cell) for cell in cells]), stamps, checksum)


class _Body:
    def __init__(self) -> None:
        self.parts: list[Any] = []
        self._size = 0

    def described(self, value: Any, column: str) -> list[Any]:
        """The kind of a value, and what it takes to make it again."""
        if value is None or type(value) in (bool, int, float, str):
            return ["plain", value]
        if type(value) in (list, tuple):
            return [type(value).__name__, [self.described(item, column) for item in value]]
        if type(value) is dict:
            return ["dict", [self.described(item, column) for item in value.items()]]
        if isinstance(value, bytes):
            return ["bytes", self.described(np.frombuffer(value, np.uint8), column)]
        if isinstance(value, np.generic):
            return ["scalar", self.described(np.asarray(value), column)]
        if isinstance(value, np.ndarray) and value.dtype.kind in "TO":
            return [value.dtype.kind, [self.described(item, column) for item in value.flat], value.shape]
        if type(value) is not np.ndarray or value.dtype.kind == "V":
            found = f"an array of {value.dtype}" if type(value) is np.ndarray else f"a {type(value).__name__}"
            raise TypeError(
                f"column {column!r} holds {found}, but only NumPy's own arrays and plain values can be kept; "
                "convert it after the cache"
            )
        offset, padding = self._size, bytes(-value.nbytes % _ALIGNMENT)
        self.parts += [np.ascontiguousarray(value).reshape(-1).view(np.uint8).data, padding]
        self._size += value.nbytes + len(padding)
        return ["array", offset, value.shape, value.dtype.str]


def _value(body: memoryview, kind: str, content: Any, shape: Any = None, dtype: Any = None) -> Any:
    if kind == "array":
        return np.frombuffer(body, dtype, math.prod(shape), content).reshape(shape)
    if kind == "plain":
        return content
    if kind in ("bytes", "scalar"):
        array = _value(body, *content)
        return array.tobytes() if kind == "bytes" else array[()]
    items = [_value(body, *item) for item in content]
    items = [item.copy() if type(item) is np.ndarray else item for item in items]
    if kind in ("T", "O"):
        return np.fromiter(items, object, len(items)).astype(kind).reshape(shape)
    return {"list": list, "tuple": tuple, "dict": dict}[kind](items)
