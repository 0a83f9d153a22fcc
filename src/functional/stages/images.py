"""The stage of image transforms, which say what to do as steps and leave the doing to the planner."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..._core import limits
from ..._core.arrays import Array, is_in_trace, namespace
from ..._core.errors import DecodeError, locate
from ..._core.geometry import Geometry, image_size
from ..._core.keys import Key
from ..._core.layout import doubt_channels_first, doubt_layout
from .action import Action, Drawing
from .base import Stage, Values, naming_sample, one_by_one, quietly
from .columns import Column, ColumnWriter, collate, holds_objects
from .layouts import turned
from .moving import MovingTargets
from .plan import Plan
from .sample import Sample
from .steps import ChannelsLast, GreyAsChannel, Image, Step

# Gives the steps to take for an image. A generator sees the effect of each step that it has yielded.
Lowering: TypeAlias = Callable[..., Iterable[Step]]
Check: TypeAlias = Callable[[Image], None]

_MOST_PLANS_KEPT = 64


class Part(NamedTuple):
    """One image transform.

    Attributes:
        action: Gives its steps.
        check: Refuses an image before anything is drawn, so that no error depends on the draw.
        geometric: Whether it may move pixels, and so moves masks, boxes and points.
        keeps_pil: Whether a PIL image comes back as one, as it does from MindSpore's transform.
        one_size: Whether inputs must have the same size for the shared draw to line them up.
        ragged: Whether the result's size depends on the draw.
        planar: Whether it reads an image as (..., C, H, W), or just as it lies.
        channels_first: Whether the image comes and goes as (..., C, H, W), though it is not `planar`.
        decode: Opens the encoded input. Only the first part of a stage can have it.
        place: Its position in a container, for error messages.
        stream: What a container folds into the key.
    """

    action: Action
    check: Check | None = None
    geometric: bool = False
    keeps_pil: bool = False
    one_size: bool = False
    ragged: bool = False
    planar: bool = False
    channels_first: bool = False
    decode: Callable[[Any], Plan] | None = None
    place: str | None = None
    stream: int | None = None


def image_stage(lower: Lowering, draw: Drawing | None = None, **options: Any) -> "ImageStage":
    """The stage of one transform. `options` are attributes of a `Part`, or arguments of its action."""
    traits = {name: options.pop(name) for name in Part._fields if name in options}
    return ImageStage(Part(Action(lower, draw, options), **traits))


class ImageStage(Stage):
    """One or more image transforms, fused. Several inputs go through the same steps."""

    def __init__(self, *parts: Part) -> None:
        self.parts = parts
        self.random = any(part.action.random for part in parts)
        self.borrows = all(part.action.anchor(None) is None for part in parts)
        self._turns_masks = any(part.channels_first and part.geometric for part in parts)
        self._by_sample = any(part.decode or part.ragged for part in parts)
        # Without a draw, the plan for a shape and dtype serves again. Planning costs more than a crop.
        self._is_fixed = all(part.action.is_fixed for part in parts)
        self._kept: dict[Any, Callable[[Array], Array]] = {}

    def with_channels_first(self) -> Stage:
        return ImageStage(*(part._replace(channels_first=not part.planar) for part in self.parts))

    def run(self, sample: Sample, key: Any) -> Sample:
        if self._kept and (work := self._kept.get(_plan_depends_on(sample))):
            return Sample((work(sample.values[0]),))
        return self._plan_and_run(sample, key)

    @quietly
    def _plan_and_run(self, sample: Sample, key: Any) -> Sample:
        if sample.names:
            return self._with_targets(sample, key)
        if sample.batch_axes and (self._by_sample or any(map(holds_objects, sample.values))):
            return self._on_list(sample, key)
        plans = self._extend(self._open(sample.values, sample.batch_axes), self.parts, key)
        results = tuple(map(self._result, plans))
        kind = self._is_fixed and len(self._kept) < _MOST_PLANS_KEPT and _plan_depends_on(sample)
        if kind and (work := plans[0].as_function()):
            self._kept[kind] = work if plans[0].only_copies else quietly(work)
        return Sample(results, sample.batch_axes)

    def _with_targets(self, given: Sample, key: Any) -> Sample:
        if given.batch_axes and (self._by_sample or given.is_ragged):
            return one_by_one(self, given, key)
        masks = given.names_of("mask") if self._turns_masks else ()
        sample = turned(given.checked(), masks, first=False) if masks else given.checked()
        names, moving = sample.image_names(), MovingTargets(sample)
        plans = self._open(tuple(map(sample.targets.get, names)), sample.batch_axes)
        images = dict(
            zip(names, map(self._result, self._extend(plans, self.parts, key, moving)), strict=True)
        )
        result = sample.with_values((moving.result() | images).values())
        return turned(result, masks, first=True) if masks else result

    def _on_list(self, batch: Sample, keys: Any) -> Sample:
        """Host images are written straight into the batch. A device gets as much as possible as one stack."""
        if batch.size == 0:
            return one_by_one(self, batch, keys)
        on_host = keys is None or not keys.is_traced
        if on_host and not self.parts[0].decode and all(map(_is_on_a_device, batch.values)):
            return Sample(self._apart_then_together(batch, keys), 1)
        writers = [ColumnWriter(batch.size) for _ in batch.values]
        for i in range(batch.size):
            with naming_sample(i):
                plans = self._extend(self._open(batch.at(i).values, 0), self.parts, keys and keys.at(i))
                for writer, plan in zip(writers, plans, strict=True):
                    direct = on_host and plan.is_on_host and plan.pil is None
                    writer.append(self._result(plan, writer.room(plan.shape, plan.dtype) if direct else None))
        return Sample(tuple(writer.column() for writer in writers), 1)

    def _apart_then_together(self, batch: Sample, keys: Any) -> Values:
        """Plan sample by sample only until the sizes agree. From there on the samples are one stack."""
        samples, parts = [], list(self.parts)
        for i in range(batch.size):
            with naming_sample(i):
                samples.append(self._open(batch.at(i).values, 0))
        columns = list(zip(*samples, strict=True))
        while any(part.ragged for part in parts) or not all(map(_look_alike, columns)):
            if not parts:
                return tuple(collate([self._result(plan) for plan in column]) for column in columns)
            part = parts.pop(0)
            for i, plans in enumerate(samples):
                with naming_sample(i):
                    self._extend(plans, [part], keys and keys.at(i))
        return tuple(map(self._result, self._extend(list(map(Plan.joined, columns)), parts, keys)))

    def _open(self, inputs: Values, batch_axes: int) -> list[Plan]:
        first = self.parts[0]
        try:
            return [first.decode(x) if first.decode else Plan(x, batch_axes) for x in inputs]
        except Exception as error:
            locate(error, first.place)
            raise

    def _extend(
        self, plans: list[Plan], parts: Sequence[Part], key: Key | None, moving: MovingTargets | None = None
    ) -> list[Plan]:
        try:
            for part in parts:
                own_key = key if key is None or part.stream is None else key.fold_in(part.stream)
                had_channels = (
                    [_to_channels_last(plan, part) for plan in plans] if part.channels_first else []
                )
                if len(plans) > 1 and (part.one_size or (moving and part.geometric)):
                    _check_one_size(plans)
                _add(part, plans[0], own_key, moving if part.geometric else None, True)
                for plan in plans[1:]:
                    _add(part, plan, own_key, None, False)
                for plan, had in zip(plans, had_channels, strict=False):
                    _to_channels_first(plan, had)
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


def _plan_depends_on(sample: Sample) -> tuple[Any, ...] | None:
    """All that a plan without a draw depends on, if the sample is one NumPy image."""
    image = sample.values[0]
    if (
        type(image) is not np.ndarray
        or image.ndim < 3
        or sample.batch_axes
        or sample.names
        or sample.values[1:]
    ):
        return None
    return image.shape, image.dtype, limits.max_output_bytes()


def _add(part: Part, plan: Plan, key: Any, moving: MovingTargets | None, recorded: bool) -> None:
    if part.check:
        part.check(plan)
    if part.geometric:
        doubt_layout(plan.shape)
    if moving:
        moving.start(image_size(plan.shape))
    action = part.action
    if (action.is_live or (action.random and not key.is_single)) and (
        anchor := action.anchor(key)
    ) is not None:
        plan.join_trace(anchor)
        if moving:
            moving.join_trace(anchor)
    for step in action(plan, key, plan.batch, recorded=recorded):
        plan.add(step)
        if moving and isinstance(step, Geometry):
            moving.follow(step)
    if not part.keeps_pil:
        plan.pil = None


def _to_channels_last(plan: Plan, part: Part) -> bool:
    """Whether the image has an axis for them. A file or a PIL image has no layout to undo."""
    if len(plan.shape) > 2 and not (plan.pil or part.decode):
        doubt_channels_first(plan.shape)
        plan.add(ChannelsLast())
    return len(plan.shape) > 2


def _to_channels_first(plan: Plan, had_channels: bool) -> None:
    """The next part undoes this at no cost, so only the last pass of a stage transposes."""
    if not plan.pil and (had_channels or len(plan.shape) > 2):
        plan.add(GreyAsChannel())
        plan.put_channels_first()


def _is_on_a_device(column: Column) -> bool:
    samples = column if isinstance(column, list) else [column]
    libraries = set(map(namespace, samples))
    return len(libraries) == 1 and libraries.isdisjoint({np, None}) and not any(map(is_in_trace, samples))


def _look_alike(plans: Iterable[Plan]) -> bool:
    return len({(plan.shape, plan.dtype) for plan in plans}) == 1


def _check_one_size(plans: list[Plan]) -> None:
    sizes = [image_size(plan.shape) for plan in plans]
    if len(set(sizes)) > 1:
        raise ValueError(f"inputs that share a random draw must have the same size, got {sizes}")
