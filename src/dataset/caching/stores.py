"""Where cached rows are kept: in this process, or in a folder that any number of processes share.

In a folder, each process appends to a file of its own, and then points the sample's record in `index` at what
it wrote. A record is believed only once the checksum of those bytes has been seen to match. So no writer
waits for another, and whatever a crash, a full disk or a race leaves behind is at worst computed again.
"""

import mmap
import os
import struct
import warnings
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from ..._core.forks import Lock

FORMAT = 1

_RECORD = struct.Struct("<qqqq")  # The writer, the offset in its file, the length, and the CRC-32.
_MOST_MAPS = 128  # Each holds a file open.


class MemoryStore:
    def __init__(self) -> None:
        self._entries: dict[int, bytes] = {}

    def get(self, slot: int) -> memoryview | None:
        entry = self._entries.get(slot)
        return None if entry is None else memoryview(entry)

    def put(self, slot: int, parts: list[Any]) -> None:
        self._entries[slot] = b"".join(parts)

    def __reduce__(self) -> tuple[Any, ...]:
        return MemoryStore, ()


class FolderStore:
    def __init__(self, root: Path, fingerprint: str, slots: int) -> None:
        self._arguments, self._folder = (root, fingerprint, slots), root / f"v{FORMAT}-{fingerprint}"
        self._index = self._folder / "index"
        self._believed = np.zeros((slots, 3), np.int64)  # The first three numbers of each record.
        self._maps: dict[int, memoryview] = {}
        self._lock, self._is_writable = Lock(), True
        self._process = self._writer = self._end = 0

    def get(self, slot: int) -> memoryview | None:
        writer, offset, length = self._believed[slot].tolist()
        if length:
            return self._read(writer, offset, length)
        try:
            with open(self._index, "rb", buffering=0) as index:
                index.seek(slot * _RECORD.size)
                *place, checksum = _RECORD.unpack(index.read(_RECORD.size))
        except (OSError, struct.error):
            return None
        data = self._read(*place) if place[2] > 0 else None
        if data is None or _checksum(slot, data) != checksum:
            return None
        self._believed[slot] = place
        return data

    def put(self, slot: int, parts: list[Any]) -> None:
        if not self._is_writable:
            return
        data = b"".join(parts)
        try:
            writer, offset = self._reserve(len(data))
            _write(self._file_of(writer), offset, data)
            _write(
                self._index,
                slot * _RECORD.size,
                _RECORD.pack(writer, offset, len(data), _checksum(slot, data)),
            )
        except OSError as error:
            with self._lock.lock:
                is_first, self._is_writable = self._is_writable, False
            if is_first:
                warnings.warn(
                    f"cannot write to the cache {self._folder} ({error}); the rows that it lacks are "
                    "computed in "
                    "every epoch",
                    stacklevel=1,
                )
        else:
            self._believed[slot] = writer, offset, len(data)

    def __reduce__(self) -> tuple[Any, ...]:
        return FolderStore, self._arguments

    def _reserve(self, length: int) -> tuple[int, int]:
        with self._lock.lock:
            if self._process != os.getpid():  # A forked child needs a file of its own.
                self._writer, self._end = int.from_bytes(os.urandom(7)), 0
                self._folder.mkdir(parents=True, exist_ok=True)
                self._index.touch()
                self._file_of(self._writer).touch(exist_ok=False)
                self._process = os.getpid()
            self._end += length
            return self._writer, self._end - length

    def _read(self, writer: int, offset: int, length: int) -> memoryview | None:
        whole = self._maps.get(writer)
        if whole is None or len(whole) < offset + length:  # The file may have grown.
            try:
                with open(self._file_of(writer), "rb", buffering=0) as file:
                    whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            except (OSError, ValueError):
                return None
            if len(self._maps) >= _MOST_MAPS:
                self._maps.clear()
            self._maps[writer] = whole
        return whole[offset : offset + length] if 0 <= offset <= len(whole) - length else None

    def _file_of(self, writer: int) -> Path:
        return self._folder / f"{writer:014x}.rows"


def _write(path: Path, offset: int, data: bytes) -> None:
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(data)


def _checksum(slot: int, data: bytes | memoryview) -> int:
    return zlib.crc32(data, slot & 0xFFFFFFFF)
