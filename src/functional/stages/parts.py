"""One image transform, and how its steps reach the plans of the images that it acts on."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from ..._core.errors import DecodeError, locate
from ..._core.geometry import Geometry, image_size
from ..._core.keys import Key
from ..._core.layout import doubt_channels_first, doubt_layout
from .action import Action
from .lists import ListPlan, UnevenError, same_size
from .moving import MovingTargets
from .plan import TRANSPOSE, Plan
from .steps import ChannelsLast, GreyAsChannel, Image

Check: TypeAlias = Callable[[Image], None]


class Part(NamedTuple):
    """One image transform.

    Attributes:
        action: Gives its steps.
        check: Refuses an image before anything is drawn, so that no error depends on the draw.
        geometric: Whether it may move pixels, and so moves masks, boxes and points.
        keeps_pil: Whether a PIL image comes back as one, as it does from MindSpore's transform.
        one_size: Whether inputs must have the same size for the shared draw to line them up.
        ragged: Whether the result's size depends on the draw.
        any_sizes: Whether it takes a stack whose height and width are vectors, with one for each sample.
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
    any_sizes: bool = False
    planar: bool = False
    channels_first: bool = False
    decode: Callable[[Any], Plan] | None = None
    place: str | None = None
    stream: int | None = None


def add_parts(
    plans: list[Plan], parts: Sequence[Part], key: Key | None, moving: MovingTargets | None = None
) -> list[Plan]:
    """The plans, which share each draw, with the steps of the parts."""
    had_channels: list[bool] = []  # For each plan, while neighbouring parts keep its channels last.
    first, *others = plans
    for done, part in enumerate(parts):
        try:
            own_key = key if key is None or part.stream is None else key.fold_in(part.stream)
            if part.channels_first:
                had_channels = [_to_channels_last(plan, part, bool(had_channels)) for plan in plans]
            if others and (part.one_size or (moving and part.geometric)):
                _check_one_size(plans)
            _add(part, first, own_key, moving if part.geometric else None, True)
            for plan in others:
                _add(part, plan, own_key, None, False)
            if had_channels:
                goes_on = done + 1 < len(parts) and parts[done + 1].channels_first
                for plan, had in zip(plans, had_channels, strict=True):
                    _to_channels_first(plan, had, goes_on)
                had_channels = had_channels if goes_on else []
        except Exception as error:
            # Run by sample, the part either works or says which sample it refuses.
            if isinstance(error, UnevenError) or any(plan.is_uneven for plan in plans):
                raise UnevenError(done + 1) from error
            locate(error, (parts[0] if isinstance(error, DecodeError) else part).place)
            raise
    return plans


def _add(part: Part, plan: Plan, key: Any, moving: MovingTargets | None, recorded: bool) -> None:
    if part.check:
        part.check(plan)
    if part.geometric:
        doubt_layout(plan.shape)
    if moving:
        moving.start(image_size(plan.shape))
    action = part.action
    may_trace = action.is_live or (action.random and not key.is_single)
    if may_trace and (anchor := action.anchor(key)) is not None:
        plan.join_trace(anchor)
        if moving:
            moving.join_trace(anchor)
    if type(plan) is ListPlan and (part.ragged or (part.geometric and plan.is_uneven and not part.any_sizes)):
        steps = plan.windows_of_each(action, key)
    else:
        steps = action(plan, key, plan.batch, recorded)
    for step in steps:
        plan.add(step)
        if moving and isinstance(step, Geometry):
            moving.follow(step)
    if not part.keeps_pil:
        plan.pil = None


def _to_channels_last(plan: Plan, part: Part, follows: bool) -> bool:
    """Whether the image has an axis for them. A file or a PIL image has no layout to undo."""
    if plan.is_turned:
        plan.add(ChannelsLast())
    elif len(plan.shape) > 2 and not (follows or plan.pil or part.decode):
        doubt_channels_first(plan.shape)
        plan.add(ChannelsLast())
    return len(plan.shape) > 2


def _to_channels_first(plan: Plan, had_channels: bool, goes_on: bool) -> None:
    if not plan.pil and had_channels and len(plan.shape) == 2:
        plan.add(GreyAsChannel())
    if not (goes_on or plan.pil or plan.is_turned) and len(plan.shape) > 2:
        plan.add(TRANSPOSE)


def _check_one_size(plans: list[Plan]) -> None:
    sizes = [image_size(plan.shape) for plan in plans]
    if not all(same_size(size, sizes[0]) for size in sizes[1:]):
        raise ValueError(f"inputs that share a random draw must have the same size, got {sizes}")
