"""The kinds of named target: an image, and the masks, boxes and points that must stay aligned with it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..._core.arrays import Array, Shape, as_array, beside, namespace
from ..._core.coordinates import (
    boxes_after,
    clip_boxes,
    enclosing_boxes,
    matrix_after,
    points_after,
    rotated_boxes_after,
)
from ..._core.draws import is_number
from ..._core.dtypes import REALS, cast, name_of
from ..._core.enums import Inter
from ..._core.geometry import Displacement, Geometry, Padding, Warp, Window, image_size
from ..._core.target_rules import Boxes, Keypoints, Mask, Masks, TargetRule
from .pil import is_pil
from .plan import Plan

Targets: TypeAlias = dict[str, Any]
Size: TypeAlias = tuple[int, int]

_SLIVER = 0.01  # Pixels by which rounding may push into the image a box that only touches its edge.
_SLACK = 1 + 1e-4  # Rounding must not fail a box that just meets a limit.

# Other libraries' names. Passed through like any unknown name, they would quietly fall out of line.
_MEANT = {
    **dict.fromkeys(["img", "images"], "image"),
    **dict.fromkeys(["seg", "segmentation"], "mask"),
    **dict.fromkeys(["box", "bbox", "bboxes", "bounding_boxes"], "boxes"),
    **dict.fromkeys(["keypoint", "points", "landmarks"], "keypoints"),
}


class Kind(NamedTuple):
    """How one kind of target is treated.

    Attributes:
        check: From `(name, value, batch_axes)`, the value in the form that the others take.
        move: The value after a geometry. An image has none, since it takes all of the steps.
        clip: For an image of some size, the value inside it, and a flag for each row that is still there.
        has_area: The flags of a value that comes without any.
        plan: Pixels are moved by a plan, which this opens from `(name, value, size, batch_axes)`.
        result: The value, from that plan.
        family: The name of the plain kind, which those with rules share.
        pairs: Indices along the last axis of its flags, which trade places under a mirroring.
        interpolation: A mask's own filter.
    """

    check: Callable[[str, Any, int], Any]
    move: Callable[[Any, Geometry], Any] | None = None
    clip: Callable[[Array, Size], tuple[Array, Array]] | None = None
    has_area: Callable[[Array], Array] | None = None
    plan: Callable[[str, Any, Size, int], Plan] | None = None
    result: Callable[[Any], Any] = lambda value: value
    family: str = ""
    pairs: Sequence[Sequence[int]] = ()
    interpolation: Inter | None = None


Kinds: TypeAlias = Mapping[str, Kind]


def as_coordinates(name: str, value: Any, columns: int, batch_axes: int = 0) -> Array:
    """`value` as float32 or float64, with `columns` along its last axis. An empty list has no rows."""
    array = as_array(value)
    dtype = name_of(array.dtype)
    if dtype not in REALS - {"bool"}:
        raise TypeError(f"{name} must hold numbers, got dtype {dtype}")
    if tuple(array.shape[batch_axes:]) == (0,):
        array = namespace(array).reshape(array, (*array.shape, columns))
    if array.ndim <= batch_axes or array.shape[-1] != columns:
        raise ValueError(
            f"{name} must have {columns} values along the last axis, got shape {tuple(array.shape)}"
        )
    return array if dtype in ("float32", "float64") else cast(array, "float32")


def has_area(boxes: Array) -> Array:
    return (boxes[..., 2] > boxes[..., 0]) & (boxes[..., 3] > boxes[..., 1])


def _check_rows(columns: int) -> Callable[[str, Any, int], Array]:
    def check(name: str, value: Any, batch_axes: int) -> Array:
        rows = as_coordinates(name, value, columns, batch_axes)
        if rows.ndim != 2 + batch_axes:
            wanted = f"({'samples, ' * batch_axes}N, {columns})"
            raise ValueError(f"{name} must have shape {wanted}, got {tuple(rows.shape)}")
        return rows

    return check


def _check_matrix(name: str, value: Any, batch_axes: int) -> Array:
    matrix = as_coordinates(name, value, 3, batch_axes)
    if tuple(matrix.shape[batch_axes:]) != (3, 3):
        raise ValueError(
            f"{name} must have shape ({'samples, ' * batch_axes}3, 3), got {tuple(matrix.shape)}"
        )
    return matrix


def _check_mask(name: str, value: Any, batch_axes: int) -> Any:
    return as_array(value) if type(value) is list else value


def _plan_mask(name: str, mask: Any, size: Size, batch_axes: int) -> Plan:
    shape = (mask.height, mask.width) if is_pil(mask) else tuple(as_array(mask).shape[batch_axes:])
    if shape[:2] != size or len(shape) > 3:
        raise ValueError(f"{name} must have shape {size} to match the image, got {shape}")
    return Plan(mask, batch_axes)


def as_masks(name: str, value: Any, size: Size, batch_axes: int) -> Array:
    masks = as_array(value)
    if name_of(masks.dtype) not in REALS:
        raise TypeError(f"{name} must hold real numbers or flags, got dtype {name_of(masks.dtype)}")
    if tuple(masks.shape[batch_axes:]) == (0,):
        masks = namespace(masks).reshape(masks, (*masks.shape, *size))
    if (shape := tuple(masks.shape[batch_axes:]))[1:] != size:
        raise ValueError(f"{name} must have shape (N, {size[0]}, {size[1]}) to match the image, got {shape}")
    return masks


def _plan_masks(name: str, value: Any, size: Size, batch_axes: int) -> Plan:
    return Plan(as_masks(name, value, size, batch_axes)[..., None], batch_axes)


def for_mask(geometry: Geometry, dtype: str, interpolation: Inter | None) -> Any:
    """The same move for a mask, with its own filter if it has one."""
    moved: Any = geometry.for_labels(dtype)
    if interpolation is not None and not isinstance(moved, Padding) and moved.interpolation is not None:
        rounds = isinstance(moved, Warp | Displacement) and interpolation is not Inter.BILINEAR
        moved = moved._replace(interpolation=Inter.NEAREST if rounds else interpolation)
    return moved


def _move_mask(plan: Plan, geometry: Geometry, interpolation: Inter | None = None) -> Plan:
    plan.add(for_mask(geometry, plan.dtype, interpolation))
    return plan


def _move_masks(plan: Plan, geometry: Geometry, interpolation: Inter | None = None) -> Plan:
    """An object's own mask never covers the fill."""
    return _move_mask(
        plan, geometry if isinstance(geometry, Window) else geometry._replace(mask_fill=0), interpolation
    )


def _clip_boxes(boxes: Array, size: Size) -> tuple[Array, Array]:
    inside = clip_boxes(boxes, size)
    return inside, has_area(clip_boxes(inside, size, _SLIVER))


def _clip_boxes_by(rule: Boxes, boxes: Array, size: Size) -> tuple[Array, Array]:
    inside, valid = _clip_boxes(boxes, size)
    width, height = inside[..., 2] - inside[..., 0], inside[..., 3] - inside[..., 1]
    area, whole = width * height * _SLACK, (boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1])
    least_height, least_width = np.broadcast_to(rule.min_size, 2).tolist()
    valid = valid & (area >= rule.min_visibility * whole) & (area >= rule.min_area)
    valid = valid & (height * _SLACK >= least_height) & (width * _SLACK >= least_width)
    if rule.max_aspect:
        most = rule.max_aspect * _SLACK
        valid = valid & (width <= most * height) & (height <= most * width)
    return inside, valid


def check_points(name: str, value: Any, batch_axes: int, least: int = 0) -> Array:
    """Points that may have a visibility. Unless there are none, each object has at least `least`."""
    array = as_array(value)
    points = as_coordinates(name, array, 3 if tuple(array.shape[-1:]) == (3,) else 2, batch_axes)
    count = points.shape[-2] if points.ndim > batch_axes + 1 else 1
    if 0 < count < least:
        raise ValueError(
            f"the pairs of {name} go up to point {least - 1}, but it has shape {tuple(points.shape)}"
        )
    return points


def _move_points(points: Array, geometry: Geometry) -> Array:
    moved = points_after(points[..., :2], geometry)
    return namespace(points).concat([moved, points[..., 2:]], axis=-1) if points.shape[-1] > 2 else moved


def is_visible(points: Array) -> Array:
    return points[..., 2] > 0 if points.shape[-1] > 2 else ~namespace(points).isnan(points[..., 0])


def _flag_points(points: Array, size: Size) -> tuple[Array, Array]:
    xp, x, y = namespace(points), points[..., 0], points[..., 1]
    height, width = (  # Each sample may have its own.
        side if is_number(side) else xp.reshape(beside(side, x, x.dtype), (-1, *[1] * (x.ndim - 1)))
        for side in size
    )
    inside = (xp.minimum(x, y) >= -_SLIVER) & (x <= width + _SLIVER) & (y <= height + _SLIVER)
    if points.shape[-1] == 2:
        return points, inside
    return xp.stack([x, y, xp.where(inside, points[..., 2], 0.0)], axis=-1), inside & is_visible(points)


def _has_sides(boxes: Array) -> Array:
    return (boxes[..., 2] > 0) & (boxes[..., 3] > 0)


def _flag_rotated_boxes(boxes: Array, size: Size) -> tuple[Array, Array]:
    """Cut by an edge, a rotated box would no longer be a box, so it stays whole."""
    return boxes, _clip_boxes(enclosing_boxes(boxes), size)[1]


def _families(kinds: Kinds) -> Kinds:
    return {name: kind._replace(family=name) for name, kind in kinds.items()}


# These names have their kind without being declared.
KINDS: Kinds = _families(
    {
        "image": Kind(lambda name, value, batch_axes: value),
        "mask": Kind(_check_mask, _move_mask, plan=_plan_mask, result=Plan.result),
        "masks": Kind(_check_mask, _move_masks, plan=_plan_masks, result=lambda plan: plan.result()[..., 0]),
        "boxes": Kind(_check_rows(4), boxes_after, _clip_boxes, has_area),
        "keypoints": Kind(
            lambda name, value, batch_axes: as_coordinates(name, value, 2, batch_axes), points_after
        ),
        "matrix": Kind(_check_matrix, matrix_after),
    }
)
DECLARABLE: Kinds = {
    **KINDS,
    "rotated_boxes": Kind(
        _check_rows(5), rotated_boxes_after, _flag_rotated_boxes, _has_sides, family="rotated_boxes"
    ),
    "info": Kind(
        lambda name, value, batch_axes: value, family="info"
    ),  # Of the whole image, and never of a box.
}


@lru_cache(maxsize=1024)  # Equal rules must give the same kind.
def _kind_of(rule: str | TargetRule) -> Kind:
    if isinstance(rule, Boxes):
        return KINDS["boxes"]._replace(clip=partial(_clip_boxes_by, rule))
    if isinstance(rule, Keypoints):
        check = partial(check_points, least=max(map(max, rule.pairs), default=-1) + 1)
        return Kind(check, _move_points, _flag_points, is_visible, family="keypoints", pairs=rule.pairs)
    if isinstance(rule, Mask | Masks):
        family, move = ("mask", _move_mask) if isinstance(rule, Mask) else ("masks", _move_masks)
        own = rule.interpolation
        return KINDS[family]._replace(move=partial(move, interpolation=own), interpolation=own)
    return DECLARABLE[str(rule)]


def declare(targets: Mapping[str, str | TargetRule] | None) -> Kinds:
    """The usual kinds, and those that a user has given to names of their own."""
    if targets is not None and not isinstance(targets, Mapping):
        raise TypeError(f"targets must be a dict from names to kinds, got {targets!r:.80}")
    for name, kind in (targets or {}).items():
        if not isinstance(name, str) or name == "key":
            raise TypeError(f"the name of a target must be a string other than 'key', got {name!r:.80}")
        if not (isinstance(kind, TargetRule) or (isinstance(kind, str) and kind in DECLARABLE)):
            raise ValueError(
                f"the kind of {name!r} must be one of {', '.join(DECLARABLE)}, or a value such as "
                f"arrayprep.targets.Boxes(), got {kind!r:.80}"
            )
    return {**KINDS, **{name: _kind_of(kind) for name, kind in targets.items()}} if targets else KINDS


def merge_kinds(tables: Iterable[Kinds]) -> Kinds:
    """A declaration holds for the whole pipeline, or the steps around it would leave the target behind."""
    declared: dict[str, Kind] = {}
    for table in tables:
        for name, kind in table.items():
            if kind is not KINDS.get(name) and declared.setdefault(name, kind) is not kind:
                raise ValueError(f"the target {name!r} is declared with two different kinds")
    return {**KINDS, **declared} if declared else KINDS


def flags_of(name: str) -> str:
    """The name of the flags that say which of these boxes or points are still in the image."""
    return "valid" if name == "boxes" else f"{name}_valid"


def would_move(name: Any) -> bool:
    """Whether it is our name, or another library's, for something that follows the image."""
    return _MEANT.get(name, name) in ("mask", "masks", "boxes", "keypoints")


def check_names(names: Iterable[str], kinds: Kinds = KINDS) -> None:
    for name in names:
        if name in _MEANT and name not in kinds:
            raise TypeError(
                f"{name!r} is not a target, and would not be transformed; name it {_MEANT[name]!r}"
            )


def check_targets(given: Targets, kinds: Kinds, batch_axes: int) -> Targets:
    """A copy with each target in the form of its kind, and with flags beside any boxes."""
    targets = dict(given)
    for name, value in given.items():
        if (kind := kinds.get(name)) is None:
            continue
        if value is None:
            raise TypeError(f"{name} is None; leave out a target that the sample does not have")
        value = targets[name] = kind.check(name, value, batch_axes)
        if kind.has_area:
            flags = flags_of(name)
            targets[flags] = (
                _check_flags(flags, given[flags], value) if flags in given else kind.has_area(value)
            )
    labels = targets.get("labels")
    if isinstance(labels, list | tuple) and all(isinstance(x, int | float | np.number) for x in labels):
        targets["labels"] = np.asarray(labels, None if labels else int)
    return targets


def _check_flags(name: str, value: Any, boxes: Array) -> Array:
    flags = cast(as_array(value), "bool")
    if tuple(flags.shape) != tuple(boxes.shape[:-1]):
        row = "box" if boxes.shape[-1] > 3 else "point"
        raise ValueError(
            f"{name} must hold one flag for each {row}, {boxes.shape[:-1]}, got shape {flags.shape}"
        )
    return flags


def check_unmoved(image: Any, result: Any, moving: list[str], batch_axes: int) -> None:
    """Refuse a change in the image's size by a step that cannot move the other targets."""
    before, after = _possible_sizes(image, batch_axes), _possible_sizes(result, batch_axes)
    if moving and before and after and before[0] not in after and before[1] != after[0]:
        raise ValueError(
            f"this step changed the size of the image, but cannot move {' or '.join(moving)} with it. "
            "Use a geometric op, or a function that takes **targets and returns them"
        )


def _possible_sizes(image: Any, batch_axes: int) -> list[Shape]:
    """(H, W) with the channels last, and with them first."""
    if is_pil(image):
        return [(image.height, image.width)] * 2
    shape = tuple(getattr(image, "shape", ())[batch_axes:])
    return [image_size(shape), shape[-2:]] if len(shape) >= 2 else []
