"""Run one of several stages, chosen for each sample by its key."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from ..._core.arrays import Array, as_array, is_traced, namespace, take, upload
from ..._core.draws import Drawn
from ..._core.dtypes import name_of
from ..._core.keys import Key
from ..primitives.control import chunk_size, compiles_each_shape, most_chunks, switch, switch_samples
from .base import Stage, Values
from .callables import Flattened
from .samples import Column, are_alike, collate, sample_at, sample_count
from .targets import Targets

# The index of a branch, and the samples that take it.
Groups: TypeAlias = list[tuple[int, Array]]


class Choice(Stage):
    """`pick` draws the index of a branch, which then gets the same key."""

    random = True

    def __init__(self, name: str, pick: Callable[[Key], Drawn], branches: Sequence[Stage]) -> None:
        self._name = name
        self._pick = pick
        self._branches = branches
        self.calls_user_code = any(branch.calls_user_code for branch in branches)

    def one(self, inputs: Values, key: Any) -> Values:
        index = self._pick(key)
        if type(index) is int:
            return self._branches[index].one(inputs, key)
        arrays = tuple(upload(as_array(x), index) for x in inputs)
        seen: list[str] = []

        def trace(branch: Stage) -> Values:
            return self._agreeing(branch.one(arrays, key), 0, seen)

        return switch(index, [partial(trace, branch) for branch in self._branches])

    def stacked(self, inputs: Values, keys: Any) -> Values:
        if is_traced(keys.high):
            return self._traced(inputs, keys)
        indices = self._pick(keys)
        groups = [(int(index), np.flatnonzero(indices == index)) for index in np.unique(indices)]
        if groups and any(map(compiles_each_shape, inputs)):
            if self.calls_user_code:
                return self.each(inputs, keys)
            groups = _in_chunks(groups, len(indices), len(self._branches))
        elif len(groups) <= 1:
            return self._branches[groups[0][0] if groups else 0].batch(inputs, keys)
        results = [
            self._branches[index].batch(tuple(_select(x, members) for x in inputs), keys.at(members))
            for index, members in groups
        ]
        if len(set(map(len, results))) > 1:
            raise ValueError(f"in a batch, the branches of {self._name} must give the same number of outputs")
        places = np.unique(np.concatenate([members for _, members in groups]), return_index=True)[1]
        if any(map(compiles_each_shape, inputs)):  # Even the number of chunks must not depend on the draw.
            results += results[-1:] * (most_chunks(len(indices), len(self._branches)) - len(results))
        return tuple(_interleave(parts, places) for parts in zip(*results, strict=True))

    def on_targets(self, targets: Targets, key: Any, batch_axes: int) -> Targets:
        if type(key.high) is int:
            return self._branches[self._pick(key)].named(targets, key, 0)
        traced = is_traced(key.high)
        if traced:
            targets |= {name: as_array(targets[name]) for name in targets.keys() & {"image", "mask", "masks"}}
        branches = [Flattened(branch, targets, traced=traced) for branch in self._branches]
        choice, inputs = Choice(self._name, self._pick, branches), branches[0].inputs
        return branches[0].named_from(choice.stacked(inputs, key) if batch_axes else choice.one(inputs, key))

    def _traced(self, inputs: Values, keys: Key) -> Values:
        seen: list[str] = []

        def trace(branch: Stage, *arrays: Array) -> Values:
            return self._agreeing(branch.batch(arrays[:-2], Key(*arrays[-2:])), 1, seen)

        arrays = (*(upload(x, keys.high) for x in inputs), *keys)
        return switch_samples(self._pick(keys), arrays, [partial(trace, branch) for branch in self._branches])

    def _agreeing(self, results: Values, batch_axes: int, seen: list[str]) -> Values:
        outputs = tuple(map(as_array, results))
        seen.append(", ".join(f"{name_of(y.dtype)} {tuple(y.shape[batch_axes:])}" for y in outputs))
        if seen[-1] != seen[0]:
            raise TypeError(
                f"under jit, the branches of {self._name} must agree in shape and dtype, but one gives "
                f"{seen[0]} and another gives {seen[-1]}. Make them agree, or call it outside jit"
            )
        return outputs


def _in_chunks(groups: Groups, samples: int, branches: int) -> Groups:
    """Cut the groups into chunks of one size, repeating members to fill the last of each."""
    size = chunk_size(samples, branches)
    return [
        (index, np.resize(members[start : start + size], size))
        for index, members in groups
        for start in range(0, len(members), size)
    ]


def _select(column: Column, members: Any) -> Column:
    return [column[i] for i in members] if isinstance(column, list) else take(column, members, 0)


def _interleave(parts: Sequence[Column], order: Any) -> Column:
    if are_alike(parts, first_axis=1):
        return take(namespace(parts[0]).concat(list(parts), axis=0), order, 0)
    samples = [sample_at(part, i) for part in parts for i in range(sample_count(part))]
    return collate([samples[i] for i in order])
