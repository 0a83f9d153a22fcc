"""Run one of several stages, chosen for each sample by its key."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..._core.arrays import as_array, is_traced, namespace, take, upload
from ..._core.draws import Drawn
from ..._core.dtypes import name_of
from ..._core.keys import Key
from ..primitives.control import switch
from .base import Stage, Values
from .callables import Flattened, map_traced
from .samples import Column, are_alike, collate, sample_at, sample_count
from .targets import Targets


class Choice(Stage):
    """`pick` draws the index of a branch, which then gets the same key."""

    random = True

    def __init__(self, name: str, pick: Callable[[Key], Drawn], branches: Sequence[Stage]) -> None:
        self._name = name
        self._pick = pick
        self._branches = branches

    def one(self, inputs: Values, key: Any) -> Values:
        index = self._pick(key)
        if type(index) is int:
            return self._branches[index].one(inputs, key)
        arrays = tuple(upload(as_array(x), index) for x in inputs)
        seen: list[str] = []
        return switch(index, [partial(self._trace, branch, arrays, key, seen) for branch in self._branches])

    def stacked(self, inputs: Values, keys: Any) -> Values:
        if is_traced(keys.high):
            return map_traced(self, inputs, keys)
        indices = self._pick(keys)
        groups = [(int(index), np.flatnonzero(indices == index)) for index in np.unique(indices)]
        if len(groups) <= 1:
            return self._branches[groups[0][0] if groups else 0].batch(inputs, keys)
        results = [
            self._branches[index].batch(tuple(_select(x, members) for x in inputs), keys.at(members))
            for index, members in groups
        ]
        if len(set(map(len, results))) > 1:
            raise ValueError(f"in a batch, the branches of {self._name} must give the same number of outputs")
        order = np.argsort(np.concatenate([members for _, members in groups]))
        return tuple(_interleave(parts, order) for parts in zip(*results, strict=True))

    def on_targets(self, targets: Targets, key: Any, batch_axes: int) -> Targets:
        if type(key.high) is int:
            return self._branches[self._pick(key)].named(targets, key, 0)
        traced = is_traced(key.high)
        if traced:
            targets |= {name: as_array(targets[name]) for name in targets.keys() & {"image", "mask", "masks"}}
        branches = [Flattened(branch, targets, traced=traced) for branch in self._branches]
        choice, inputs = Choice(self._name, self._pick, branches), branches[0].inputs
        return branches[0].named_from(choice.stacked(inputs, key) if batch_axes else choice.one(inputs, key))

    def _trace(self, branch: Stage, inputs: Values, key: Key, seen: list[str]) -> Values:
        outputs = tuple(map(as_array, branch.one(inputs, key)))
        seen.append(", ".join(f"{name_of(y.dtype)} {tuple(y.shape)}" for y in outputs))
        if seen[-1] != seen[0]:
            raise TypeError(
                f"under jit, the branches of {self._name} must agree in shape and dtype, but one gives "
                f"{seen[0]} and another gives {seen[-1]}. Make them agree, or call it outside jit"
            )
        return outputs


def _select(column: Column, members: Any) -> Column:
    return [column[i] for i in members] if isinstance(column, list) else take(column, members, 0)


def _interleave(parts: Sequence[Column], order: Any) -> Column:
    if are_alike(parts, first_axis=1):
        return take(namespace(parts[0]).concat(list(parts), axis=0), order, 0)
    samples = [sample_at(part, i) for part in parts for i in range(sample_count(part))]
    return collate([samples[i] for i in order])
