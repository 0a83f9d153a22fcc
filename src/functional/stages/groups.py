"""The stage of the transforms that make one sample out of several."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

from ..._core import checks
from ..._core.arrays import Array, as_array, namespace, upload
from ..._core.draws import anchor
from ..._core.geometry import image_channels
from ..._core.varying import leaves
from .action import Action, Drawing
from .base import Stage, naming_sample, one_by_one, quietly
from .columns import holds_objects
from .layouts import turned
from .moving import in_one_trace
from .plan import Plan
from .sample import Sample
from .targets import Targets, as_masks


class Member:
    """One sample of a group, or a stack with that of each group. `targets` may be changed."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.targets = sample, sample.targets
        self.planes = {
            name: Plan(self.targets[name], sample.batch_axes)
            for name in (*sample.image_names(), *sample.names_of("mask"))
        }
        self.image = self.planes[sample.image_names()[0]]
        self.size: tuple[int, int] = self.image.shape[0], self.image.shape[1]
        for name, plan in self.planes.items():
            if len(plan.shape) > 3 or plan.shape[:2] != self.size:
                raise ValueError(
                    f"{name} must be (H, W) or (H, W, C) with the size {self.size}, got shape {plan.shape}"
                )
        for name in sample.names_of("masks"):
            self.targets[name] = as_masks(name, self.targets[name], self.size, sample.batch_axes)

    def pixels(self, name: str) -> Array:
        """An image or a mask, with a channel axis."""
        plan = self.planes[name]
        plan.pil = None
        return plan.pixels()


class Grouping(Stage):
    """Its one sample is a group: each entry holds an item for each of `size` samples.

    `combine(members, ...)` gives the images and masks of the result, with a channel axis, and brings each
    member's other targets into its frame. Those are then joined row by row.
    """

    random = True
    _channels_first = False

    def __init__(
        self,
        size: int,
        combine: Callable[..., Targets],
        draw: Drawing,
        keep: Sequence[str],
        inputs: tuple[str, ...] = ("image",),
        **arguments: Any,
    ) -> None:
        self._size, self._inputs, self._action = size, inputs, Action(combine, draw, arguments)
        self._op, self._whole = self._action.op, checks.any_number("keep", keep, checks.text)

    def with_channels_first(self) -> Stage:
        stage = copy.copy(self)
        stage._channels_first = True
        return stage

    @quietly
    def run(self, sample: Sample, key: Any) -> Sample:
        if not sample.names:
            if len(sample.values) != len(self._inputs):
                raise TypeError(
                    f"{self._op} takes ({', '.join(self._inputs)}), got {len(sample.values)} input(s)"
                )
            return sample.with_values(self.run(sample._replace(names=self._inputs), key).values)
        if sample.is_ragged:
            return one_by_one(self, sample, key)
        if sample.names_of("matrix"):
            raise TypeError(f"no one matrix describes what {self._op} does; leave out the target matrix")
        members = self._members(sample, key)
        first = members[0]
        planes = self._action(members, key, first.image.batch)
        result = {name: x[..., 0] if len(first.planes[name].shape) == 2 else x for name, x in planes.items()}
        whole = first.sample.with_targets(
            {name: result[name] if name in result else self._joined(name, members) for name in first.targets}
        )
        return turned(whole, list(planes), first=True) if self._channels_first else whole

    def _members(self, group: Sample, key: Any) -> list[Member]:
        columns = [self._split(name, value, group.batch_axes) for name, value in group.targets.items()]
        members, others = [], (self._action.anchor(key), *leaves(group.values))
        for i, values in enumerate(zip(*columns, strict=True)):
            with naming_sample(i):
                sample = Sample(values, group.batch_axes, group.names, group.kinds).checked()
                if self._channels_first:
                    sample = turned(sample, sample.names_of("image", "mask"), first=False)
                members.append(Member(in_one_trace(sample, others)))
        for name in members[0].planes:
            forms = [
                f"{m.planes[name].dtype} with {image_channels(m.planes[name].shape)} channel(s)"
                for m in members
            ]
            if len(set(forms)) > 1:
                raise ValueError(f"{self._op} needs each {name} in the same form, got {', '.join(forms)}")
        return members

    def _split(self, name: str, value: Any, batch_axes: int) -> list[Any]:
        if batch_axes and holds_objects(value):
            return [list(column) for column in zip(*(self._split(name, x, 0) for x in value), strict=True)]
        is_listed = isinstance(value, tuple) or holds_objects(value)
        shape = (len(value),) if is_listed else tuple(getattr(value, "shape", ())[batch_axes:])
        if shape[:1] != (self._size,):
            raise ValueError(
                f"{self._op} takes a group of {self._size} samples, so {name} needs an item for each, got "
                + (f"{len(value)} items" if is_listed else f"{type(value).__name__} of shape {shape}")
            )
        return list(value) if is_listed else list(namespace(value).unstack(value, axis=batch_axes))

    def _joined(self, name: str, members: list[Member]) -> Any:
        parts, axis = [member.targets[name] for member in members], members[0].sample.batch_axes
        if name in self._whole:
            return parts[0]
        if all(isinstance(part, list | tuple) for part in parts):
            return [_rows(row) for row in zip(*parts, strict=True)] if axis else _rows(parts)
        arrays = [as_array(part) if isinstance(part, list | tuple) else part for part in parts]
        if all(namespace(x) is not None and x.ndim > axis for x in arrays):
            # An empty list says nothing of the rows' shape or dtype.
            filled = [x for x in arrays if x.shape[axis]] or arrays[:1]
            if len({tuple(x.shape[axis + 1 :]) for x in filled}) > 1:
                raise ValueError(
                    f"the rows of {name} differ in shape: {[tuple(x.shape) for x in arrays]}. If it "
                    f"describes the whole image, pass keep=[{name!r}]"
                )
            like = anchor(*filled)
            return namespace(like).concat([upload(x, like) for x in filled], axis=axis)
        if name in ("label", "labels"):
            raise TypeError(
                f"{self._op} joins the labels of objects, but {name} is one value for each image. Pass "
                f"keep=[{name!r}] for the first one's, or use MixUpBatch"
            )
        return parts[0]


def _rows(parts: Sequence[Any]) -> Any:
    return [row for part in parts for row in part] if isinstance(parts[0], list | tuple) else parts[0]
