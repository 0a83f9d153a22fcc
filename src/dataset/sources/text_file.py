"""The lines of text files."""

from array import array
from bisect import bisect_right
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from enum import StrEnum
from itertools import accumulate, islice
from pathlib import Path

import numpy as np

from ..._core.files import PathLike
from ..._core.keys import Key
from ..._core.lines import read_lines
from .. import arguments
from ..nodes import Epoch, Node
from ..rows import DatasetError, Job, Row
from ..running import Settings
from ..samples import Origins, Samples, possible_paths
from ..sampling import Indexed, Sampler, Shard
from ..seeds import permutation, seed_key, seed_label
from .base import Source
from .listing import matching
from .packed import Strings

_COLUMNS = ("text",)


class Shuffle(StrEnum):
    """What a `TextFileDataset` shuffles: nothing, all lines, or only the order of the files."""

    FALSE = "false"
    GLOBAL = "global"
    FILES = "files"


class TextFileDataset(Source):
    """A row of `text` for each line that is not empty. The other arguments are those of `ImageFolderDataset`.

    Args:
        dataset_files: A path or a pattern such as "corpus/*.txt", or a list of them. The files are sorted.
        shuffle: `Shuffle.GLOBAL` or True holds the text in memory, as UTF-8. With `Shuffle.FILES` or False
            it is read as it is needed.
        encoding: By default UTF-8, or UTF-16 after its byte order mark.

    >>> _ = Path("poem.txt").write_text("one\\n\\ntwo\\n")
    >>> [str(text) for [text] in ap.dataset.TextFileDataset("*.txt", shuffle=False)]
    ['one', 'two']
    """

    def __init__(
        self,
        dataset_files: PathLike | Sequence[PathLike],
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: Shuffle | bool = Shuffle.GLOBAL,
        num_shards: int | None = None,
        shard_id: int | None = None,
        *,
        encoding: str | None = None,
        seed: int | None = None,
    ) -> None:
        if not isinstance(shuffle, Shuffle | bool):
            raise TypeError(f"shuffle must be True, False or a member of Shuffle, got {shuffle!r}")
        paths, key = matching("dataset_files", dataset_files), seed_key(seed)
        node: Node
        if shuffle is True or shuffle is Shuffle.GLOBAL:
            lines = _HeldLines(paths, encoding)
            node = Indexed(
                lines, _COLUMNS, Sampler(lines, num_samples, True, None, num_shards, shard_id, key)
            )
        else:
            counts = [sum(1 for _ in _lines(path, encoding)) for path in paths]
            shard = Shard(sum(counts), num_samples, num_shards, shard_id)
            node = _StreamedLines(paths, counts, encoding, shard, shuffle is Shuffle.FILES, key)
        if not node.size:
            raise ValueError(f"dataset_files hold no text: {dataset_files}")
        super().__init__(node, Settings(key, arguments.worker_count(num_parallel_workers), {}))


class _HeldLines(Samples):
    def __init__(self, paths: list[Path], encoding: str | None) -> None:
        self._paths, self._lines, self._numbers = paths, Strings(), array("I")
        self._ends = []
        for path in paths:
            for number, line in _lines(path, encoding):
                self._lines.append(line)
                self._numbers.append(number)
            self._ends.append(len(self._lines))

    def __len__(self) -> int:
        return len(self._lines)

    def read(self, index: int) -> Row:
        return _row(self._lines[index])

    def describe(self, index: int) -> str:
        return f"{self._paths[bisect_right(self._ends, index)]}, line {self._numbers[index]}"

    def files(self, index: int) -> list[str]:
        return possible_paths(self.read(index))


class _UnheldLines(Origins):
    def __init__(self, paths: list[Path], counts: list[int], encoding: str | None) -> None:
        self._paths, self._ends, self._encoding = paths, list(accumulate(counts)), encoding

    def __len__(self) -> int:
        return self._ends[-1]

    def files(self, index: int) -> list[str]:
        return [str(self._paths[bisect_right(self._ends, index)])]


class _StreamedLines(Node):
    columns = _COLUMNS

    def __init__(
        self,
        paths: list[Path],
        counts: list[int],
        encoding: str | None,
        shard: Shard,
        shuffle: bool,
        seed: Key | None,
    ) -> None:
        self._files = list(zip(paths, counts, accumulate(counts, initial=0), strict=False))
        self._encoding, self._shard, self._shuffle, self._seed = encoding, shard, shuffle, seed
        self.samples = _UnheldLines(paths, counts, encoding)
        self.size, self.same_samples = shard.length, not shuffle or shard.length == sum(counts)
        self.label = f"{shard.label} of {sum(counts)} lines, shuffle={shuffle}, {seed_label(seed)}"

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        files = self._files
        if self._shuffle:
            files = [
                files[i] for i in permutation(self._shard.order_key(epoch.order, self._seed), len(files))
            ]
        row = start
        while row < self._shard.length:  # A shard's last row may lie back at the start.
            with closing(self._all(files)) as lines:
                for position, (index, path, number, line) in enumerate(lines):
                    if position == self._shard.position(row):
                        yield Job(_row, line, (index,), _origin, (index, path, number))
                        row += 1
                        if row == self._shard.length:
                            return

    def _all(self, files: list[tuple[Path, int, int]]) -> Generator[tuple[int, Path, int, str], None, None]:
        for path, count, first in files:
            index = first
            try:
                for number, line in islice(_lines(path, self._encoding), count):
                    yield index, path, number, line
                    index += 1
            except (OSError, ValueError) as error:
                raise DatasetError(f"reading failed on {path}: {error}") from error
            if index < first + count:
                raise DatasetError(f"reading failed on {path}: it has lost lines since the dataset was made")


def _lines(path: Path, encoding: str | None) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in read_lines(path, encoding) if line)


def _origin(line: tuple[int, Path, int]) -> str:
    return "sample {} ({}, line {})".format(*line)


def _row(line: str) -> Row:
    return (np.array(line),)
