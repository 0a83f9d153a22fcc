"""Steps that pick, reorder and combine jobs without running them."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

from .._core.keys import DATASET_STEP, Key
from .nodes import DerivedNode, Epoch, Node
from .rows import Job, Row
from .seeds import SHUFFLE, long_words

_DRAWS_AT_ONCE = 1024


class Shuffle(DerivedNode):
    """Gives a random member of a buffer and refills its place. Jobs are small, so the buffer may be large."""

    def __init__(self, parent: Node, buffer_size: int, seed: Key | None) -> None:
        super().__init__(parent)
        self._buffer_size, self._seed, self.same_samples = buffer_size, seed, parent.same_samples
        self.label = f"shuffle {buffer_size}"

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        key = epoch.order.key_for(self._seed).derive(DATASET_STEP, SHUFFLE).fold_in(self.depth)
        # The buffer is known at any row for which it is still full.
        known = max(0, int(min(start, (self.count(epoch) or 0) - self._buffer_size))) if start else 0
        return islice(self._shuffled(epoch, key, known), start - known, None)

    def count(self, epoch: Epoch) -> float | None:
        return self.parent.count(epoch)

    def _shuffled(self, epoch: Epoch, key: Key, start: int) -> Iterator[Job]:
        if start:
            held = _buffered_rows(key, self._buffer_size, start)
            first, found = min(held), dict.fromkeys(held)
            jobs = self.parent.jobs(epoch, first)
            for row, job in zip(range(first, held[-1] + 1), jobs, strict=False):
                if row in found:
                    found[row] = job
            buffer = [job for job in found.values() if job]
        else:
            jobs = self.parent.jobs(epoch)
            buffer = list(islice(jobs, self._buffer_size))
        words = _words(key, start)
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

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        first = 0
        if not self.generated and (rows := self.parent.size) and rows != math.inf:
            first, start = divmod(start, int(rows))
        laps = count(first) if self.laps is None else range(first, self.laps)
        return _in_turn(((lap, self.parent) for lap in laps), epoch, start, until_empty=self.laps is None)


class Window(DerivedNode):
    """The rows from `start` up to `stop`."""

    def __init__(self, parent: Node, start: int, stop: int | None) -> None:
        super().__init__(parent)
        self._start, self._stop = start, stop
        self.label = f"rows {start} to {stop or 'end'}"
        if self.size is not None:
            self.size = max(0, min(self.size, math.inf if stop is None else stop) - start)

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        start += self._start
        return islice(self.parent.jobs(epoch, start), self._stop and max(0, self._stop - start))


class Concat(DerivedNode):
    label = "concat"

    def __init__(self, *parents: Node) -> None:
        super().__init__(*parents)
        sizes = [parent.size for parent in parents if parent.size is not None]
        self.size = sum(sizes) if len(sizes) == len(parents) or math.inf in sizes else None
        self.same_samples = all(parent.same_samples for parent in parents)

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        return _in_turn(enumerate(self.parents), epoch, start)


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

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        sides = [
            p.jobs(epoch._replace(draws=epoch.draws.branch(i)), start) for i, p in enumerate(self.parents)
        ]
        for jobs in zip(*sides, strict=False):
            yield Job(_joined, jobs, jobs[0].identity, _origins, jobs)


def _in_turn(
    branches: Iterable[tuple[int, Node]], epoch: Epoch, start: int, until_empty: bool = False
) -> Iterator[Job]:
    """The jobs of numbered nodes, end to end."""
    for number, node in branches:
        own = epoch.branch(number)
        rows = node.count(own) if start else None
        if rows and rows <= start:
            start -= int(rows)
            continue
        job, passed = None, start if rows else 0
        start -= passed
        for job in node.jobs(own, passed):
            if start:
                start -= 1
            else:
                yield job._replace(identity=(*job.identity, number))
        if job is None and until_empty:
            return


def _joined(jobs: tuple[Job, ...]) -> Row:
    return tuple([value for job in jobs for value in job.run()])


def _origins(jobs: tuple[Job, ...]) -> str:
    return " with ".join(job.origin() for job in jobs)


def _words(key: Key, start: int) -> Iterator[int]:
    first, skipped = divmod(start, _DRAWS_AT_ONCE)
    return islice(chain.from_iterable(_block(key, number) for number in count(first)), skipped, None)


def _block(key: Key, number: int) -> list[int]:
    return list(long_words(key.nth(number), _DRAWS_AT_ONCE).tolist())


def _buffered_rows(key: Key, size: int, given: int) -> list[int]:
    """Which of the parent's rows each place of a full buffer holds, once it has given so many.

    A draw fills its place with the newest row. So only the last draw of each place matters, and the search
    goes backwards.
    """
    held = {size - 1: given + size - 1}
    for number in range(given // _DRAWS_AT_ONCE, -1, -1):
        first = number * _DRAWS_AT_ONCE
        for draw, word in reversed(list(enumerate(_block(key, number)[: given - first], first))):
            held.setdefault(word % size, draw + size - 1)
        if len(held) == size:
            break
    return [held.get(place, place) for place in range(size)]
