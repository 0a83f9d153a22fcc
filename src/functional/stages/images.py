"""The stage of image transforms, which say what to do as steps and leave the doing to the planner."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..._core import limits, memory
from ..._core.arrays import Array, is_traced
from ..._core.dispatch import is_portable
from ..._core.dtypes import REALS
from ..._core.errors import DecodeError, locate
from ..._core.geometry import Geometry, image_size
from ..._core.keys import Key
from ..._core.layout import doubt_layout
from .base import Stage, Values, naming_sample, quietly, sample_of
from .followers import Followers
from .joining import JoinedPlan, can_join, look_alike
from .plan import Plan
from .samples import Column, collate, sample_count
from .steps import Image, Step
from .targets import Targets, image_of

# Maps an image and a key to the steps to take. A generator sees the effect of each step that it has yielded.
Lowering: TypeAlias = Callable[[Image, Any], Iterable[Step]]

# Does a whole transform on one NumPy array of real numbers with three axes, none of them empty. To leave the
# array to the planner it gives None, before it has reported a draw.
Shortcut: TypeAlias = Callable[[Array, Any], Array | None]

_MOST_PLANS_KEPT = 64
_PLAIN_DTYPES = frozenset(np.dtype(name) for name in REALS - {"bfloat16"})


class Part(NamedTuple):
    """One image transform.

    Attributes:
        lower: Gives its steps.
        random: Whether `lower` needs a key.
        geometric: Whether it may move pixels, and so moves masks, boxes and points.
        keeps_pil: Whether a PIL image comes back as one, as it does from MindSpore's transform.
        one_size: Whether inputs must have the same size for the shared draw to line them up.
        ragged: Whether the result's size depends on the draw.
        decode: Opens the encoded input. Only the first part of a stage can have it.
        place: Its position in a container, for error messages.
        stream: What a container folds into the key.
    """

    lower: Lowering
    random: bool = False
    geometric: bool = False
    keeps_pil: bool = False
    one_size: bool = False
    ragged: bool = False
    decode: Callable[[Any], Plan] | None = None
    place: str | None = None
    stream: int | None = None


class ImageStage(Stage):
    """One or more image transforms, fused. Several inputs go through the same steps.

    A transform that does little more than copy has a `shortcut`, if planning each call would double its cost.
    """

    def __init__(self, *parts: Part, shortcut: Shortcut | None = None) -> None:
        self.parts, self._shortcut = parts, shortcut
        self.random = any(part.random for part in parts)
        self._by_sample = any(part.decode or part.ragged for part in parts)
        # Without a draw, the plan for one shape and dtype serves again. Planning costs more than a crop does.
        self._planned: dict[Any, Callable[[Array], Array]] = {}

    @classmethod
    def of(cls, lower: Lowering, **traits: Any) -> "ImageStage":
        return cls(Part(lower, **traits))

    def one(self, inputs: Values, key: Any) -> Values:
        image = inputs[0]
        if len(inputs) > 1 or type(image) is not np.ndarray:
            return self._planned_one(inputs, key)
        if self._planned and (run := self._planned.get(_kind_of(image))):
            return (run(image),)
        if (
            self._shortcut
            and image.ndim == 3
            and image.size
            and image.dtype in _PLAIN_DTYPES
            and (key is None or type(key.high) is int)
            and not is_portable()
            and (result := self._shortcut(image, key)) is not None
        ):
            return (result,)
        return self._planned_one(inputs, key)

    @quietly
    def _planned_one(self, inputs: Values, key: Any) -> Values:
        image = inputs[0]
        if self.random or len(inputs) > 1 or type(image) is not np.ndarray or image.ndim < 3:
            return tuple(map(self._result, self._extend(self._open(inputs, 0), self.parts, key)))
        [plan] = self._plan(inputs, None, 0)
        result = self._result(plan)
        if len(self._planned) < _MOST_PLANS_KEPT and (run := plan.as_function()):
            self._planned[_kind_of(image)] = run if plan.only_copies else quietly(run)
        return (result,)

    @quietly
    def stacked(self, inputs: Values, keys: Any) -> Values:
        if self._by_sample or any(isinstance(x, np.ndarray) and x.dtype == object for x in inputs):
            return self.each(inputs, keys)
        return tuple([self._result(plan) for plan in self._plan(inputs, keys, 1)])

    @quietly
    def each(self, inputs: Values, keys: Any) -> Values:
        count = sample_count(inputs[0])
        if count == 0:
            return super().each(inputs, keys)
        on_host = keys is None or not is_traced(keys.high)
        if on_host and not self.parts[0].decode and all(map(can_join, inputs)):
            return self._apart_then_together(inputs, keys)
        writers = [_BatchWriter(count, on_host) for _ in inputs]
        for i in range(count):
            with naming_sample(i):
                for writer, plan in zip(writers, self._plan(*sample_of(inputs, keys, i), 0), strict=True):
                    out = writer.room_for(plan)
                    writer.append(self._result(plan, out), out)
        return tuple(writer.column() for writer in writers)

    @quietly
    def on_targets(self, targets: Targets, key: Any, batch_axes: int) -> Targets:
        if batch_axes and self._by_sample:
            return self.each_named(targets, key)
        followers = Followers(targets, batch_axes)
        [plan] = self._plan((image_of(targets),), key, batch_axes, followers)
        return followers.result() | {"image": self._result(plan)}

    def _apart_then_together(self, inputs: Values, keys: Any) -> Values:
        """Plan sample by sample only until the sizes agree. From there on the samples are one stack."""
        samples, parts = [], list(self.parts)
        for i in range(sample_count(inputs[0])):
            with naming_sample(i):
                samples.append(self._open(sample_of(inputs, None, i)[0], 0))
        columns = list(zip(*samples, strict=True))
        while any(part.ragged for part in parts) or not all(map(look_alike, columns)):
            if not parts:
                return tuple(collate([self._result(plan) for plan in column]) for column in columns)
            part = parts.pop(0)
            for i, plans in enumerate(samples):
                with naming_sample(i):
                    self._extend(plans, [part], keys and keys.at(i))
        return tuple(map(self._result, self._extend([JoinedPlan(column) for column in columns], parts, keys)))

    def _plan(
        self, inputs: Values, key: Key | None, batch_axes: int, followers: Followers | None = None
    ) -> list[Plan]:
        return self._extend(self._open(inputs, batch_axes), self.parts, key, followers)

    def _open(self, inputs: Values, batch_axes: int) -> list[Plan]:
        first = self.parts[0]
        try:
            return [first.decode(x) if first.decode else Plan(x, batch_axes) for x in inputs]
        except Exception as error:
            locate(error, first.place)
            raise

    def _extend(
        self, plans: list[Plan], parts: Sequence[Part], key: Key | None, followers: Followers | None = None
    ) -> list[Plan]:
        try:
            for part in parts:
                own_key = key if key is None or part.stream is None else key.fold_in(part.stream)
                if part.one_size and len(plans) > 1:
                    _check_one_size(plans)
                for plan in plans:
                    _add(part, plan, own_key, followers if part.geometric else None)
        except Exception as error:
            locate(error, (self.parts[0] if isinstance(error, DecodeError) else part).place)
            raise
        return plans

    def _result(self, plan: Plan, out: Any = None) -> Any:
        try:
            return plan.result(out)
        except Exception as error:
            locate(error, self.parts[0 if isinstance(error, DecodeError) else -1].place)
            raise


def _kind_of(image: Array) -> tuple[Any, ...]:
    """All that a plan without a draw depends on."""
    return image.shape, image.dtype, limits.max_output_bytes()


def _add(part: Part, plan: Plan, key: Key | None, followers: Followers | None) -> None:
    if part.geometric:
        doubt_layout(plan.shape)
    if followers:
        followers.start(image_size(plan.shape))
    if part.random and key and type(key.high) is not int and is_traced(key.high):
        plan.join_trace(key.high)
        if followers:
            followers.join_trace(key.high)
    for step in part.lower(plan, key):
        plan.add(step)
        if followers and isinstance(step, Geometry):
            followers.follow(step)
    if not part.keeps_pil:
        plan.pil = None


class _BatchWriter:
    """Collects results, straight into one NumPy array for as long as they are alike."""

    def __init__(self, count: int, on_host: bool) -> None:
        self._count = count
        self._direct = on_host
        self._buffer: Any = None
        self._samples: list[Any] = []

    def room_for(self, plan: Plan) -> Any:
        self._direct = self._direct and plan.is_on_host and plan.pil is None
        if self._direct and self._buffer is None:
            self._buffer = memory.empty((self._count, *plan.shape), plan.dtype)
        if self._direct and (plan.shape, plan.dtype) == (self._buffer.shape[1:], self._buffer.dtype):
            return self._buffer[len(self._samples)]
        if self._buffer is not None:  # Let go of a buffer that will never be filled.
            self._samples, self._buffer = [sample.copy() for sample in self._samples], None
        self._direct = False
        return None

    def append(self, result: Any, out: Any) -> None:
        if out is not None and result is not out and not np.may_share_memory(result, out):
            out[...] = result
        self._samples.append(result if out is None else out)

    def column(self) -> Column:
        return self._buffer if self._direct else collate(self._samples)


def _check_one_size(plans: list[Plan]) -> None:
    sizes = [image_size(plan.shape) for plan in plans]
    if len(set(sizes)) > 1:
        raise ValueError(f"inputs that share a random draw must have the same size, got {sizes}")
