"""Sources whose samples can be read by index, and which of them an epoch holds in what order."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .._core import checks
from .._core.keys import Key
from .calls import Caller
from .nodes import Epoch, Node
from .rows import DatasetError, Job, Names, Row, failure
from .seeds import Seeds, permutation, seed_label


class Samples(Protocol):
    def __len__(self) -> int: ...

    def read(self, index: int) -> Row: ...

    def describe(self, index: int) -> str:
        """Where the sample comes from, such as its file; or nothing."""


class Shard:
    """Every `num_shards`-th of `total` positions, up to `num_samples` of them."""

    def __init__(
        self, total: int, num_samples: int | None, num_shards: int | None, shard_id: int | None
    ) -> None:
        if (num_shards is None) != (shard_id is None):
            raise ValueError(f"num_shards and shard_id go together, got {num_shards} and {shard_id}")
        self._total = total
        self._step = 1 if num_shards is None else checks.count("num_shards", num_shards)
        self._start = 0 if shard_id is None else checks.integer("shard_id", shard_id, 0, self._step - 1)
        self.length = -(-total // self._step)
        if num_samples is not None:
            self.length = min(self.length, checks.count("num_samples", num_samples))
        self.label = f"{self.length}" + (f" (shard {self._start} of {self._step})" if self._step > 1 else "")

    def position(self, row: Any) -> Any:
        # Wrapping round makes the shards equally long.
        return (self._start + self._step * row) % self._total

    def order_key(self, seeds: Seeds, seed: Key | None) -> Key:
        # Shards in separate processes must agree on the order even without a seed, or they would overlap.
        return seeds.key_for(seed or (seeds.common if self._step > 1 else None))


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
    """Orders the samples, takes one shard of that order, and keeps its first `num_samples`."""

    relist: Callable[[], NDArray[np.int64]] | None = (
        None  # For a user's object, which is asked in each epoch.
    )

    def __init__(
        self,
        size: int,
        num_samples: int | None,
        shuffle: bool | None,
        indices: Iterable[int] | Selection | None,
        num_shards: int | None,
        shard_id: int | None,
        seed: Key | None,
    ) -> None:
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
        self._identities = np.arange(size) if indices is None else _listed(indices, size, most)
        is_object = hasattr(getattr(type(indices), "__iter__", None), "__code__")
        if is_object and not hasattr(indices, "ndim"):
            self.relist = partial(_listed, indices, size, most)
        self._shard = Shard(len(self._identities), num_samples, num_shards, shard_id)
        self.label = f"{self._shard.label} of {size} samples, shuffle={self._shuffle}, {seed_label(seed)}"
        if indices is not None:
            self.label += f", sampler {zlib.crc32(self._identities.astype('<i8').tobytes()):08x}"
        self.length = self._shard.length
        self.same_samples = not self.relist and (not self._shuffle or self.length == len(self._identities))

    def order(self, seeds: Seeds) -> NDArray[np.int64]:
        """Each row's identity: its index, plus the source's size for each earlier repeat of that index."""
        identities = self.relist() if self.relist else self._identities
        if len(identities) != len(self._identities):
            raise DatasetError(
                f"the sampler gave {len(self._identities)} indices at first, and now {len(identities)}; "
                "it must give as many each time"
            )
        if self._shuffle:
            identities = identities[permutation(self._shard.order_key(seeds, self._seed), len(identities))]
        positions: NDArray[np.intp] = self._shard.position(np.arange(self.length))
        return identities[positions]

    def has_repeats(self, size: int) -> bool:
        return bool(self._identities.max(initial=0) >= size)

    def unshuffled(self, position: int) -> int:
        return int(self._identities[self._shard.position(position)])


class Indexed(Node):
    """`caller`, if given, makes the calls of `samples.read`."""

    row_by_row = True

    def __init__(
        self, samples: Samples, columns: Names, sampler: Sampler, caller: Caller | None = None
    ) -> None:
        self.samples, self.sampler, self._caller = samples, sampler, caller
        self.columns, self.size, self.same_samples = columns, sampler.length, sampler.same_samples
        self._count, self.label, self.generated = len(samples), sampler.label, sampler.relist is not None

    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        read, describe, count = partial(self.read, epoch), self._origin, self._count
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
            raise failure("reading", self._origin(index), error) from error

    def _origin(self, index: int) -> str:
        place = self.samples.describe(index)
        return f"sample {index} ({place})" if place else f"sample {index}"


def _listed(indices: Any, size: int, most: int | None) -> NDArray[np.int64]:
    if isinstance(indices, SizedSampler):
        indices.dataset_size = size
        indices = list(islice(indices, indices.num_samples or size))
    elif isinstance(indices, Iterable) and not (
        checks.is_sequence(indices) or isinstance(indices, str | bytes)
    ):
        # Without a length it may be endless.
        indices = list(indices if isinstance(indices, Sized) else islice(indices, most or None))
    checked = checks.sequence("sampler", indices, lambda name, i: checks.integer(name, i, 0, size - 1))
    return np.fromiter(_identities(checked, size), np.int64)


def _identities(indices: Sequence[int], size: int) -> Iterator[int]:
    repeats: Counter[int] = Counter()
    for index in indices:
        yield index + size * repeats[index]
        repeats[index] += 1
