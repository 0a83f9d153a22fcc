"""Which of a source's samples an epoch holds, and in what order."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from .._core import checks, draws
from .._core.keys import Key
from .rows import Epoch


class Sampler:
    """Orders the samples, takes one shard of that order, and keeps its first `num_samples`."""

    def __init__(
        self,
        size: int,
        num_samples: int | None,
        shuffle: bool | None,
        indices: Sequence[int] | None,
        num_shards: int | None,
        shard_id: int | None,
        seed: Key | None,
    ) -> None:
        if (num_shards is None) != (shard_id is None):
            raise ValueError(f"num_shards and shard_id go together, got {num_shards} and {shard_id}")
        self._shards = 1 if num_shards is None else checks.count("num_shards", num_shards)
        self._shard = 0 if shard_id is None else checks.integer("shard_id", shard_id, 0, self._shards - 1)
        self._shuffle = indices is None if shuffle is None else checks.flag("shuffle", shuffle)
        self._size = size
        self._identities = np.arange(size)
        if indices is not None:
            listed = list(indices) if isinstance(indices, range) else indices
            checked = checks.sequence("sampler", listed, lambda name, i: checks.integer(name, i, 0, size - 1))
            self._identities = np.fromiter(_identities(checked, size), np.int64)
        self._length = -(-len(self._identities) // self._shards)
        if num_samples is not None:
            self._length = min(self._length, checks.count("num_samples", num_samples))
        # Shards in separate processes must agree on the order even without a seed, or they would overlap.
        self._shared_seed = Key.from_seed(0) if self._shards > 1 and seed is None else None

    def __len__(self) -> int:
        return self._length

    def order(self, epoch: Epoch) -> Iterator[tuple[int, int]]:
        """Each row's index in the source, and its identity, which differs between repeats of one sample."""
        identities = self._identities
        if self._shuffle:
            key = self._shared_seed.fold_in(epoch.number) if self._shared_seed else epoch.key
            high, low = draws.words(key, np.arange(len(identities)))
            identities = identities[np.argsort(high.astype(np.uint64) << 32 | low, kind="stable")]
        # Wrapping round makes the shards equally long.
        positions = (self._shard + self._shards * np.arange(self._length)) % len(identities)
        return ((identity % self._size, identity) for identity in map(int, identities[positions]))


def _identities(indices: Sequence[int], size: int) -> Iterator[int]:
    repeats: Counter[int] = Counter()
    for index in indices:
        yield index + size * repeats[index]
        repeats[index] += 1
