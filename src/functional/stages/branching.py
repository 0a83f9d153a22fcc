"""A choice among image transforms as steps for a whole stack, where skipped samples get neutral parameters.

On a GPU that is cheaper than gathering each branch's samples, and joining and reordering the results.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core import draws
from ..._core.arrays import Array, Shape, contiguous, is_readable, namespace
from ..._core.dtypes import FLOATS, name_of
from ..._core.geometry import Warp, Window, image_size
from ..._core.homography import Homography
from ..primitives.color import by_sample
from ..primitives.control import compiles_each_shape
from ..primitives.lookup import LEVELS
from .action import Action
from .base import Stage
from .images import ImageStage
from .lists import images_of, is_on_a_device
from .parts import Part, add_parts
from .plan import TRANSPOSE, Plan
from .sample import Sample
from .steps import Adjustment, ByteTable, ChannelsLast, GreyAsChannel, Replace, Step

_SAME_BYTES = np.arange(LEVELS, dtype=np.uint8)


class WholeBatch:
    """A container as one image stage, for the batches that suit that."""

    def __init__(self, container: Stage) -> None:
        parts = container.as_parts() or ()
        nested = [part.action for part in parts if isinstance(part.action, _Nested)]
        self._stage = ImageStage(*parts) if any(action.chooses for action in nested) else None
        self._hides_moves = any(action.moves for action in nested)
        self._unsuited: set[str] = set()

    def run(self, batch: Sample, keys: Any) -> Sample | None:
        """None if the samples must be dealt to their branches after all."""
        if (
            not (self._stage and is_on_a_device(batch))
            or keys.is_traced
            or len(images := images_of(batch)) > 1
        ):
            return None
        first = images[0][0] if isinstance(images[0], list) else images[0]
        dtype = name_of(first.dtype)
        if is_readable(first) or compiles_each_shape(first) or dtype in self._unsuited or not batch.size:
            return None
        if self._hides_moves and batch.moving_names():
            return None
        try:
            return self._stage.run(batch, keys)
        except _UnsuitedError:
            self._unsuited.add(dtype)
            return None


def one_part(parts: Sequence[Part]) -> Part:
    """A part that adds all of `parts`, which then get its key."""
    return _as_part(_Nested([parts], None))


def choosing_part(pick: Action, branches: Sequence[Sequence[Part]]) -> Part:
    """A part that adds, for each sample, the parts of the branch whose index `pick` gives."""
    return _as_part(_Nested(branches, pick))


def _as_part(action: "_Nested") -> Part:
    return Part(action, planar=action.opens_planar)


class _UnsuitedError(Exception):
    """A branch changes the shape or the dtype, or too many would each take a pass over every sample."""


class _Nested(Action):
    def __init__(self, branches: Sequence[Sequence[Part]], pick: Action | None) -> None:
        super().__init__(lambda image, key: [], None, {})
        self._branches, self._pick = branches, pick
        parts = [part for branch in branches for part in branch]
        inner = [part.action for part in parts if isinstance(part.action, _Nested)]
        self.chooses: bool = pick is not None or any(action.chooses for action in inner)
        self.moves: bool = any(part.geometric for part in parts) or any(action.moves for action in inner)
        self.opens_planar = any(part.channels_first or part.planar for part in parts[:1])

    def __call__(self, plan: Plan, key: Any, batch: Shape = (), recorded: bool = True) -> list[Step]:
        index = draws.to_int(self._pick(None, key, batch, recorded=False)) if self._pick else 0
        if draws.is_number(index):
            add_parts([plan], self._branches[index], key)
            return []
        pixels, is_turned = plan.unturned_pixels()
        steps: list[Step] = []
        tables: list[Step] = []  # Those of all the branches that only look up, as one.
        selections = 0
        for number in np.unique(index).tolist():
            if not self._branches[number]:
                continue
            branch = _Branch(pixels, is_turned, len(plan.shape), index == number)
            add_parts([branch], self._branches[number], key)
            if (branch.shape, branch.dtype) != (plan.shape, plan.dtype):
                raise _UnsuitedError
            if (held := branch.held_steps()) is None:
                if (selections := selections + 1) > 1:
                    raise _UnsuitedError
                steps[:0] = branch.selected(pixels, is_turned)
            elif [type(step) for step in held if not _is_layout(step)] == [ByteTable]:
                earlier = next((step.table for step in tables if type(step) is ByteTable), _SAME_BYTES)
                tables = [_table_where(branch.where, s, earlier) if type(s) is ByteTable else s for s in held]
            else:
                steps += [_only_where(branch.where, step) for step in held]
        return steps + tables


class _Branch(Plan):
    """The stack as if every sample took one branch. It holds back the steps that have a neutral form."""

    is_tentative = True

    def __init__(self, pixels: Array, is_turned: bool, rank: int, where: Array) -> None:
        self._start, self.where = (pixels, is_turned, rank), where
        self._restart()
        self._held: list[Step] | None = []

    def add(self, step: Step) -> None:
        if self._held is None or not (_is_layout(step) or self._can_skip(step)):
            self._release()
            super().add(step)
            return
        self._held.append(step)
        if _is_layout(step):
            super().add(step)

    def pixels(self) -> Array:
        if not all(map(_is_layout, self._held or ())):
            self._release()
        return super().pixels()

    def held_steps(self) -> list[Step] | None:
        """All of its steps, if all were held and they leave the channels where they were."""
        held = self._held or []
        turns = sum((type(step) is ChannelsLast) - (step is TRANSPOSE) for step in held)
        if turns:
            raise _UnsuitedError
        return self._held

    def selected(self, pixels: Array, is_turned: bool) -> list[Step]:
        """The steps that keep its result for its own samples, and `pixels` for the others."""
        if is_turned:
            self.add(ChannelsLast())
        chosen = by_sample(self.where, pixels)
        step = Replace(contiguous(namespace(pixels).where(chosen, self.pixels(), pixels)))
        return [ChannelsLast(), step, TRANSPOSE] if is_turned else [step]

    def _can_skip(self, step: Step) -> bool:
        if type(step) is Window:
            return bool(step.size == step.resized == image_size(self.shape))
        if type(step) is Warp:
            return step.size == image_size(self.shape)
        # On floats a neutral factor would still round, and spread a NaN.
        return type(step) is ByteTable or (type(step) is Adjustment and self.dtype not in FLOATS)

    def _release(self) -> None:
        held, self._held = self._held, None
        if held and not all(map(_is_layout, held)):
            self._restart()
            for step in held:
                super().add(step)

    def _restart(self) -> None:
        pixels, is_turned, rank = self._start
        self._finish = Plan._finish
        super().__init__(pixels[..., 0] if rank == 2 else pixels, 1)
        if is_turned:
            super().add(TRANSPOSE)


def _is_layout(step: Step) -> bool:
    return type(step) in (ChannelsLast, GreyAsChannel) or step is TRANSPOSE


def _only_where(where: Array, step: Step) -> Step:
    """`step` for the samples `where` it holds, and no change for the others."""
    if type(step) is Window:
        whole = Window.crop(0, 0, step.size).numbers
        return Window.from_numbers(_either(where, step.numbers, whole), step.interpolation)
    if type(step) is Warp:
        return step._replace(backward=Homography(*_either(where, step.backward, Homography())))
    if type(step) is Adjustment:
        return step._replace(where=where if step.where is None else where & step.where)
    return _table_where(where, step, _SAME_BYTES) if type(step) is ByteTable else step


def _either(where: Array, own: Sequence[Any], neutral: Sequence[Any]) -> list[Any]:
    pairs = zip(own, neutral, strict=True)
    return [b if draws.is_number(a) and a == b else draws.where(where, a, b) for a, b in pairs]


def _table_where(where: Array, step: ByteTable, otherwise: Array) -> ByteTable:
    return ByteTable(draws.where(where[:, None, None], step.table, otherwise))
