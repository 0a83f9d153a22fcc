"""Move the targets of a list of samples on a device all at once, however many boxes or masks each has."""

from typing import Any

import numpy as np

from ..._core.arrays import Array, as_array, namespace
from ..._core.geometry import Displacement, image_size
from .columns import are_alike, collate, holds_objects
from .lists import ListPlan, UnevenError, same_size
from .moving import MovingTargets
from .sample import Sample
from .targets import Targets, check_targets, flags_of


class MovingLists(MovingTargets):
    """Each row of a ragged target is a sample of its own, and gets the geometry of the image that owns it."""

    def __init__(self, batch: Sample) -> None:
        super().__init__(batch)
        self._counts: dict[str, list[int]] = {}
        try:
            self._targets = {name: self._opened(name, column) for name, column in batch.targets.items()}
            self._targets = check_targets(self._targets, batch.kinds, 1)
        except (TypeError, ValueError) as error:
            raise UnevenError from error
        self._owners = {name: np.repeat(np.arange(batch.size), n) for name, n in self._counts.items()}

    def result(self) -> Targets:
        targets = self._targets | {
            n: plan.result() for n, plan in self._targets.items() if isinstance(plan, ListPlan)
        }
        if not self._started:
            targets |= {name: self._sample.targets[name] for name in self._sample.names_of("mask", "masks")}
        for name, counts in self._counts.items():
            is_rows = self._kinds[name].plan is None
            if not (is_rows or self._started):
                continue
            for own in {name, flags_of(name)} & targets.keys() if self._kinds[name].clip else [name]:
                targets[own] = _split(targets[own][:, 0, ...] if is_rows else targets[own], counts)
        return targets

    def _opened(self, name: str, column: Any) -> Any:
        kind = self._sample.kinds.get(name)
        owner = next((n for n, k in self._kinds.items() if k.clip and flags_of(n) == name), None)
        family = kind and kind.family
        if kind and family in ("masks", "boxes", "rotated_boxes", "keypoints"):
            entries = self._entries(column)
            if any(x.ndim < 2 + bool(kind.pairs) for x in entries if x.shape[0]):
                raise UnevenError
            self._counts[name] = [x.shape[0] for x in entries]
            if kind.plan:
                return tuple(x[i, ...] for x in entries for i in range(x.shape[0]))
            return _joined(entries)
        if owner:
            entries = self._entries(column)
            if [x.shape[0] for x in entries] != [
                x.shape[0] for x in self._entries(self._sample.targets[owner])
            ]:
                raise UnevenError
            return _joined(entries)
        if family in ("image", "mask") or not isinstance(column, list):
            return tuple(column) if family == "mask" and isinstance(column, list) else column
        if name == "labels":
            column = [check_targets({name: labels}, {}, 0)[name] for labels in column]
        return collate(column)

    def _entries(self, column: Any) -> list[Array]:
        entries = column if holds_objects(column) else [column[i, ...] for i in range(column.shape[0])]
        arrays = list(map(as_array, entries))
        if not all(x.ndim for x in arrays):
            raise UnevenError
        return arrays

    def _looks_like_an_image(self, name: str, size: tuple[int, int]) -> bool:
        first = tuple(int(np.ravel(side)[0]) for side in size)
        return super()._looks_like_an_image(name, (first[0], first[1]))

    def _plan(self, name: str, size: tuple[int, int]) -> Any:
        column = self._targets[name]
        masks = list(column) if isinstance(column, tuple) else self._entries(column)
        if not masks or not is_device_array(masks[0]) or len(set(map(type, masks))) > 1:
            raise UnevenError
        plan = ListPlan(masks)
        deepest = 2 if name in self._counts else 3
        wanted = [np.broadcast_to(side, plan.batch) for side in self._for_rows(name, size)]
        found = [np.broadcast_to(side, plan.batch) for side in image_size(plan.shape)]
        if len(plan.shape) > deepest or not same_size(tuple(found), tuple(wanted)):
            raise UnevenError
        return plan

    def _for_rows(self, name: str, value: Any) -> Any:
        """A geometry or a size, with what it holds for each sample repeated for each of its rows."""
        if name not in self._owners:
            return value
        if isinstance(value, Displacement) or namespace(value) not in (np, None):
            raise UnevenError
        if isinstance(value, tuple):
            return tuple.__new__(type(value), [self._for_rows(name, item) for item in value])
        return value[self._owners[name]] if np.ndim(value) else value


def is_device_array(x: Any) -> bool:
    return namespace(x) not in (np, None)


def _joined(entries: list[Array]) -> Array:
    """All the rows, each as a sample that has one."""
    filled = [x for x in entries if x.shape[0]]
    if not (filled and are_alike(filled, first_axis=1)):
        raise UnevenError
    return namespace(filled[0]).concat(filled, axis=0)[:, None, ...]


def _split(rows: Array, counts: list[int]) -> Any:
    if len(set(counts)) == 1:
        return namespace(rows).reshape(rows, (len(counts), counts[0], *rows.shape[1:]))
    stops = np.cumsum(counts).tolist()
    # Not every library lets an empty slice start at the end.
    return [
        rows[stop - count : stop, ...] if count else rows[:0, ...]
        for stop, count in zip(stops, counts, strict=True)
    ]
