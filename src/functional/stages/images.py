"""The stage of image transforms, which say what to do as steps and leave the doing to the planner."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from ..._core import limits
from ..._core.arrays import Array
from ..._core.errors import DecodeError, locate
from .action import Action, Drawing
from .base import Stage, Values, naming_sample, one_by_one, quietly
from .columns import ColumnWriter, holds_objects
from .layouts import turned
from .lists import ListPlan, UnevenError, is_long_host_list, is_on_a_device
from .moving import MovingTargets
from .moving_lists import MovingLists
from .parts import Check as Check, Part as Part, add_parts
from .plan import Plan
from .sample import Sample
from .steps import Step

# Gives the steps to take for an image. A generator sees the effect of each step that it has yielded.
Lowering: TypeAlias = Callable[..., Iterable[Step]]

_MOST_PLANS_KEPT = 64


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
        self._opens_planar = parts[0].channels_first or parts[0].planar
        self._by_sample = any(part.decode or part.ragged for part in parts)
        # Other stages do better on the host a sample at a time, which then stays in the cache.
        self._crops_and_finishes = (
            parts[0].one_size
            and parts[0].any_sizes
            and all(part.any_sizes or (part.action.is_fixed and not part.geometric) for part in parts)
        )
        # Without a draw, the plan for a shape and dtype serves again. Planning costs more than a crop.
        self._is_fixed = all(part.action.is_fixed for part in parts)
        self._kept: dict[Any, Callable[[Array], Array]] = {}

    def with_channels_first(self) -> Stage:
        return ImageStage(*(part._replace(channels_first=not part.planar) for part in self.parts))

    def as_parts(self) -> tuple[Part, ...] | None:
        return None if self._by_sample else self.parts

    def run(self, sample: Sample, key: Any) -> Sample:
        if self._kept and (work := self._kept.get(_plan_depends_on(sample))):
            return Sample((work(sample.values[0]),))
        return self._plan_and_run(sample, key)

    @quietly
    def _plan_and_run(self, sample: Sample, key: Any) -> Sample:
        if sample.batch_axes and (self._by_sample or _holds_lists(sample)):
            return self._on_batch(sample, key)
        if sample.names:
            return self._with_targets(sample.checked(), key)
        plans = add_parts(self._open(sample.values, sample.batch_axes), self.parts, key)
        results = tuple(map(self._result, plans))
        kind = self._is_fixed and len(self._kept) < _MOST_PLANS_KEPT and _plan_depends_on(sample)
        if kind and (work := plans[0].as_function()):
            self._kept[kind] = work if plans[0].only_copies else quietly(work)
        return Sample(results, sample.batch_axes)

    def _on_batch(self, batch: Sample, keys: Any) -> Sample:
        """A list, or a stack that must be planned sample by sample."""
        if (
            batch.size
            and (keys is None or not keys.is_traced)
            and not self.parts[0].decode
            and is_on_a_device(batch)
        ):
            return self._on_device(batch, keys)
        if batch.names or not batch.size:
            return one_by_one(self, batch, keys)
        if self._crops_and_finishes and is_long_host_list(batch, keys):
            with suppress(Exception):  # Sample by sample, it either works or says which one is at fault.
                return self._as_one_stack(batch, keys)
        on_host, writers = (
            keys is None or not keys.is_traced,
            [ColumnWriter(batch.size) for _ in batch.values],
        )
        for i in range(batch.size):  # Host images are written straight into the batch.
            with naming_sample(i):
                plans = add_parts(self._open(batch.at(i).values, 0), self.parts, keys and keys.at(i))
                for writer, plan in zip(writers, plans, strict=True):
                    direct = on_host and plan.is_on_host and plan.pil is None
                    writer.append(self._result(plan, writer.room(plan.shape, plan.dtype) if direct else None))
        return Sample(tuple(writer.column() for writer in writers), 1)

    def _on_device(self, batch: Sample, keys: Any) -> Sample:
        """A list is planned as one stack. Only the parts up to one that prevents that run by sample."""
        try:
            if batch.names:
                return self._with_targets(batch, keys, MovingLists)
            return self._as_one_stack(batch, keys)
        except UnevenError as error:
            count = error.parts or len(self.parts)
        batch = one_by_one(ImageStage(*self.parts[:count]), batch, keys)
        return ImageStage(*self.parts[count:]).run(batch, keys) if self.parts[count:] else batch

    def _as_one_stack(self, batch: Sample, keys: Any) -> Sample:
        return batch.with_values(
            map(self._result, add_parts(self._open_lists(batch.values), self.parts, keys))
        )

    def _with_targets(self, given: Sample, key: Any, kind: type[MovingTargets] = MovingTargets) -> Sample:
        masks = given.names_of("mask") if self._turns_masks else ()
        moving = kind(turned(given, masks, first=False) if masks else given)
        names = given.image_names()
        inputs = tuple(map(given.targets.get, names))
        plans = self._open_lists(inputs) if kind is MovingLists else self._open(inputs, given.batch_axes)
        images = map(self._result, add_parts(plans, self.parts, key, moving))
        targets = dict(zip(names, images, strict=True))
        result = given.with_targets(moving.result() | targets, is_checked=kind is MovingTargets)
        return turned(result, masks, first=True) if masks else result

    def _open_lists(self, columns: Values) -> list[Plan]:
        return [
            ListPlan(x, planar=self._opens_planar) if isinstance(x, list) or self._by_sample else Plan(x, 1)
            for x in columns
        ]

    def _open(self, inputs: Values, batch_axes: int) -> list[Plan]:
        first = self.parts[0]
        try:
            return [first.decode(x) if first.decode else Plan(x, batch_axes) for x in inputs]
        except Exception as error:
            locate(error, first.place)
            raise

    def _result(self, plan: Plan, out: Any = None) -> Any:
        try:
            return plan.result(out)
        except Exception as error:
            locate(error, self.parts[0 if isinstance(error, DecodeError) else -1].place)
            raise


def _holds_lists(batch: Sample) -> bool:
    return batch.is_ragged if batch.names else any(map(holds_objects, batch.values))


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
