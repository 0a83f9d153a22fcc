"""The stage interface, and the stages that wrap a plain function of arrays."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..._core.arrays import Array, as_array, beside, device_of, namespace, upload
from ..._core.errors import locate
from ..._core.keys import Key, KeyLike, as_key
from ..primitives.audio.padded import along_first, zero_beyond
from .action import Action, Drawing, aligned_values
from .calling import run_sample
from .clips import Timing, cut_to, only_result, padded_to, readable_lengths
from .sample import Sample, Values as Values, collate_samples
from .targets import KINDS, Kinds, check_unmoved

if TYPE_CHECKING:
    from .parts import Part

# In place of an input, this asks a function for its stage rather than for a result.
NO_INPUT: Any = object()

# NaN and infinity pass through arithmetic without a warning, as they do in kernels and on other backends.
quietly = np.errstate(invalid="ignore", over="ignore")


class Stage(ABC):
    random = False
    calls_user_code = False  # Which may have state, and so must see each sample just once.
    remembers = False  # Something of one call for the next.
    takes_boxes = False  # As its second input, which an image stage would treat as another image.
    borrows = True  # It may get tensors as NumPy's or CuPy's views, and its results become tensors again.
    kinds: Kinds = KINDS  # With the targets that a container has declared.

    @abstractmethod
    def run(self, sample: Sample, key: Any) -> Sample:
        """`key` holds a key for each sample, and may be None unless the stage is random."""

    def then(self, following: "Stage") -> "Stage | None":
        """One stage that is quicker than this one and `following`, and fails only where this one would."""
        return None

    def as_parts(self) -> "tuple[Part, ...] | None":
        """The same work as parts of one image stage, if it is nothing but work on images."""
        return None

    def with_channels_first(self) -> "Stage":
        """The same work for images that come and go as (..., C, H, W). See `Turned` for an easy way."""
        return self

    @cached_property
    def for_channels_first(self) -> "Stage":
        return self.with_channels_first()

    def __call__(self, *inputs: Any, key: KeyLike = None) -> Any:
        """Run on one sample for a public function."""
        if inputs and inputs[0] is NO_INPUT:
            return self
        own_key = required_key(key) if self.random else None
        return run_sample(self, Sample(inputs), own_key).unwrapped()


def required_key(key: KeyLike) -> Key:
    if key is None:
        raise TypeError(
            "a random function has no state, so it needs a key, such as key=0; or use its class in ops"
        )
    return as_key(key)


def one_by_one(stage: Stage, batch: Sample, keys: Any) -> Sample:
    """Run on a batch sample by sample."""
    results = []
    for i in range(batch.size):
        with naming_sample(i):
            results.append(stage.run(batch.at(i), keys and keys.at(i)))
    if results:
        return collate_samples(results)
    if batch.names:
        return batch.checked()
    # A blank sample shows what shape the results would have had.
    blank = stage.run(Sample(tuple(blank_sample(x, 1) for x in batch.values)), Key(0, 0))
    return Sample(tuple(as_array(y)[None, ...][:0, ...] for y in blank.values), 1)


def blank_sample(x: Array, batch_axes: int) -> Array:
    """Zeros with the shape of one sample, which take no memory."""
    xp, shape = namespace(x), x.shape[batch_axes:]
    if type(x) is np.ndarray and x.dtype.kind in "biufc":  # `broadcast_to` takes as long as a small op.
        return np.ndarray(shape, x.dtype, bytes(x.itemsize), strides=[0] * len(shape))
    return xp.broadcast_to(xp.zeros((), dtype=x.dtype, device=device_of(x)), shape)


@contextmanager
def naming_sample(index: int) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        locate(error, f"sample {index} of the batch")
        raise


def wrap(result: Any) -> Values:
    return result if isinstance(result, tuple) else (result,)


class ArrayStage(Stage):
    """A function of positional inputs. Of named targets, it changes only the images, or the audio."""

    vectorised = True
    arity: int | None = None  # How many inputs it takes, if not any number.

    @abstractmethod
    def apply(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        """Transform one sample or, if `batch_axes` is 1, a stack of them."""

    def takes_stack(self, batch: Sample) -> bool:
        return self.vectorised

    def run(self, sample: Sample, key: Any) -> Sample:
        if sample.batch_axes and (sample.is_ragged or not (sample.names or self.takes_stack(sample))):
            return one_by_one(self, sample, key)
        if not sample.names:
            if self.arity not in (None, len(sample.values)):
                raise TypeError(f"this transform takes {self.arity} input(s), got {len(sample.values)}")
            return Sample(self.apply(sample.values, key, sample.batch_axes), sample.batch_axes)
        sample = sample.checked()
        targets, axis = sample.targets, sample.time_axis
        if axis and "lengths" in targets and (sample.size if sample.batch_axes else 1):
            return sample.with_clips(*self.run_clips(targets["audio"], targets["lengths"], axis, key))
        for name in ["audio"] if axis else sample.image_names():
            results = self.run(Sample((targets[name],), sample.batch_axes), key).values
            result = only_result(results, "array" if axis else "image")
            check_unmoved(targets[name], result, sample.moving_names(), sample.batch_axes)
            targets[name] = result
        return sample.with_values(targets.values())

    def run_clips(self, audio: Array, lengths: Array, axis: int, key: Any) -> tuple[Array, Array, int]:
        """The new audio, lengths and time axis. Knowing nothing of the work, this runs on each clip alone."""
        xp, before, results = namespace(audio), readable_lengths(lengths), []
        for i, length in enumerate(before):
            own, own_key = (audio[i, ...], key and key.at(i)) if lengths.ndim else (audio, key)
            with naming_sample(i) if lengths.ndim else nullcontext():
                result = only_result(self.run(Sample((cut_to(own, length, axis),)), own_key).values, "array")
                if namespace(result) is not xp or result.ndim < -axis:
                    raise TypeError(f"with lengths, a step must give an array over time, got {result!r:.80}")
            results.append(result)
        after = [result.shape[axis] for result in results]
        results = padded_to(results, audio.shape[axis] if after == before else max(after), axis)
        new_lengths = xp.reshape(beside(np.array(after, np.int32), audio), lengths.shape)
        return xp.stack(results) if lengths.ndim else results[0], new_lengths, axis


class ValueStage(ArrayStage):
    """Maps each input by an action whose values broadcast against it, and which may also name `batch_axes`.

    `lower` gives the steps that do the same to an image, so that it can fuse with image stages.
    The action may name the `lengths` of padded clips, which are None without any, and their `time_axis`. If
    it does, or the stage is `timed`, it gets such clips all at once.
    """

    def __init__(
        self, action: Action, lower: Callable[[Any], Any] | None = None, *, arity: int | None = None
    ) -> None:
        self.action, self.random, self.lower, self.arity = action, action.random, lower, arity
        self.borrows = action.anchor(None) is None
        self.timing = Timing() if "lengths" in action.parameters else None

    def timed(self, lengths: Callable[..., Array] | None = None, **axes: Any) -> Self:
        """Declare that the action treats each clip as it would alone, if padded with zeros. See `Timing`."""
        self.timing = Timing(lengths, **axes)
        return self

    @quietly
    def run_clips(self, audio: Array, lengths: Array, axis: int, key: Any) -> tuple[Array, Array, int]:
        if self.timing is None:
            return super().run_clips(audio, lengths, axis, key)
        self.timing.check(audio, axis)
        x, values = self._inputs(audio, key, lengths.ndim, True, lengths)
        values["time_axis"], new_axis = axis, self.timing.gives or axis
        result, xp = only_result(wrap(self.action.apply(x, values)), "array"), namespace(x)
        after = values["lengths"]
        if rule := self.timing.lengths:
            after = xp.maximum(Action(rule, None, {}).apply(after, values), 0)
        return zero_beyond(result, after, new_axis), xp.reshape(after, lengths.shape), new_axis

    def apply(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        results: Values = ()
        for x in map(as_array, inputs):
            results += wrap(self.map(x, key, batch_axes, recorded=not results))
        return results

    def map(self, x: Array, key: Any, batch_axes: int, *, recorded: bool = True) -> Any:
        return self.action.apply(*self._inputs(x, key, batch_axes, recorded, None))

    def _inputs(
        self, x: Array, key: Any, batch_axes: int, recorded: bool, lengths: Array | None
    ) -> tuple[Array, dict[str, Any]]:
        action, values = self.action, self.action.arguments
        if not action.is_fixed:
            x = joining(x, action.anchor(key))
            blank = blank_sample(x, batch_axes) if action.draws else None
            lengths = None if lengths is None else joining(lengths, x)
            values = action.values(blank, key, x.shape[:batch_axes], recorded, {"lengths": lengths})
            values = aligned_values(values, x, batch_axes)
        lengths = None if lengths is None else along_first(lengths, x)
        return x, {"lengths": lengths, "time_axis": -1, **values, "batch_axes": batch_axes}


def map_values(apply: Callable[..., Array], draw: Drawing | None = None, **arguments: Any) -> ValueStage:
    """A stage that gives `apply(x, ...)` for an array of any shape and dtype.

    `x` may have a batch axis in front, so count its axes from the end. The drawn values, and the `arguments`,
    which may be `Varying`, arrive by name and ready to broadcast against `x`. If `apply` names
    `lengths`, it takes padded clips all at once and under `jit`; otherwise it gets each alone.

    Args:
        draw: Gives a dict of values from `(blank, key, ...)`, where `blank` is zeros like one sample.
    """
    return ValueStage(Action(apply, draw, arguments))


def joining(x: Array, anchor: Array | None) -> Array:
    """`x`, in the library of a traced or learned array if it is still on the host."""
    return upload(x, anchor) if anchor is not None and isinstance(x, np.ndarray) else x


class PerSample(ArrayStage):
    """A function for which axes have a meaning: `function(batch_axes, *arrays)`.

    A function whose result's shape depends on the values is not `vectorised`.
    """

    def __init__(
        self, function: Callable[..., Any], *, arity: int | None = 1, vectorised: bool = True
    ) -> None:
        self._function, self.arity, self.vectorised = function, arity, vectorised

    def apply(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        return wrap(self._function(batch_axes, *map(as_array, inputs)))
