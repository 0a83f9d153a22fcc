"""Run one of several stages, chosen for each sample by its key."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, TypeAlias

import numpy as np

from ..._core.arrays import Array, as_array, beside, namespace, take
from ..._core.draws import is_number, to_int
from ..._core.dtypes import cast, name_of
from ..._core.keys import Key
from ..primitives.control import chunk_size, compiles_each_shape, most_chunks, switch, switch_samples
from .action import Action
from .base import Stage, Values, one_by_one
from .branching import WholeBatch, choosing_part
from .callables import Tracing, same_targets
from .columns import Column, are_alike, collate, sample_at, sample_count
from .parts import Part
from .sample import Sample
from .targets import merge_kinds

# The index of a branch, and the samples that take it.
Groups: TypeAlias = list[tuple[int, Array]]

_HALF_FLOATS = ("float16", "bfloat16")


class _BranchesDifferError(TypeError):
    pass


class Choice(Stage):
    """The action `pick` gives the index of a branch, which then gets the same key."""

    random = True

    def __init__(self, pick: Action, branches: Sequence[Stage], *, recorded: bool = True) -> None:
        self._pick, self._branches, self._recorded = pick, branches, recorded
        self.calls_user_code = any(branch.calls_user_code for branch in branches)
        self.borrows = pick.anchor(None) is None and all(branch.borrows for branch in branches)
        self.kinds = merge_kinds(branch.kinds for branch in branches)

    def as_parts(self) -> tuple[Part, ...] | None:
        branches = [parts for branch in self._branches if (parts := branch.as_parts()) is not None]
        suits = self.borrows and len(branches) == len(self._branches) and any(branches)
        return (choosing_part(self._pick, branches),) if suits else None

    @cached_property
    def _whole(self) -> WholeBatch:
        return WholeBatch(self)

    def with_channels_first(self) -> Stage:
        branches = [branch.with_channels_first() for branch in self._branches]
        return Choice(self._pick, branches, recorded=self._recorded)

    def run(self, sample: Sample, key: Any) -> Sample:
        if sample.batch_axes and (result := self._whole.run(sample, key)):
            return result
        if sample.is_ragged:
            return one_by_one(self, sample, key)
        sample = sample.checked()
        index = to_int(
            self._pick(None, key, (sample.size,) if sample.batch_axes else (), recorded=self._recorded)
        )
        if is_number(index):
            return self._branches[index].run(sample, key)
        if namespace(index) is not np:
            return self._traced(sample, key, index)
        if self.calls_user_code and sample.size and any(map(compiles_each_shape, sample.values)):
            return one_by_one(self, sample, key)
        return self._in_groups(sample, key, index)

    def _in_groups(self, batch: Sample, keys: Key, indices: Array) -> Sample:
        groups = [(int(index), np.flatnonzero(indices == index)) for index in np.unique(indices)]
        chunked = bool(groups) and any(map(compiles_each_shape, batch.values))
        if chunked:
            groups = _in_chunks(groups, len(indices), len(self._branches))

        def run(index: int, members: Sample, own_keys: Key) -> Values:
            return same_targets(batch.names, self._branches[index].run(members, own_keys))

        if len(groups) <= 1 and not chunked:
            columns = run(groups[0][0] if groups else 0, batch, keys)
            return Sample(columns, 1, batch.names, batch.kinds)
        results = [
            run(index, batch.with_values(_select(x, members) for x in batch.values), keys.at(members))
            for index, members in groups
        ]
        if len(set(map(len, results))) > 1:
            raise ValueError(f"in a batch, the branches of {self._pick.op} must give equally many outputs")
        places = np.unique(np.concatenate([members for _, members in groups]), return_index=True)[1]
        if chunked:  # Even the number of chunks must not depend on the draw.
            results += results[-1:] * (most_chunks(len(indices), len(self._branches)) - len(results))
        columns = tuple(_interleave(parts, places) for parts in zip(*results, strict=True))
        return Sample(columns, 1, batch.names, batch.kinds)

    def _traced(self, sample: Sample, key: Key, index: Array) -> Sample:
        try:
            return self._switch(sample, key, index, widen=False)
        except _BranchesDifferError as error:
            if not any(name in str(error) for name in _HALF_FLOATS):
                raise
        # Many ops make float32 of a 16-bit float, which loses nothing. The other branches follow them.
        return self._switch(sample, key, index, widen=True)

    def _switch(self, sample: Sample, key: Key, index: Array, *, widen: bool) -> Sample:
        tracing, batch_axes = Tracing(sample, index), sample.batch_axes
        seen: list[str] = []

        def trace(branch: Stage, *arrays: Array) -> Values:
            given, own_key = (arrays[:-2], Key(*arrays[-2:])) if batch_axes else (tracing.arrays, key)
            outputs = tuple(map(as_array, tracing.run(branch, given, own_key, batch_axes)))
            if widen:
                outputs = tuple(
                    cast(y, "float32") if name_of(y.dtype) in _HALF_FLOATS else y for y in outputs
                )
            seen.append(", ".join(f"{name_of(y.dtype)} {tuple(y.shape[batch_axes:])}" for y in outputs))
            if seen[-1] != seen[0]:
                raise _BranchesDifferError(
                    f"under jit, the branches of {self._pick.op} must agree in shape and dtype, but one "
                    f"gives {seen[0]} and another gives {seen[-1]}. Make them agree, or call it outside jit"
                )
            return outputs

        branches = [partial(trace, branch) for branch in self._branches]
        if not batch_axes:
            return tracing.result(switch(index, branches))
        arrays = (*tracing.arrays, *(beside(word, index) for word in key))
        return tracing.result(switch_samples(index, arrays, branches))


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
