"""Samples in tar files, laid out as WebDataset does it."""

import io
import json
import zlib
from bisect import bisect_right
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..._core import checks
from ..._core.files import PathLike, as_path
from ..._core.progress import progress_bar
from ...ops.vision import Decode
from .. import arguments
from ..arguments import Columns
from ..rows import Names, Row, as_cell
from ..samples import Samples
from .base import Indices, Source
from .listing import IMAGE_EXTENSIONS, Patterns, matching
from .tar_index import HEADER_BYTES, Index, index_of

_KEY = "__key__"


class TarDataset(Source):
    """A row for the files in a shard whose names agree up to the first dot, as do `1.jpg`, `1.cls`.

    Each ending is a column. `cls` gives an int64, `txt` a string, `json` its value and `npy` its array; any
    other gives the file's bytes, as a uint8 vector. The shards are read in place and in any order, so samples
    are shuffled and shared out one by one. The other arguments are those of `ImageFolderDataset`.

    Args:
        shards: A path, a pattern such as "train-*.tar" or "train-{000..146}.tar", or a list of them.
        columns: The endings to read, in order; by default all, as they first occur. "jpg;png" reads either
            into the column `jpg`, and "__key__" is the path without its ending.
        decode: Give (H, W, 3) RGB images for the endings of images.
        index_folder: Keep each shard's index there, so that later runs need not go through its headers.
    """

    def __init__(
        self,
        shards: Patterns,
        columns: Columns | None = None,
        *,
        decode: bool = False,
        index_folder: PathLike | None = None,
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        sampler: Indices | None = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        seed: int | None = None,
    ) -> None:
        paths, indexes = matching("shards", shards), []
        folder = None if index_folder is None else as_path("index_folder", index_folder).expanduser()
        with progress_bar("indexing", len(paths), "shards") as bar:
            for path in paths:
                indexes.append(index_of(path, folder))
                bar.update()
        endings = tuple(dict.fromkeys(ending for index in indexes for ending in index.endings.tolist()))
        if not endings:
            raise ValueError(f"shards hold no file whose name has an ending: {paths[0]}")
        choices = _choices(columns, endings)
        samples = _Samples(paths, indexes, choices, checks.flag("decode", decode))
        order = num_samples, shuffle, sampler, num_shards, shard_id
        self._open(samples, tuple(choice[0] for choice in choices), order, num_parallel_workers, seed)


class _Samples(Samples):
    def __init__(self, paths: list[Path], indexes: list[Index], choices: list[Names], decode: bool) -> None:
        wanted = {ending for choice in choices for ending in choice}
        self._paths, self._choices = list(map(str, paths)), choices
        self._indexes = indexes if wanted == {_KEY} else [index.holding_any(wanted) for index in indexes]
        self._ends = list(accumulate(len(index.keys) for index in self._indexes))
        self._places = [{ending: i for i, ending in enumerate(index.endings.tolist())} for index in indexes]
        self._decode = Decode() if decode else None

    def __len__(self) -> int:
        return self._ends[-1]

    def read(self, index: int) -> Row:
        shard, position = self._find(index)
        with open(self._paths[shard], "rb", buffering=0) as file:
            return tuple([self._cell(file, shard, position, choice) for choice in self._choices])

    def describe(self, index: int) -> str:
        shard, position = self._find(index)
        return f"{self._paths[shard]}, {self._indexes[shard].key(position)}"

    def files(self, index: int) -> list[str]:
        return [self._paths[self._find(index)[0]]]

    def column(self, name: str) -> Any:
        if name != "cls" or not any(name in places for places in self._places):
            return super().column(name)
        values = np.empty(len(self), np.int64)
        for index in range(len(self)):
            shard, position = self._find(index)
            try:
                with open(self._paths[shard], "rb", buffering=0) as file:
                    values[index] = self._cell(file, shard, position, (name,))
            except ValueError as error:
                raise ValueError(f"{self.describe(index)}: {error}") from None
        return values

    def _find(self, index: int) -> tuple[int, int]:
        shard = bisect_right(self._ends, index)
        return shard, index - (self._ends[shard - 1] if shard else 0)

    def _cell(self, file: BinaryIO, shard: int, position: int, choice: Names) -> Any:
        index, places = self._indexes[shard], self._places[shard]
        if choice[0] == _KEY:
            return np.array(index.key(position))
        for ending in choice:
            offset, size, checksum = (
                index.members[position, places[ending]].tolist() if ending in places else (0, 0, 0)
            )
            if offset:
                return self._value(ending, _member(file, offset, size, checksum))
        raise ValueError(
            f"it has no file ending in .{' or .'.join(choice)}. Name the endings to read in columns=, "
            "with 'jpg;png' "
            "for either of two"
        )

    def _value(self, ending: str, data: NDArray[np.uint8]) -> Any:
        kind = ending.rpartition(".")[2]
        try:
            if kind in _PARSERS:
                return _PARSERS[kind](data.tobytes())
            return self._decode(data) if self._decode and f".{kind}" in IMAGE_EXTENSIONS else data
        except ValueError as error:
            error.add_note(f"in its .{ending} file")
            raise


def _choices(columns: Columns | None, endings: Names) -> list[Names]:
    """For each column, the endings that may give it."""
    if columns is None:
        return [(ending,) for ending in endings]
    choices = [tuple(name.lower().split(";")) for name in arguments.names("columns", columns)]
    arguments.names("columns", [choice[0] for choice in choices])
    for choice in choices:
        if choice != (_KEY,) and not set(choice) & set(endings):
            raise ValueError(
                f"columns names {';'.join(choice)!r}, but the endings in the shards are {list(endings)}"
            )
    return choices


def _member(file: Any, offset: int, size: int, checksum: int) -> NDArray[np.uint8]:
    """Its header is read with it, to see that the shard is still the one that was indexed."""
    data = np.empty(HEADER_BYTES + size, np.uint8)
    file.seek(offset - HEADER_BYTES)
    filled = 0
    while filled < len(data) and (count := file.readinto(data.data[filled:])):
        filled += count
    if filled < len(data) or zlib.crc32(data.data[:HEADER_BYTES]) != checksum:
        raise ValueError("the shard has changed since the dataset was made")
    return data[HEADER_BYTES:]


def _json(data: bytes) -> Any:
    value = json.loads(data)
    with suppress(TypeError, ValueError):  # A list of objects stays a list.
        return as_cell(value)
    return value


_PARSERS: dict[str, Any] = {
    "cls": lambda data: np.array(int(data.decode("utf-8-sig")), np.int64),
    "txt": lambda data: np.array(data.decode("utf-8-sig")),
    "json": _json,
    "npy": lambda data: np.lib.format.read_array(io.BytesIO(data), allow_pickle=False),
}
