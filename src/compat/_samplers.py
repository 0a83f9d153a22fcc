"""MindSpore's sampler classes, as functions that make a value for a source's `sampler`."""

from collections.abc import Sequence

from .._core import checks
from ..dataset.sampling import Selection, SizedSampler


class Sampler(SizedSampler):
    """The base for a sampler of yours, whose `__iter__` may read `self.dataset_size`."""


def SequentialSampler(start_index: int | None = None, num_samples: int | None = None) -> Selection:
    """The samples in order, from `start_index` on."""
    start = 0 if start_index is None else checks.integer("start_index", start_index)
    return Selection(slice(start, None) if start else None, False, num_samples)


def RandomSampler(replacement: bool = False, num_samples: int | None = None) -> Selection:
    """A new order in each epoch. `replacement` must be False."""
    if checks.flag("replacement", replacement):
        raise ValueError(
            "replacement must be False; to repeat samples, pass a list of indices as the sampler"
        )
    return Selection(None, True, num_samples)


def SubsetSampler(indices: Sequence[int], num_samples: int | None = None) -> Selection:
    """These samples, in this order."""
    return Selection(indices, False, num_samples)


def SubsetRandomSampler(indices: Sequence[int], num_samples: int | None = None) -> Selection:
    """These samples, in a new order in each epoch."""
    return Selection(indices, True, num_samples)


def DistributedSampler(
    num_shards: int, shard_id: int, shuffle: bool = True, num_samples: int | None = None, offset: int = -1
) -> Selection:
    """One shard of each epoch. `offset` must be -1."""
    if offset != -1:
        raise ValueError(f"offset must be -1, since shards are always equally long, got {offset!r}")
    return Selection(None, shuffle, num_samples, num_shards, shard_id)
