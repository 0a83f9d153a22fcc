"""Keep the row of each sample, for as long as nothing that it came from has changed."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import Any

from ..._core import checks
from ..._core.files import PathLike, as_path
from ..._core.forks import Lock
from ..dropping import Filter, SkipErrors
from ..mapping import Map, Project
from ..mixing import Mix
from ..nodes import Epoch, Node, RowNode
from ..ordering import Concat, Repeat, Shuffle, Window
from ..rows import Job, Row, failure, writable
from ..samples import Origins
from ..seeds import Identity, RandomBeforeCacheError
from ..splitting import Part
from .entries import Entry, encoded, parsed
from .fingerprints import file_stamp, fingerprint
from .stores import FolderStore, MemoryStore


class Cache(RowNode):
    """It wraps the jobs of its parent, so their order is as ever, and runs only those whose row it lacks."""

    label = "cache"
    lends = True

    def __init__(self, parent: Node, folder: PathLike | None, version: str | int | None) -> None:
        super().__init__(parent)
        for node in parent.upstream():
            _check(node)
        self._slots = _Slots(parent)
        self._folder = None if folder is None else as_path("folder", folder).expanduser().absolute()
        if self._folder and self._folder.exists() and not self._folder.is_dir():
            raise ValueError(f"folder {self._folder} is a file")
        self._version = (
            version if version is None or checks.is_integer(version) else checks.text("version", version)
        )
        self._store: FolderStore | MemoryStore | None = None if self._folder else MemoryStore()
        self._opening = Lock()

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        return (job.then(_owned) for job in self.lent_jobs(epoch, start))

    def lent_jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        store = self._opened()
        run, holds = (
            partial(self._run, store, time.time_ns()),
            partial(self._holds, store, len(epoch.draws.route)),
        )
        return (job.then(run) for job in self.parent.jobs(epoch._replace(cached=holds), start))

    def recipe(self) -> Any:
        return self._version

    def __getstate__(self) -> dict[str, Any]:
        self._opened()  # Copies of functions need not have the fingerprint of the originals.
        return vars(self)

    def _opened(self) -> FolderStore | MemoryStore:
        with self._opening.lock:
            if self._store is None:
                assert self._folder
                name = fingerprint(_recipes(self), lenient=self._version is not None)
                self._store = FolderStore(self._folder, name, self._slots.count)
        return self._store

    def _holds(self, store: FolderStore | MemoryStore, depth: int, epoch: Epoch, job: Job) -> bool:
        """For the job of an earlier step, whose identity still lacks the laps and branches between."""
        slot, samples, index = self._slots.find((*job.identity, *reversed(epoch.draws.route[depth:])))
        return _current(store.get(slot), samples.checksum(index)) is not None

    def _run(self, store: FolderStore | MemoryStore, started: int, job: Job) -> Row:
        slot, samples, index = self._slots.find(job.identity)
        checksum = samples.checksum(index)
        if entry := _current(store.get(slot), checksum):
            return entry.row
        row = job.run()
        stamps = {path: file_stamp(path) for path in samples.files(index)}
        try:
            parts = encoded(Entry(row, stamps, checksum), self.columns)
        except TypeError as error:
            raise failure("cache", job.origin(), error) from error
        # A file that has changed during this epoch may have been read before it did.
        if not any(stamp and started <= stamp[-1] <= time.time_ns() for stamp in stamps.values()):
            store.put(slot, parts)
        return row


class _Slots:
    """Numbers the samples of all sources before a node, whatever their order, shard or lap."""

    def __init__(self, node: Node) -> None:
        self._laps = 0
        while len(node.parents) == 1 and not isinstance(node, Concat | Mix):
            self._laps += isinstance(node, Repeat)
            node = node.parents[0]
        self._samples, self._branches = node.samples, [_Slots(parent) for parent in node.parents]
        self._starts = list(accumulate((branch.count for branch in self._branches), initial=0))
        self.count: int = self._starts[-1] if node.samples is None else len(node.samples)

    def find(self, identity: Identity) -> tuple[int, Origins, int]:
        """The sample's number, its source, and its index there."""
        if self._samples is not None:
            return (index := identity[0] % self.count), self._samples, index
        end = len(identity) - self._laps - 1
        slot, samples, index = self._branches[identity[end]].find(identity[:end])
        return self._starts[identity[end]] + slot, samples, index


def _check(node: Node) -> None:
    if isinstance(node, Map) and node.random:
        raise RandomBeforeCacheError(f"{node.name} is random")
    if not node.parents and node.samples is None:
        raise ValueError(
            "cache needs a source with __getitem__ and __len__: a generator gives no sign of which "
            "sample a row is"
        )
    if node.parents and not isinstance(
        node, Map | Project | Filter | SkipErrors | Part | Shuffle | Window | Repeat | Concat | Mix | Cache
    ):
        raise ValueError(
            "cache keeps one row on the host for each sample, so it belongs before "
            f"{node.spreads or node.label}"
        )


def _recipes(node: Node) -> list[Any]:
    """Steps that only pick or order rows are left out, so that all shards and parts share a cache."""
    if node.samples is not None:
        return [node.columns, node.samples.recipe()]
    before = list(map(_recipes, node.parents))
    return [*(before if before[1:] else before[0]), *([] if (own := node.recipe()) is None else [own])]


def _current(data: memoryview | None, checksum: int) -> Entry | None:
    if data is None or (entry := parsed(data)).checksum != checksum:
        return None
    return entry if all(file_stamp(path) == stamp for path, stamp in entry.stamps.items()) else None


def _owned(job: Job) -> Row:
    return writable(job.run())
