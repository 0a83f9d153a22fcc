"""Divide a dataset into parts that share no sample, in any epoch."""

import math
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, islice, pairwise
from typing import Any

import numpy as np

from .._core import checks
from .._core.keys import DATASET_STEP, Key
from .iterators import trial
from .nodes import Epoch, Node, RowNode
from .ordering import Repeat
from .rows import Job
from .sampling import Indexed
from .seeds import SPLIT, Identity, Seeds, permutation, seed_label


class Part(RowNode):
    """Some of the parent's samples. If those vary from epoch to epoch, `order` holds them still."""

    def __init__(self, parent: Node, members: Sequence[Identity], order: Seeds, label: str) -> None:
        super().__init__(parent)
        self.label = label
        self._members = np.sort(np.fromiter(map(hash, members), np.int64))
        self._order = None if parent.same_samples else order
        self.size = None if parent.size is None else len(members)
        self.same_samples, self.row_by_row = True, parent.row_by_row and parent.same_samples

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        return islice(self._own_jobs(epoch), start, None)

    def count(self, epoch: Epoch) -> float | None:
        return None if self.generated else self.size

    def _own_jobs(self, epoch: Epoch) -> Iterator[Job]:
        members = self._members
        for job in self.parent.jobs(epoch._replace(order=self._order or epoch.order)):
            code = hash(job.identity)
            if members[members.searchsorted(code) % len(members)] == code:
                yield job


def split(node: Node, sizes: Sequence[float], randomize: bool, seed: Key, workers: int) -> list[Part]:
    if step := next((n.spreads for n in node.upstream() if n.spreads), None):
        raise ValueError(f"split belongs before {step}, or one sample would land in several parts")
    if any(isinstance(n, Indexed) and n.sampler.draw for n in node.upstream()):
        raise ValueError(
            "split needs the same samples in each epoch, but this sampler draws them anew. Give the held-out "
            "samples a weight of 0 in a WeightedSampler, and their indices to a second source as its sampler"
        )
    if any(isinstance(n, Repeat) and n.laps != 1 for n in node.upstream()):
        raise ValueError("split belongs before repeat, or copies of one sample would land in several parts")
    if any(isinstance(n, Indexed) and n.sampler.relist for n in node.upstream()):
        raise ValueError("split needs the same samples in each epoch; pass list(sampler) as the sampler")
    may_copy = any(map(_may_copy, node.upstream()))
    with trial(seed, workers) as epoch:
        rows = [(job.identity, _samples_in(job) if may_copy else ()) for job in node.jobs(epoch)]
    counts = _counts(sizes, len(rows))
    if node.same_samples:
        rows.sort(key=lambda row: row[0][::-1])
    copies: dict[Hashable, list[Identity]] = {}
    for identity, samples in rows if may_copy else ():
        copies.setdefault(samples, []).append(identity)
    order: Any = range(len(copies or rows))
    if checks.flag("randomize", randomize):
        order = permutation(seed.derive(DATASET_STEP, SPLIT), len(order)).tolist()
    bounds = list(pairwise(accumulate(counts, initial=0)))
    if may_copy:
        groups = list(copies.items())
        parts = _deal([groups[i] for i in order], counts, exact=all(map(checks.is_integer, sizes)))
    else:
        parts = [[rows[i][0] for i in order[start:end]] for start, end in bounds]
    how = f"randomize={bool(randomize)}, {seed_label(seed)}"
    return [
        Part(node, members, epoch.order, f"split {start} to {end}, {how}")
        for members, (start, end) in zip(parts, bounds, strict=True)
    ]


def _may_copy(node: Node) -> bool:
    return len(node.parents) > 1 or (
        isinstance(node, Indexed) and node.sampler.has_repeats(len(node.samples))
    )


def _samples_in(job: Job) -> tuple[Hashable, ...]:
    """What a row is made of. A sample is known by its file, or else by its source and its number."""
    if isinstance(job.subject, list | tuple) and isinstance(job.subject[0], Job):
        return tuple(sample for member in job.subject for sample in _samples_in(member))
    return (job.origin().partition(" (")[2] or (job.describe, job.subject),)


def _deal(groups: list[tuple[Any, list[Identity]]], counts: list[int], exact: bool) -> list[list[Identity]]:
    """The copies of each sample go to the first part that has room for them all."""
    parts: list[list[Identity]] = [[] for _ in counts]
    part_of: dict[Hashable, int] = {}
    for samples, copies in groups:
        room = [count - len(part) for count, part in zip(counts, parts, strict=True)]
        chosen = next((i for i, free in enumerate(room) if free >= len(copies)), room.index(max(room)))
        parts[chosen] += copies
        if any(part_of.setdefault(sample, chosen) != chosen for sample in samples):
            raise ValueError("copies of one sample would land in several parts; split before batch or zip")
    if not all(parts) or (exact and list(map(len, parts)) != counts):
        raise ValueError(
            f"copies of a sample stay together, which gives parts of {list(map(len, parts))} rows and not "
            f"{counts}. Give sizes as fractions, or split before the samples are copied"
        )
    return parts


def _counts(sizes: Any, total: int) -> list[int]:
    given = checks.sequence("sizes", sizes, checks.positive)
    if all(map(checks.is_integer, sizes)):
        if sum(given) != total:
            raise ValueError(f"sizes must add up to the {total} rows of the dataset, got {list(sizes)}")
        return list(map(int, given))
    if not math.isclose(sum(given), 1, abs_tol=1e-5):
        raise ValueError(f"sizes must be numbers of rows, or fractions that add up to 1, got {list(sizes)}")
    counts = [round(fraction * total) for fraction in given]
    # The first part that can afford it makes up for the rounding.
    excess = sum(counts) - total
    counts[next((i for i, n in enumerate(counts) if n > excess), 0)] -= excess
    if min(counts) < 1:
        raise ValueError(f"sizes {list(sizes)} leave a part of the {total} rows empty")
    return counts
