"""Steps that pick, reorder and combine jobs without running them."""

import math
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from .._core import draws
from .._core.keys import DATASET_STEP, Key
from .nodes import DerivedNode, Epoch, Node
from .rows import Job, Row
from .seeds import SHUFFLE

_DRAWS_AT_ONCE = 1024


class Shuffle(DerivedNode):
    """Gives a random member of a buffer and refills its place. Jobs are small, so the buffer may be large."""

    def __init__(self, parent: Node, buffer_size: int, seed: Key | None) -> None:
        super().__init__(parent)
        self._buffer_size, self._seed, self.same_samples = buffer_size, seed, parent.same_samples
        self.label = f"shuffle {buffer_size}"

    def jobs(self, epoch: Epoch) -> Iterator[Job]:
        words = _words(epoch.order.key_for(self._seed).derive(DATASET_STEP, SHUFFLE).fold_in(self.depth))
        jobs = self.parent.jobs(epoch)
        buffer = list(islice(jobs, self._buffer_size))
        while buffer:
            place = next(words) % len(buffer)
            buffer[place], buffer[-1] = buffer[-1], buffer[place]
            yield buffer.pop()
            buffer.extend(islice(jobs, 1))


class Repeat(DerivedNode):
    """Each lap has an order and draws of its own."""

    def __init__(self, parent: Node, laps: int | None) -> None:
        super().__init__(parent)
        self.laps, self.same_samples = laps, parent.same_samples
        self.label = f"repeat {laps or 'endless'}"
        if laps is None:
            self.size = 0 if self.size == 0 else math.inf
        elif self.size is not None:
            self.size *= laps

    def jobs(self, epoch: Epoch) -> Iterator[Job]:
        for lap in islice(count(), self.laps):
            job = None
            for job in _branch(self.parent, epoch, lap):
                yield job
            if job is None and self.laps is None:
                return


class Window(DerivedNode):
    """The rows from `start` up to `stop`."""

    def __init__(self, parent: Node, start: int, stop: int | None) -> None:
        super().__init__(parent)
        self._start, self._stop = start, stop
        self.label = f"rows {start} to {stop or 'end'}"
        if self.size is not None:
            self.size = max(0, min(self.size, math.inf if stop is None else stop) - start)

    def jobs(self, epoch: Epoch) -> Iterator[Job]:
        return islice(self.parent.jobs(epoch), self._start, self._stop)


class Concat(DerivedNode):
    label = "concat"

    def __init__(self, *parents: Node) -> None:
        super().__init__(*parents)
        sizes = [parent.size for parent in parents if parent.size is not None]
        self.size = sum(sizes) if len(sizes) == len(parents) or math.inf in sizes else None
        self.same_samples = all(parent.same_samples for parent in parents)

    def jobs(self, epoch: Epoch) -> Iterator[Job]:
        for number, parent in enumerate(self.parents):
            yield from _branch(parent, epoch, number)


class Zip(DerivedNode):
    """Its parents share the keys of their order, so that equally long sources stay aligned when shuffled."""

    label = "zip"

    def __init__(self, *parents: Node) -> None:
        super().__init__(*parents)
        self.columns = tuple(name for parent in parents for name in parent.columns)
        if len(set(self.columns)) < len(self.columns):
            raise ValueError(f"zip needs columns of different names, got {list(self.columns)}; rename some")
        sizes = [parent.size for parent in parents if parent.size is not None]
        self.size = min(sizes) if len(sizes) == len(parents) else None

    def jobs(self, epoch: Epoch) -> Iterator[Job]:
        sides = [p.jobs(epoch._replace(draws=epoch.draws.branch(i))) for i, p in enumerate(self.parents)]
        for jobs in zip(*sides, strict=False):
            yield Job(_joined, jobs, jobs[0].identity, _origins, jobs)


def _branch(node: Node, epoch: Epoch, number: int) -> Iterator[Job]:
    return (job._replace(identity=(*job.identity, number)) for job in node.jobs(epoch.branch(number)))


def _joined(jobs: tuple[Job, ...]) -> Row:
    return tuple([value for job in jobs for value in job.run()])


def _origins(jobs: tuple[Job, ...]) -> str:
    return " with ".join(job.origin() for job in jobs)


def _words(key: Key) -> Iterator[int]:
    for block in count():
        high, low = draws.words(key.nth(block), np.arange(_DRAWS_AT_ONCE))
        yield from (high.astype(np.uint64) << 32 | low).tolist()
