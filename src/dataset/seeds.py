"""How keys follow from the seed, the epoch, the step and the sample."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._core import checks, draws
from .._core.keys import DATASET_STEP, Key
from .._core.streams import GLOBAL_STREAM, Stream, given_seed

# A sample's number in its source, followed by its lap or branch in each `repeat` or `concat` since.
Identity: TypeAlias = tuple[int, ...]

# Maps count up from 0 in the domain DATASET_STEP. The other uses of a dataset's key lie at its far end.
BRANCH, SHUFFLE, SPLIT, INNER_CALLS = range(2**32 - 4, 2**32)
SAMPLER, BLOCKS, MIX, LENGTHS, COMPANIONS = range(2**32 - 9, 2**32 - 4)
# For the ops that a function calls, maps go by their number too, sources by this, and the rest count on.
SOURCE_STEP, OTHER_STEPS = 2**31, 2**31 + 1


class RandomBeforeCacheError(ValueError):
    def __str__(self) -> str:
        return (
            f"{self.args[0]}, so cache would repeat its first draws in every epoch. Put cache() before the "
            "random step, in a map of its own"
        )


class Seeds(NamedTuple):
    """What an epoch's keys are made from.

    Attributes:
        key: Serves the steps that have no seed.
        common: A seed on which separate processes agree.
        route: The laps and branches that lead from the end of the pipeline to this node.
    """

    epoch: int
    key: Key
    common: Key
    route: tuple[int, ...] = ()

    def branch(self, number: int) -> "Seeds":
        return self._replace(route=(*self.route, number))

    def key_for(self, seed: Key | None) -> Key:
        key = seed.fold_in(self.epoch) if seed else self.key
        for number in self.route:
            key = key.derive(DATASET_STEP, BRANCH).nth(number)
        return key


class SampleKeys:
    """The keys for the ops that a user's function calls while it works on one sample."""

    __slots__ = ("_calls", "_identity", "_is_cached", "_seed", "_seeds", "_step")

    def __init__(
        self, seeds: Seeds, seed: Key | None, step: int, identity: Identity, is_cached: bool
    ) -> None:
        self._is_cached = is_cached
        self._seeds, self._seed, self._step, self._identity = seeds, seed, step, identity
        self._calls: dict[Stream, int] = {}

    def __call__(self, stream: Stream) -> Key:
        if self._is_cached:
            raise RandomBeforeCacheError("this function calls a random op")
        count = self._calls[stream] = self._calls.get(stream, 0) + 1
        return self.nth(count, None if stream is GLOBAL_STREAM else stream.key)

    def nth(self, count: int, seed: Key | None = None) -> Key:
        key = Key(*self._seeds.key_for(seed or self._seed).block(DATASET_STEP, INNER_CALLS))
        return sample_key(key.fold_in(self._step), self._identity).nth(count)


def sample_key(key: Key, identity: Identity) -> Key:
    key = key.nth(identity[0])
    for number in identity[1:]:
        key = Key(*key.block(DATASET_STEP, BRANCH)).nth(number)
    return key


def seed_key(seed: int | None) -> Key | None:
    return None if seed is None else Key.from_seed(checks.seed("seed", seed))


def seed_label(seed: Key | None) -> str:
    return "no seed" if seed is None else f"seed {seed.high << 32 | seed.low}"


def common_seed() -> Key:
    """The seed for what separate processes must agree on, however much each has drawn."""
    return Key.from_seed(given_seed() or 0)


def subkey(key: Key, use: int) -> Key:
    return key.derive(DATASET_STEP, use)


def long_words(key: Key, count: int) -> NDArray[np.uint64]:
    high, low = draws.words(key, np.arange(count))
    words: NDArray[np.uint64] = high.astype(np.uint64) << 32 | low
    return words


def permutation(key: Key, size: int) -> NDArray[np.intp]:
    return np.argsort(long_words(key, size), kind="stable")
