"""The stage interface, and the two stages that wrap a plain function."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from ..._core.arrays import Array, as_array, device_of, namespace, on_device_of
from ..._core.errors import locate
from ..._core.finish import Finish
from ..._core.keys import Key, KeyLike, as_key
from ..primitives.control import by_shard
from .samples import as_columns, collate, sample_at, sample_count
from .targets import (
    Targets,
    accept,
    as_batch,
    batch_size,
    check_unmoved,
    collate_targets,
    image_of,
    is_ragged,
    targets_at,
)

Values: TypeAlias = tuple[Any, ...]

# NaN and infinity pass through arithmetic without a warning, as they do in kernels and on other backends.
quietly = np.errstate(invalid="ignore", over="ignore")


class Stage(ABC):
    """Maps a tuple of inputs to a tuple of outputs. `key` is None unless the stage is random."""

    random = False
    calls_user_code = False  # Which may have state, and so must see each sample just once.
    takes_boxes = False  # As its second input, which an image stage would treat as another image.

    @abstractmethod
    def one(self, inputs: Values, key: Any) -> Values:
        """Run on one sample."""

    def then(self, following: "Stage") -> "Stage | None":
        """One stage that is quicker than this one and `following`, and fails only where this one would."""
        return None

    def stacked(self, inputs: Values, keys: Any) -> Values:
        """Run on arrays that hold a sample, and have a key, for each entry of their first axis."""
        return self.each(inputs, keys)

    def each(self, inputs: Values, keys: Any) -> Values:
        """Run on a batch sample by sample."""
        count = sample_count(inputs[0])
        if count == 0:
            return self._on_no_samples(inputs)
        results = []
        for i in range(count):
            with naming_sample(i):
                results.append(self.one(*sample_of(inputs, keys, i)))
        return tuple(collate(column) for column in zip(*results, strict=True))

    def batch(self, inputs: Values, keys: Any) -> Values:
        """Run on a batch in either form."""
        ragged = any(isinstance(column, list) for column in inputs)
        return self.each(inputs, keys) if ragged else self.stacked(inputs, keys)

    def batch_from(self, inputs: Values, key: Key | None) -> Values:
        """Run on a batch as a user gives it, with one key for the whole."""
        columns = as_columns(inputs)
        return by_shard(columns[0], self.batch, columns, key and key.per_sample(sample_count(columns[0])))

    def named(self, targets: Targets, key: Any, batch_axes: int) -> Targets:
        """Run on the named targets of one sample or, if `batch_axes` is 1, of a batch in either form."""
        if batch_axes and is_ragged(targets):
            return self.each_named(targets, key)
        return self.on_targets(accept(targets, batch_axes), key, batch_axes)

    def on_targets(self, targets: Targets, key: Any, batch_axes: int) -> Targets:
        """`named`, for a checked copy of one sample or a stack. By default only the image changes."""
        image = image_of(targets)
        results = self.batch((image,), key) if batch_axes else self.one((image,), key)
        if len(results) != 1:
            raise TypeError(f"with named targets a step must give one image, but this gives {len(results)}")
        check_unmoved(targets, results[0], batch_axes)
        return targets | {"image": results[0]}

    def each_named(self, columns: Targets, keys: Any) -> Targets:
        results = []
        for i in range(batch_size(columns)):
            with naming_sample(i):
                results.append(self.named(targets_at(columns, i), keys and keys.at(i), 0))
        return collate_targets(results) if results else accept(columns, 1)

    def named_batch_from(self, targets: Targets, key: Key | None) -> Targets:
        """Run on a batch of named targets as a user gives it, with one key for the whole."""
        columns = as_batch(targets)
        main = columns.get("image", next(iter(columns.values())))
        keys = key and key.per_sample(batch_size(columns))
        return by_shard(main, partial(self.named, batch_axes=1), columns, keys)

    def __call__(self, *inputs: Any, key: KeyLike = None) -> Any:
        """Run on one sample for a public function."""
        if self.random and key is None:
            raise TypeError(
                "a random function has no state, so it needs a key, such as key=0; or use its class in ops"
            )
        with on_device_of(inputs):
            return unwrap(self.one(inputs, as_key(key) if self.random else None))

    def _on_no_samples(self, inputs: Values) -> Values:
        # A blank sample shows what shape the results would have had.
        blank = tuple(namespace(x).zeros(x.shape[1:], dtype=x.dtype, device=device_of(x)) for x in inputs)
        return tuple(as_array(y)[None, ...][:0, ...] for y in self.one(blank, Key(0, 0)))


@contextmanager
def naming_sample(index: int) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        locate(error, f"sample {index} of the batch")
        raise


def sample_of(inputs: Values, keys: Key | None, index: int) -> tuple[Values, Key | None]:
    return tuple(sample_at(column, index) for column in inputs), keys and keys.at(index)


def unwrap(outputs: Values) -> Any:
    return outputs[0] if len(outputs) == 1 else outputs


def wrap(result: Any) -> Values:
    return result if isinstance(result, tuple) else (result,)


class Elementwise(Stage):
    """A function of one array that treats all axes alike, so a batch is nothing special to it.

    Several inputs are each mapped. `finish` does the same work as part of an image's last write.
    """

    def __init__(self, function: Callable[[Array], Array], *, finish: Finish | None = None) -> None:
        self._function = function
        self.finish = finish

    def one(self, inputs: Values, key: Any) -> Values:
        if len(inputs) == 1:
            return (self._function(as_array(inputs[0])),)
        return tuple(self._function(as_array(x)) for x in inputs)

    def stacked(self, inputs: Values, keys: Any) -> Values:
        return self.one(inputs, None)


class PerSample(Stage):
    """A function for which axes have a meaning: `function(batch_axes, *arrays)`.

    `batch_axes` is 1 for a batch and 0 for a sample. `arity` is how many inputs it takes, or None for
    any number. A function whose result's shape depends on the values is not `vectorised`.
    """

    def __init__(
        self, function: Callable[..., Any], *, arity: int | None = 1, vectorised: bool = True
    ) -> None:
        self._function = function
        self._arity = arity
        self._vectorised = vectorised

    def one(self, inputs: Values, key: Any) -> Values:
        return self._run(0, inputs)

    def stacked(self, inputs: Values, keys: Any) -> Values:
        return self._run(1, inputs) if self._vectorised else self.each(inputs, keys)

    def _run(self, batch_axes: int, inputs: Values) -> Values:
        if self._arity not in (None, len(inputs)):
            raise TypeError(f"this transform takes {self._arity} input(s), got {len(inputs)}")
        return wrap(self._function(batch_axes, *map(as_array, inputs)))
