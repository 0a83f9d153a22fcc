"""Let any callable be a member of a container."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from ..._core.arrays import Array, as_array, is_traced, upload
from ..._core.dispatch import library_of
from ..._core.keys import Key
from ..primitives.control import map_samples
from .base import ArrayStage, Stage, Values, one_by_one
from .calling import run_batch
from .columns import is_numeric
from .peers import peer_stage
from .sample import Sample

_NUMBERS_AND_LISTS = (list, int, float)


class Op:
    """The base of all ops. A wrapper like `jax.vmap(op)` has their attributes, but is no `Op`."""

    _stage: Stage


def as_stage(name: str, transform: Any) -> Stage:
    """The stage inside one of our ops, or one that calls `transform`."""
    if not callable(transform):
        raise TypeError(f"{name} must be an op or another callable, got {transform!r:.80}")
    if isinstance(transform, type) and issubclass(transform, Op):
        raise TypeError(
            f"{name} is the class {transform.__name__}; write {transform.__name__}(...) to make an op"
        )
    if isinstance(transform, Op):
        return transform._stage
    if (op := batch_owner(transform)) is not None:
        return _AsBatch(op._stage)
    return peer_stage(transform) or _Call(transform)


def not_random(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return `function` as it is. MindSpore uses the mark for its cache; nothing here needs one."""
    return function


def batch_owner(transform: Any) -> Op | None:
    """The op, if `transform` is an op's `batch` method."""
    owner = getattr(transform, "__self__", None)
    return owner if isinstance(owner, Op) and transform.__name__ == "batch" else None


def as_input(value: Any) -> Any:
    """Lists and numbers as arrays. Text, encoded files and PIL images stay what they are."""
    return as_array(value) if isinstance(value, _NUMBERS_AND_LISTS) else value


class Tracing:
    """The arrays of a sample, which go through a traced loop or branch while its other entries stay aside."""

    def __init__(self, sample: Sample, traced: Array) -> None:
        self._sample = sample
        kinds = sample.kinds
        self._names = [name for name, x in sample.targets.items() if name in kinds or is_numeric(x)]
        given = map(sample.targets.get, self._names) if sample.names else sample.values
        self.arrays = tuple(upload(as_array(x), traced) for x in given)

    def run(self, stage: Stage, arrays: Values, key: Any, batch_axes: int) -> Values:
        result = stage.run(Sample(arrays, batch_axes, tuple(self._names), self._sample.kinds), key)
        return same_targets(self._names, result)

    def result(self, arrays: Values) -> Sample:
        if not self._sample.names:
            return Sample(arrays, self._sample.batch_axes)
        return self._sample.with_targets(self._sample.targets | dict(zip(self._names, arrays, strict=True)))


def same_targets(names: Sequence[str], result: Sample) -> Values:
    """The entries of `result`, which must have the `names` that went in, in their order."""
    if set(result.names) != set(names):
        raise ValueError(
            f"a step that runs for some samples must keep the targets {[*names]}, got {[*result.names]}"
        )
    return tuple(map(result.targets.get, names)) or result.values


def sample_by_sample(stage: Stage, batch: Sample, keys: Any) -> Sample:
    """As `one_by_one`, but a traced batch is traced only once."""
    traced = next(filter(is_traced, (*batch.values, *(keys or ()))), None)
    if traced is None or batch.is_ragged:
        return one_by_one(stage, batch, keys)
    tracing = Tracing(batch.checked(), traced)
    count = len(tracing.arrays)

    def run(*arrays: Array) -> Values:
        return tracing.run(stage, arrays[:count], keys and Key(*arrays[count:]), 0)

    first, *others = *tracing.arrays, *(upload(word, traced) for word in keys or ())
    return tracing.result(map_samples(first, tuple(others), run))


class _Call(ArrayStage):
    """A user's function. It gets a key if it demands one, as our random functions do.

    Of named targets it gets the image, or all of them if it takes `**targets`.
    """

    calls_user_code, borrows = True, False

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        is_module = library_of(function) == "torch"  # Its own call takes any arguments.
        parameters = _parameters(getattr(function, "forward", function) if is_module else function)
        self.random = any(
            p.name == "key" and p.kind is p.KEYWORD_ONLY and p.default is p.empty for p in parameters
        )
        self._takes_targets = any(p.kind is p.VAR_KEYWORD for p in parameters)

    def run(self, sample: Sample, key: Any) -> Sample:
        if sample.names and not self._takes_targets:
            return super().run(sample, key)
        if sample.batch_axes:  # Outside a trace it is really called for each, as it may have random state.
            return sample_by_sample(self, sample, key)
        if not sample.names:
            return super().run(sample, key)
        result = self._function(**sample.checked().targets, **self._options(key))
        if not isinstance(result, dict) or not result:
            raise TypeError(f"a function that takes **targets must return a dict of them, got {result!r:.80}")
        return sample.with_targets(result)

    def apply(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        result = self._function(*map(as_input, inputs), **self._options(key))
        if result is None:
            raise TypeError("the function returned None; it must return its result")
        return tuple(map(as_input, result)) if isinstance(result, tuple) else (as_input(result),)

    def _options(self, key: Any) -> dict[str, Any]:
        return {"key": key.to_array()} if self.random else {}


class _AsBatch(Stage):
    """Treats its one sample as a batch."""

    def __init__(self, stage: Stage) -> None:
        self._inner = stage
        self.random, self.calls_user_code, self.kinds = stage.random, stage.calls_user_code, stage.kinds
        self.borrows = stage.borrows

    def with_channels_first(self) -> Stage:
        return _AsBatch(self._inner.with_channels_first())

    def run(self, sample: Sample, key: Any) -> Sample:
        if sample.batch_axes:
            return one_by_one(self, sample, key)
        return run_batch(self._inner, sample, key)._replace(batch_axes=0)


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # Some built-in functions have no signature.
        return []
