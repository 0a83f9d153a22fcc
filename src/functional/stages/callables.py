"""Let any callable be a member of a container."""

import inspect
from collections.abc import Callable
from typing import Any

from ..._core.arrays import as_array, is_traced, upload
from ..._core.keys import Key
from ..primitives.control import map_samples
from .base import Stage, Values, wrap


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


def batch_owner(transform: Any) -> Op | None:
    """The op, if `transform` is an op's `batch` method."""
    owner = getattr(transform, "__self__", None)
    return owner if isinstance(owner, Op) and transform.__name__ == "batch" else None


def as_input(value: Any) -> Any:
    """Lists and numbers as arrays. Text, encoded files and PIL images stay what they are."""
    return as_array(value) if isinstance(value, list | int | float) else value


def map_traced(stage: Stage, inputs: Values, keys: Key | None) -> Values:
    """Run `stage.one` over a batch while tracing it only once."""
    arrays = (*inputs, *(keys or ()))
    traced = next(filter(is_traced, arrays))
    first, *others = (upload(x, traced) for x in arrays)

    def run(*sample: Any) -> Values:
        return stage.one(sample[: len(inputs)], keys and Key(*sample[len(inputs) :]))

    return map_samples(first, tuple(others), run)


class _Call(Stage):
    """A user's function. It gets a key if it demands one, as our random functions do."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self.random = _demands_key(function)

    def one(self, inputs: Values, key: Any) -> Values:
        options = {"key": key.to_array()} if self.random else {}
        result = self._function(*map(as_input, inputs), **options)
        if result is None:
            raise TypeError("the function returned None; it must return its result")
        return tuple(map(as_input, wrap(result)))

    def stacked(self, inputs: Values, keys: Any) -> Values:
        # Outside a trace it is really called for each sample, since it may have random state of its own.
        traced = any(map(is_traced, (*inputs, *(keys or ()))))
        return map_traced(self, inputs, keys) if traced else self.each(inputs, keys)


class _AsBatch(Stage):
    """Treats its one sample as a batch."""

    def __init__(self, stage: Stage) -> None:
        self._inner = stage
        self.random = stage.random

    def one(self, inputs: Values, key: Any) -> Values:
        return self._inner.batch_from(inputs, key)


def _demands_key(function: Callable[..., Any]) -> bool:
    try:
        key = inspect.signature(function).parameters.get("key")
    except (TypeError, ValueError):  # Some built-in functions have no signature.
        return False
    return key is not None and key.kind is key.KEYWORD_ONLY and key.default is key.empty
