"""Divide a dataset into parts that share no sample, in any epoch."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from .._core import checks
from .._core.keys import DATASET_STEP, Key
from .iterators import trial
from .nodes import Epoch, Node, RowNode
from .ordering import Repeat
from .rows import Job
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

    def jobs(self, epoch: Epoch) -> Iterator[Job]:
        members = self._members
        for job in self.parent.jobs(epoch._replace(order=self._order or epoch.order)):
            code = hash(job.identity)
            if members[members.searchsorted(code) % len(members)] == code:
                yield job


def split(node: Node, sizes: Sequence[float], randomize: bool, seed: Key, workers: int) -> list[Part]:
    if _repeats(node):
        raise ValueError("split belongs before repeat, or copies of one sample would land in several parts")
    with trial(seed, workers) as epoch:
        identities = [job.identity for job in node.jobs(epoch)]
    counts = _counts(sizes, len(identities))
    if node.same_samples:
        identities.sort(key=lambda identity: identity[::-1])
    if checks.flag("randomize", randomize):
        identities = [identities[i] for i in permutation(seed.derive(DATASET_STEP, SPLIT), len(identities))]
    how = f"randomize={bool(randomize)}, {seed_label(seed)}"
    return [
        Part(node, identities[start:end], epoch.order, f"split {start} to {end}, {how}")
        for start, end in pairwise(accumulate(counts, initial=0))
    ]


def _repeats(node: Node) -> bool:
    return (isinstance(node, Repeat) and node.laps != 1) or any(map(_repeats, node.parents))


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
