"""Steps that batch by a rule of `bucketing`: with lengths that are known ahead, or that they measure."""

import heapq
import math
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core import checks
from .._core.arrays import as_array
from .._core.keys import Key
from .batching import Batch
from .bucketing import Paddings, Rule
from .calls import Caller
from .iterators import trial
from .nodes import DerivedNode, Epoch, Node
from .rows import Job, Names, failure
from .samplers import amounts, digest, for_each
from .sampling import Identities, Indexed
from .seeds import LENGTHS, subkey
from .verdicts import Verdicts

Lengths: TypeAlias = ArrayLike | str


class _ByLength(DerivedNode):
    def __init__(self, parent: Node, rule: Rule, paddings: Paddings) -> None:
        super().__init__(parent)
        self._rule, self._paddings, self.label = rule, paddings, rule.label

    def _batch(self, epoch: Epoch, number: int, grade: int, members: list[Job]) -> Job:
        stacker = Batch(self.parent, len(members), False, self._rule.paddings(self._paddings, grade))
        return stacker.job(epoch, number, members)


class ByMeasuredLength(_ByLength):
    """It runs each row to measure it, and notes the grade, so that a resumed epoch need not run it again."""

    def __init__(
        self, parent: Node, rule: Rule, paddings: Paddings, measure: Caller, inputs: Names, seed: Key | None
    ) -> None:
        super().__init__(parent, rule, paddings)
        self._measure, self._inputs, self._seed = (
            measure,
            [parent.columns.index(name) for name in inputs],
            seed,
        )
        self.size = math.inf if parent.size == math.inf else None

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        key = subkey(epoch.order.key_for(self._seed), LENGTHS)
        for number, rows in islice(
            enumerate(self._rule.batches(self._graded(epoch), key, False)), start, None
        ):
            yield self._batch(epoch, number, rows[0][0], [job for _, job in rows])

    def _graded(self, epoch: Epoch) -> Iterator[tuple[int, Job]]:
        noted, jobs = epoch.verdicts.setdefault(self.name_in(epoch), Verdicts()), self.parent.jobs(epoch)
        yield from zip(map(int, noted.numbers()), jobs, strict=False)
        for grade, job in epoch.pool.run(job.then(partial(self._grade, epoch)) for job in jobs):
            noted.append_number(grade)
            yield grade, job

    def _grade(self, epoch: Epoch, job: Job) -> tuple[int, Job]:
        row = job.run()
        try:
            length = self._measure(epoch, job.identity, *[row[i] for i in self._inputs])
            if checks.number("the length", length, 0) > self._rule.limit:
                raise ValueError(self._rule.too_long(length))
        except Exception as error:
            raise failure("batching by length", job.origin(), error) from error
        return int(self._rule.grades(np.array([length], float))[0]), job.done(row)


class ByKnownLength(_ByLength):
    """Each shard forms the batches of all shards together, and takes its share of those."""

    def __init__(self, parent: Node, rule: Rule, paddings: Paddings, lengths: Lengths) -> None:
        super().__init__(parent, rule, paddings)
        source = self._source = _only_source(parent)
        known = amounts("known_lengths", for_each("known_lengths", lengths, source.samples))
        self._lengths, self._grades = known, rule.grades(known)
        self.label += f", lengths {digest(known)}"
        with trial(None, 1) as epoch:
            batches = len(self._plan(epoch))
        self.size = batches if source.sampler.same_in_all_shards else None

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        if not (plan := self._plan(epoch)[start:]):
            return
        jobs = self.parent.jobs(epoch._replace(samples=np.concatenate(plan)))
        for number, identities in enumerate(plan, start):
            grade = int(self._grades[identities[0] % len(self._grades)])
            yield self._batch(epoch, number, grade, list(islice(jobs, len(identities))))

    def count(self, epoch: Epoch) -> float | None:
        return len(self._plan(epoch)) if self.size is None and not self.generated else self.size

    def _plan(self, epoch: Epoch) -> list[Identities]:
        """The identities in each of this shard's batches."""
        sampler = self._source.sampler
        order = sampler.whole(epoch.order)
        if self.parent.size != self._source.size:  # A part of a split.
            order = np.fromiter(
                (job.identity[0] for job in self.parent.jobs(epoch._replace(samples=order))), np.int64
            )
        indices = order % len(self._grades)
        if len(long := indices[self._lengths[indices] > self._rule.limit]):
            problem = self._rule.too_long(self._lengths[long[0]])
            raise ValueError(f"{self._source.origin(int(long[0]))} cannot be batched: {problem}")
        key = subkey(sampler.key(epoch.order), LENGTHS) if sampler.is_shuffled else None
        rows = zip(self._grades[indices].tolist(), order.tolist(), strict=True)
        batches = [
            np.array([identity for _, identity in batch]) for batch in self._rule.batches(rows, key, True)
        ]
        shards = sampler.shard.count
        if self._rule.drop_remainder:
            return batches[sampler.shard.number : len(batches) // shards * shards : shards]
        return _lengthened(batches, -(-len(batches) // shards) * shards)[sampler.shard.number :: shards]


def _only_source(node: Node) -> Indexed:
    source = node.upstream()[-1]
    if not (isinstance(source, Indexed) and node.row_by_row and node.size is not None):
        raise ValueError(
            "with known_lengths, only map, cache, project, rename and split may lie between an indexable "
            "source and "
            "the batches. Choose samples with the source's sampler, repeat after batching, or leave "
            "lengths out"
        )
    if node.size != source.size and source.sampler.shard.count > 1:
        raise ValueError(
            "with known_lengths, a shard cannot be split; choose its samples with the source's sampler"
        )
    if source.samples.blocks:
        raise ValueError(
            "with known_lengths, rows are read in any order, but this source streams; raise its "
            "buffer_bytes, or "
            "leave them out"
        )
    return source


def _lengthened(batches: list[NDArray[Any]], count: int) -> list[NDArray[Any]]:
    """`count` batches. The largest are cut up, and only if too few rows are left do the first come again."""
    pieces = [1] * len(batches)
    largest = [(-len(batch), i) for i, batch in enumerate(batches)]
    heapq.heapify(largest)
    for _ in range(count - len(batches)):
        if pieces[i := largest[0][1]] == len(batches[i]):
            break
        pieces[i] += 1
        heapq.heapreplace(largest, (len(batches[i]) // -pieces[i], i))
    cut = [
        piece
        for batch, number in zip(batches, pieces, strict=True)
        for piece in (np.array_split(batch, number) if number > 1 else [batch])
    ]
    return [cut[i % len(cut)] for i in range(count)]


def length_along(axis: int, value: Any) -> int:
    shape = tuple(as_array(value).shape)
    if not -len(shape) <= axis < len(shape):
        raise ValueError(f"a value of shape {shape} has no axis {axis} to give its length")
    return int(shape[axis])
