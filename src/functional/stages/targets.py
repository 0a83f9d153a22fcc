"""Named targets: an image, and the masks, boxes and points that must stay aligned with it."""

from typing import Any, TypeAlias

import numpy as np

from ..._core.arrays import Array, Shape, as_array, namespace
from ..._core.dtypes import REALS, cast, name_of
from ..._core.geometry import image_size
from .pil import is_pil
from .samples import Column, as_columns, collate, sample_at, sample_count

Targets: TypeAlias = dict[str, Any]

FOLLOWERS = ("mask", "masks", "boxes", "keypoints", "matrix")

# Other libraries' names. Passed through like any unknown name, they would quietly fall out of line.
_MEANT = {
    **dict.fromkeys(["img", "images"], "image"),
    **dict.fromkeys(["seg", "segmentation"], "mask"),
    **dict.fromkeys(["box", "bbox", "bboxes", "bounding_boxes"], "boxes"),
    **dict.fromkeys(["keypoint", "points", "landmarks"], "keypoints"),
}


def check_names(targets: Targets) -> None:
    for name in targets.keys() & _MEANT.keys():
        raise TypeError(f"{name!r} is not a target, and would not be transformed; name it {_MEANT[name]!r}")


def image_of(targets: Targets) -> Any:
    if "image" not in targets:
        raise TypeError(f"this transform needs the target 'image', got only {', '.join(map(repr, targets))}")
    return targets["image"]


def accept(targets: Targets, batch_axes: int) -> Targets:
    """A copy whose coordinates are float arrays of a checked shape, with `valid` beside any boxes."""
    targets = dict(targets)
    for name in ("image", *FOLLOWERS):
        if targets.get(name, ()) is None:
            raise TypeError(f"{name} is None; leave out a target that the sample does not have")
    samples = "(samples, " if batch_axes else "("
    if "boxes" in targets:
        boxes = targets["boxes"] = as_coordinates("boxes", targets["boxes"], 4, batch_axes)
        if boxes.ndim != 2 + batch_axes:
            raise ValueError(f"boxes must have shape {samples}N, 4), got {tuple(boxes.shape)}")
        targets["valid"] = _as_valid(targets["valid"], boxes) if "valid" in targets else has_area(boxes)
    if "keypoints" in targets:
        targets["keypoints"] = as_coordinates("keypoints", targets["keypoints"], 2, batch_axes)
    if "matrix" in targets:
        matrix = targets["matrix"] = as_coordinates("matrix", targets["matrix"], 3, batch_axes)
        if tuple(matrix.shape[batch_axes:]) != (3, 3):
            raise ValueError(f"matrix must have shape {samples}3, 3), got {tuple(matrix.shape)}")
    targets |= {
        name: as_array(targets[name]) for name in ("mask", "masks") if type(targets.get(name)) is list
    }
    labels = targets.get("labels")
    if isinstance(labels, list | tuple) and all(isinstance(x, int | float | np.number) for x in labels):
        targets["labels"] = np.asarray(labels, None if labels else int)
    return targets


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


def _as_valid(value: Any, boxes: Array) -> Array:
    valid = cast(as_array(value), "bool")
    if tuple(valid.shape) != tuple(boxes.shape[:-1]):
        raise ValueError(
            f"valid must hold one flag for each box, {boxes.shape[:-1]}, got shape {valid.shape}"
        )
    return valid


def as_batch(targets: Targets) -> Targets:
    """What a user passed to `batch`, as checked columns. One `matrix` serves every sample."""
    shared = "matrix" in targets and getattr(targets["matrix"], "shape", None) == (3, 3)
    names = [name for name in targets if not (shared and name == "matrix")]
    columns = dict(zip(names, as_columns([targets[name] for name in names]), strict=True))
    if shared:
        matrix = targets["matrix"]
        columns["matrix"] = namespace(matrix).broadcast_to(matrix, (batch_size(columns), 3, 3))
    return {name: columns[name] for name in targets}


def batch_size(columns: Targets) -> int:
    return sample_count(next(iter(columns.values())))


def is_ragged(columns: Targets) -> bool:
    """Whether the samples must be transformed one by one."""
    return any(_holds_objects(columns[name]) for name in ("image", "valid", *FOLLOWERS) if name in columns)


def _holds_objects(column: Column) -> bool:
    return isinstance(column, list) or (isinstance(column, np.ndarray) and column.dtype == object)


def targets_at(columns: Targets, index: int) -> Targets:
    return {name: sample_at(column, index) for name, column in columns.items()}


def collate_targets(samples: list[Targets]) -> Targets:
    if len({frozenset(sample) for sample in samples}) > 1:
        raise ValueError("in a batch, every sample must come out with the same targets")
    return {name: collate([sample[name] for sample in samples]) for name in samples[0]}


def check_unmoved(targets: Targets, result: Any, batch_axes: int) -> None:
    """Refuse a change in the image's size by a step that cannot move the other targets."""
    followers = [name for name in FOLLOWERS if name in targets]
    before, after = _possible_sizes(targets["image"], batch_axes), _possible_sizes(result, batch_axes)
    if followers and before and after and before[0] not in after and before[1] != after[0]:
        raise ValueError(
            f"this step changed the size of the image, but cannot move {' or '.join(followers)} with it. "
            "Use a geometric op, or a function that takes **targets and returns them"
        )


def _possible_sizes(image: Any, batch_axes: int) -> list[Shape]:
    """(H, W) with the channels last, and with them first."""
    if is_pil(image):
        return [(image.height, image.width)] * 2
    shape = tuple(getattr(image, "shape", ())[batch_axes:])
    return [image_size(shape), shape[-2:]] if len(shape) >= 2 else []
