"""Apply the geometry of an image's steps to its other targets."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..._core.arrays import Array, beside, is_traced, namespace, take, upload
from ..._core.coordinates import is_mirrored
from ..._core.draws import Drawn
from ..._core.geometry import Geometry
from .base import joining
from .pil import is_pil
from .plan import Plan
from .sample import Sample
from .targets import Targets, flags_of, would_move


class MovingTargets:
    """The targets of one sample, or of a stack, as they follow the image through a stage."""

    def __init__(self, sample: Sample) -> None:
        self._sample, self._targets = sample, sample.targets
        self._kinds = {name: sample.kinds[name] for name in sample.moving_names()}
        self._started = False

    def start(self, size: tuple[int, int]) -> None:
        """Get ready for a geometric transform of an image of `size`."""
        if self._started:
            return
        self._started, sample = True, self._sample
        for name in self._targets.keys() - {*sample.kinds, *sample.flag_names(), "labels", "valid"}:
            _doubt_nested(name, self._targets[name])
            if self._looks_like_an_image(name, size):
                raise TypeError(
                    f"{name!r} has the size of the image, but is not a target and would not move with it. "
                    "Pass it as 'mask' or among 'masks', or declare it: "
                    f"Compose(steps, targets={{{name!r}: 'image'}})"
                )
        for name, kind in self._kinds.items():
            if kind.plan:
                self._targets[name] = self._plan(name, size)
        self._clip(size)

    def join_trace(self, traced: Array) -> None:
        for name in (*self._kinds, *self._sample.flag_names()):
            if isinstance(value := self._targets[name], Plan):
                value.join_trace(traced)
            else:
                self._targets[name] = joining(value, traced)

    def follow(self, geometry: Geometry) -> None:
        for name, kind in self._kinds.items():
            if kind.move:
                self._targets[name] = kind.move(self._targets[name], self._for_rows(name, geometry))
            if kind.pairs:
                self._swap(name, kind.pairs, is_mirrored(self._for_rows(name, geometry)))
        self._clip(geometry.size)

    def result(self) -> Targets:
        kinds = self._kinds if self._started else {}
        return self._targets | {name: kind.result(self._targets[name]) for name, kind in kinds.items()}

    def _swap(self, name: str, pairs: Sequence[Sequence[int]], mirrored: Drawn) -> None:
        points = self._targets[name]
        if mirrored is False or not points.shape[-2]:
            return
        order = list(range(points.shape[-2]))
        for left, right in pairs:
            order[left], order[right] = right, left
        for own, axis in ((name, -2), (flags_of(name), -1)):
            xp, value = namespace(points), upload(self._targets[own], points)
            swapped = self._targets[own] = take(value, order, axis)
            if mirrored is not True:
                where = beside(mirrored, points)
                where = xp.reshape(where, (*where.shape, *[1] * (value.ndim - where.ndim)))
                self._targets[own] = xp.where(where, swapped, value)

    def _looks_like_an_image(self, name: str, size: tuple[int, int]) -> bool:
        return _covers(self._targets[name], size, self._sample.batch_axes)

    def _plan(self, name: str, size: tuple[int, int]) -> Any:
        plan = self._kinds[name].plan
        return plan and plan(name, self._targets[name], size, self._sample.batch_axes)

    def _for_rows(self, name: str, value: Any) -> Any:
        """A geometry or a size as that target takes it."""
        return value

    def _clip(self, size: tuple[int, int]) -> None:
        for name, kind in self._kinds.items():
            if kind.clip:
                self._targets[name], visible = kind.clip(self._targets[name], self._for_rows(name, size))
                # Once lost, always lost: a rotation would give a flattened box an area again.
                self._targets[flags_of(name)] = visible & upload(self._targets[flags_of(name)], visible)


def in_one_trace(sample: Sample, others: Iterable[Any]) -> Sample:
    """If any of its entries or of the `others` is traced, let every target be combined with it."""
    traced = next(filter(is_traced, (*others, *sample.values)), None)
    if traced is None:
        return sample
    moving = {*sample.kinds, *sample.flag_names()}
    return sample.with_values(
        joining(x, traced) if name in moving else x for name, x in sample.targets.items()
    )


def moved_by(
    sample: Sample, size: tuple[int, int], geometry: Geometry, *, skip: Sequence[str] = ()
) -> Targets:
    """The entries of a checked sample after `geometry`. Its images, and the names in `skip`, are left out."""
    left_out = {*sample.image_names(), *skip}
    moving = MovingTargets(
        sample.with_targets({n: x for n, x in sample.targets.items() if n not in left_out})
    )
    moving.start(size)
    moving.follow(geometry)
    return moving.result()


def _doubt_nested(name: str, value: Any) -> None:
    first = value[0] if isinstance(value, list | tuple) and value else value
    if isinstance(first, Mapping) and (inside := [own for own in first if would_move(own)]):
        warnings.warn(
            f"{name}[{inside[0]!r}] does not move with the image, since a dict only rides along. Pass its "
            f"entries by name: op(image=image, **{name})",
            stacklevel=1,
        )


def _covers(value: Any, size: tuple[int, int], batch_axes: int) -> bool:
    """Whether `value` is an image of `size` in any layout, or a stack or a list of such."""
    if isinstance(value, list | tuple):
        return len(value) > 0 and _covers(value[0], size, 0)
    if is_pil(value):
        return (value.height, value.width) == size
    shape = tuple(getattr(value, "shape", ()))[batch_axes:]
    return size in (shape[-2:], shape[-3:-1])
