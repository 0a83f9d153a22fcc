"""Let any callable be a member of a container."""

import inspect
from collections.abc import Callable
from typing import Any

from ..._core.arrays import as_array, is_traced, namespace, upload
from ..._core.dtypes import NUMBERS, name_of
from ..._core.keys import Key
from ..primitives.control import map_samples
from .base import Stage, Values
from .targets import Targets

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
    return _Call(transform)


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


def map_traced(stage: Stage, inputs: Values, keys: Key | None) -> Values:
    """Run `stage.one` over a batch while tracing it only once."""
    arrays = (*inputs, *(keys or ()))
    traced = next(filter(is_traced, arrays))
    first, *others = (upload(x, traced) for x in arrays)

    def run(*sample: Any) -> Values:
        return stage.one(sample[: len(inputs)], keys and Key(*sample[len(inputs) :]))

    return map_samples(first, tuple(others), run)


class _Call(Stage):
    """A user's function. It gets a key if it demands one, as our random functions do.

    Of named targets it gets the image, or all of them if it takes `**targets`.
    """

    calls_user_code = True

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        parameters = _parameters(function)
        self.random = any(
            p.name == "key" and p.kind is p.KEYWORD_ONLY and p.default is p.empty for p in parameters
        )
        self._takes_targets = any(p.kind is p.VAR_KEYWORD for p in parameters)

    def one(self, inputs: Values, key: Any) -> Values:
        result = self._function(*map(as_input, inputs), **self._options(key))
        if result is None:
            raise TypeError("the function returned None; it must return its result")
        return tuple(map(as_input, result)) if isinstance(result, tuple) else (as_input(result),)

    def stacked(self, inputs: Values, keys: Any) -> Values:
        # Outside a trace it is really called for each sample, since it may have random state of its own.
        traced = any(map(is_traced, (*inputs, *(keys or ()))))
        return map_traced(self, inputs, keys) if traced else self.each(inputs, keys)

    def on_targets(self, targets: Targets, key: Any, batch_axes: int) -> Targets:
        if not self._takes_targets:
            return super().on_targets(targets, key, batch_axes)
        if batch_axes and any(map(is_traced, (*targets.values(), *(key or ())))):
            flat = Flattened(self, targets, traced=True)
            return flat.named_from(map_traced(flat, flat.inputs, key))
        if batch_axes:
            return self.each_named(targets, key)
        result = self._function(**targets, **self._options(key))
        if not isinstance(result, dict):
            raise TypeError(f"a function that takes **targets must return a dict of them, got {result!r:.80}")
        return result

    def _options(self, key: Any) -> dict[str, Any]:
        return {"key": key.to_array()} if self.random else {}


class Flattened(Stage):
    """A stage on named targets, seen as one on a tuple. Under a trace that holds only the numeric arrays."""

    def __init__(self, stage: Stage, targets: Targets, *, traced: bool) -> None:
        self._stage = stage
        self._targets = targets
        self._names = [name for name, value in targets.items() if not traced or is_numeric(value)]
        self.random, self.calls_user_code = stage.random, stage.calls_user_code
        self.inputs = tuple(targets[name] for name in self._names)

    def named_from(self, values: Values) -> Targets:
        return self._targets | dict(zip(self._names, values, strict=True))

    def one(self, inputs: Values, key: Any) -> Values:
        return self._run(inputs, key, 0)

    def batch(self, inputs: Values, keys: Any) -> Values:
        return self._run(inputs, keys, 1)

    def _run(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        result = self._stage.named(dict(zip(self._names, inputs, strict=True)), key, batch_axes)
        if result.keys() != set(self._names):
            raise ValueError(
                f"a step that runs for some samples must keep the targets {self._names}, got {[*result]}"
            )
        return tuple(result[name] for name in self._names)


class _AsBatch(Stage):
    """Treats its one sample as a batch."""

    def __init__(self, stage: Stage) -> None:
        self._inner = stage
        self.random, self.calls_user_code = stage.random, stage.calls_user_code

    def one(self, inputs: Values, key: Any) -> Values:
        return self._inner.batch_from(inputs, key)

    def named(self, targets: Targets, key: Any, batch_axes: int) -> Targets:
        return self.each_named(targets, key) if batch_axes else self._inner.named_batch_from(targets, key)


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # Some built-in functions have no signature.
        return []


def is_numeric(value: Any) -> bool:
    return namespace(value) is not None and name_of(value.dtype) in NUMBERS
