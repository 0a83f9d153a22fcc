"""Sources whose samples can be read by index, and which of them an epoch holds in what order."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import checks
from .._core.keys import Key
from .calls import Caller
from .nodes import Epoch, Node
from .rows import DatasetError, Job, Names, Row, failure
from .samplers import Draw, DrawnSampler, digest
from .samples import Blocks, Samples
from .seeds import BLOCKS, SAMPLER, Seeds, permutation, seed_label, subkey

Identities = NDArray[np.int64]


class Shard:
    """Every `count`-th of `total` positions, up to `num_samples` of them."""

    def __init__(
        self, total: int, num_samples: int | None, num_shards: int | None, shard_id: int | None
    ) -> None:
        if (num_shards is None) != (shard_id is None):
            raise ValueError(f"num_shards and shard_id go together, got {num_shards} and {shard_id}")
        self._total = total
        self.count = 1 if num_shards is None else checks.count("num_shards", num_shards)
        self.number = 0 if shard_id is None else checks.integer("shard_id", shard_id, 0, self.count - 1)
        self.length = -(-total // self.count)
        if num_samples is not None:
            self.length = min(self.length, checks.count("num_samples", num_samples))
        self.label = f"{self.length}" + (f" (shard {self.number} of {self.count})" if self.count > 1 else "")

    def position(self, row: Any) -> Any:
        # Wrapping round makes the shards equally long.
        return (self.number + self.count * row) % self._total

    def order_key(self, seeds: Seeds, seed: Key | None) -> Key:
        # Shards in separate processes must agree on the order even without a seed, or they would overlap.
        return seeds.key_for(seed or (seeds.common if self.count > 1 else None))


@dataclass(frozen=True)
class Selection:
    """A source's sampling arguments as one value, which the sampler classes of `compat` stand for."""

    indices: Sequence[int] | slice | None = None
    shuffle: bool = False
    num_samples: int | None = None
    num_shards: int | None = None
    shard_id: int | None = None


class SizedSampler:
    """The base of a user's sampler that is told the source's size. It gives no more indices than that."""

    dataset_size = 0
    num_samples: int | None = None

    def __init__(self, num_samples: int | None = None) -> None:
        self.num_samples = num_samples

    def __iter__(self) -> Iterator[int]:
        raise NotImplementedError("a sampler needs an __iter__ that gives indices")


class Sampler:
    """Orders the samples, takes one shard of that order, and keeps its first `num_samples`.

    Attributes:
        relist: Asks a user's object for the identities of an epoch.
        draw: Draws them from a key, if the sampler is one of ours.
        same_in_all_shards: Whether all shards together hold the same samples in every epoch.
    """

    relist: Callable[[], Identities] | None = None
    draw: Draw | None = None

    def __init__(
        self,
        samples: Samples,
        num_samples: int | None,
        shuffle: bool | None,
        indices: Iterable[int] | Selection | DrawnSampler | None,
        num_shards: int | None,
        shard_id: int | None,
        seed: Key | None,
    ) -> None:
        size = self._size = len(samples)
        if isinstance(indices, Selection):
            if (num_samples, shuffle, num_shards, shard_id) != (None,) * 4:
                raise ValueError(
                    "this sampler takes the place of num_samples, shuffle, num_shards and shard_id"
                )
            given = indices
            indices = range(size)[given.indices] if isinstance(given.indices, slice) else given.indices
            shuffle, num_samples = given.shuffle, given.num_samples
            num_shards, shard_id = given.num_shards, given.shard_id
        self._shuffle = indices is None if shuffle is None else checks.flag("shuffle", shuffle)
        self._seed = seed
        most = num_samples and checks.count("num_samples", num_samples) * checks.count(
            "num_shards", num_shards or 1
        )
        kind = ""
        if isinstance(indices, DrawnSampler):
            self.draw = indices._bind(samples)
            total, kind = self.draw.length, f", {self.draw.label}"
        elif indices is None:
            self._identities, total = np.arange(size), size
        else:
            self._identities = _listed(indices, size, most)
            total, kind = len(self._identities), f", sampler {digest(self._identities)}"
            is_object = hasattr(getattr(type(indices), "__iter__", None), "__code__")
            if is_object and not hasattr(indices, "ndim"):
                self.relist = partial(_listed, indices, size, most)
        self.shard = Shard(total, num_samples, num_shards, shard_id)
        self.length = self.shard.length
        self.label = (
            f"{self.shard.label} of {size} samples, shuffle={self._shuffle}, {seed_label(seed)}{kind}"
        )
        self.same_samples = not (self.relist or self.draw) and (not self._shuffle or self.length == total)
        self.is_shuffled = self._shuffle or bool(self.draw)
        self.same_in_all_shards = not (self.relist or self.draw) and (
            not self._shuffle or self.length * self.shard.count >= total
        )
        self._blocks = samples.blocks if self._shuffle or (self.draw and self.draw.in_any_order) else None
        if self._blocks:
            self.label += f", {self._blocks.at_once} of {len(self._blocks.ends)} blocks at once"

    def order(self, seeds: Seeds) -> Identities:
        """Each row's identity: its index, plus the source's size for each earlier repeat of that index."""
        if self._blocks:
            return self._by_blocks(self._blocks, self.whole(seeds), self.key(seeds))
        positions: NDArray[np.intp] = self.shard.position(np.arange(self.length))
        return self._ordered(seeds)[positions]

    def whole(self, seeds: Seeds) -> Identities:
        """The identities of all shards together, without those that only make them equally long."""
        return self._ordered(seeds)[: self.length * self.shard.count]

    def key(self, seeds: Seeds) -> Key:
        """The same for all shards."""
        return self.shard.order_key(seeds, self._seed)

    def has_repeats(self, size: int) -> bool:
        return bool(self._identities.max(initial=0) >= size)

    def unshuffled(self, position: int) -> int:
        if self.draw:
            raise TypeError("a dataset whose sampler draws anew in each epoch cannot be indexed")
        return int(self._identities[self.shard.position(position)])

    def _ordered(self, seeds: Seeds) -> Identities:
        if self.draw:
            identities = numbered_repeats(self.draw.indices(subkey(self.key(seeds), SAMPLER)), self._size)
        else:
            identities = self.relist() if self.relist else self._identities
            if len(identities) != len(self._identities):
                raise DatasetError(
                    f"the sampler gave {len(self._identities)} indices at first, and now {len(identities)}; "
                    "it must give as many each time"
                )
        return identities[permutation(self.key(seeds), len(identities))] if self._shuffle else identities

    def _by_blocks(self, blocks: Blocks, shuffled: Identities, key: Key) -> Identities:
        """A shard takes a stretch of the blocks, in a random order, and mixes the rows of a few at a time."""
        places = permutation(subkey(key, BLOCKS), len(blocks.ends))
        places = places[np.searchsorted(blocks.ends, shuffled % self._size, "right")]
        stretch = (self.shard.number * self.length + np.arange(self.length)) % len(shuffled)
        own = np.sort(np.argsort(places, kind="stable")[stretch])
        windows = np.unique(places[own], return_inverse=True)[1] // blocks.at_once
        return shuffled[own[np.argsort(windows, kind="stable")]]


class Indexed(Node):
    """`caller`, if given, makes the calls of `samples.read`."""

    row_by_row = True
    samples: Samples

    def __init__(
        self, samples: Samples, columns: Names, sampler: Sampler, caller: Caller | None = None
    ) -> None:
        self.samples, self.sampler, self._caller = samples, sampler, caller
        self.columns, self.size, self.same_samples = columns, sampler.length, sampler.same_samples
        self._count, self.label, self.generated = len(samples), sampler.label, sampler.relist is not None

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        read, describe, count = partial(self.read, epoch), self.origin, self._count
        order = self.sampler.order(epoch.order) if epoch.samples is None else epoch.samples
        for identity in map(int, order[start:]):
            epoch.pool.check()
            yield Job(read, identity, (identity,), describe, identity % count)

    def read(self, epoch: Epoch | None, identity: int) -> Row:
        index = identity % self._count
        try:
            if self._caller and epoch:
                return self._caller(epoch, (identity,), index)  # type: ignore[no-any-return]
            return self.samples.read(index)
        except Exception as error:
            raise failure("reading", self.origin(index), error) from error

    def origin(self, index: int) -> str:
        place = self.samples.describe(index)
        return f"sample {index} ({place})" if place else f"sample {index}"


def _listed(indices: Any, size: int, most: int | None) -> Identities:
    if isinstance(indices, SizedSampler):
        indices.dataset_size = size
        indices = list(islice(indices, indices.num_samples or size))
    elif isinstance(indices, Iterable) and not (
        checks.is_sequence(indices) or isinstance(indices, str | bytes)
    ):
        # Without a length it may be endless.
        indices = list(indices if isinstance(indices, Sized) else islice(indices, most or None))
    checked = checks.sequence("sampler", indices, lambda name, i: checks.integer(name, i, 0, size - 1))
    return numbered_repeats(np.array(checked, np.int64), size)


def numbered_repeats(indices: NDArray[Any], size: int) -> Identities:
    """Each index, plus `size` for each time that it has come before."""
    order = np.argsort(indices, kind="stable")
    repeats = np.empty(len(indices), np.int64)
    repeats[order] = np.arange(len(indices)) - np.searchsorted(indices[order], indices[order])
    identities: Identities = indices + size * repeats
    return identities
