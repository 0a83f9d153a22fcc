"""Convert, filter and map back boxes and points."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core import checks
from ..._core.arrays import Array, as_array, beside, is_traced, namespace, take, to_host
from ..._core.checks import Size
from ..._core.coordinates import move_boxes, move_points
from ..._core.homography import Homography
from ..._core.keys import KeyLike
from ..stages import Sample, Stage, transform
from ..stages.base import one_by_one, quietly
from ..stages.targets import KINDS, Targets, as_coordinates, flags_of

__all__ = ["boxes_to_original", "convert_boxes", "drop_invalid_boxes", "points_to_original"]

_FORMATS = ("xyxy", "xywh", "cxcywh", "yolo")


def convert_boxes(boxes: Array, source: str, target: str, *, image_size: Size | None = None) -> Array:
    """Convert boxes of shape (..., 4) from one format to another, as floats.

    | Format | Holds |
    |---|---|
    | `"xyxy"` | Left, top, right, bottom: what the target `boxes` takes |
    | `"xywh"` | Left, top, width, height: COCO's, and that of the `*WithBBox` ops |
    | `"cxcywh"` | The centre's x and y, width, height |
    | `"yolo"` | Like `"cxcywh"`, in shares of the image's width and height |

    Args:
        image_size: (height, width), which `"yolo"` needs.

    >>> F.convert_boxes([[10, 20, 30, 40]], "xywh", "xyxy")
    array([[10., 20., 40., 60.]], dtype=float32)
    """
    source, target = _format("source", source), _format("target", target)
    boxes = as_coordinates("boxes", boxes, 4)
    xp = namespace(boxes)
    if "yolo" in (source, target):
        sides = beside(checks.size("image_size", image_size)[::-1] * 2, boxes, boxes.dtype)
    if source == "yolo":
        boxes = boxes * sides
    first, second = boxes[..., :2], boxes[..., 2:]
    extent = second - first if source == "xyxy" else second
    corner = first if source in ("xyxy", "xywh") else first - extent / 2
    if target == "xyxy":
        return xp.concat([corner, second if source == "xyxy" else corner + extent], axis=-1)
    converted = xp.concat([corner if target == "xywh" else corner + extent / 2, extent], axis=-1)
    return converted / sides if target == "yolo" else converted


def _format(name: str, value: Any) -> str:
    if checks.text(name, value).lower() not in _FORMATS:
        raise ValueError(f"{name} must be one of {', '.join(_FORMATS)}, got {value!r}")
    return str(value).lower()


def points_to_original(points: Array, matrix: Array) -> Array:
    """Map points of shape (..., 2) in a transformed image back to the image that went in.

    Args:
        matrix: What came out for the target `matrix=np.eye(3)`: (3, 3), or (N, 3, 3) for a batch of points.

    >>> out = ops.Resize((50, 100))(image=np.zeros((100, 400)), matrix=np.eye(3))
    >>> F.points_to_original([[10.0, 10.0]], out["matrix"])
    array([[40., 20.]])
    """
    points = as_coordinates("points", points, 2)
    return move_points(points, _inverse(matrix, points))


def boxes_to_original(boxes: Array, matrix: Array) -> Array:
    """As `points_to_original`, for `"xyxy"` boxes. After a rotation they enclose their four mapped corners.

    >>> out = ops.Pad(5)(image=np.zeros((20, 20)), matrix=np.eye(3))
    >>> F.boxes_to_original([[5.0, 6.0, 15.0, 16.0]], out["matrix"])
    array([[ 0.,  1., 10., 11.]])
    """
    boxes = as_coordinates("boxes", boxes, 4)
    return move_boxes(boxes, _inverse(matrix, boxes))


def _inverse(matrix: Array, coordinates: Array) -> Array:
    matrix = as_coordinates("matrix", matrix, 3)
    xp, batch = namespace(matrix), tuple(coordinates.shape[:-1][:1])
    if tuple(matrix.shape) not in ((3, 3), (*batch, 3, 3)):
        raise ValueError(f"matrix must have shape (3, 3) or {(*batch, 3, 3)}, got {tuple(matrix.shape)}")
    entries = Homography(*(matrix[..., k // 3, k % 3] for k in range(9))).inverse()
    return xp.reshape(xp.stack(list(entries), axis=-1), matrix.shape)


@transform
def drop_invalid_boxes(
    targets: Targets | Array, min_size: float = 0.0, keep: Sequence[str] = (), *, key: KeyLike = None
) -> Any:
    """Drop the boxes that are not `valid` or are too small, and their rows of every other per-box entry.

    `masks`, `keypoints` of shape (N, K, 2), and every list, tuple or array under a name of your own, such
    as `labels`, count as per-box. The result's shape depends on the values, so it cannot run under `jit`.

    Args:
        targets: Named targets, or `"xyxy"` boxes alone.
        min_size: A box must be wider and taller than this.
        keep: The names of those that describe the whole image, and stay as they are.

    >>> out = ops.Crop((0, 5), 5)(image=np.zeros((5, 10)), boxes=[[0, 0, 4, 4], [6, 1, 9, 3]], labels=[7, 8])
    >>> kept = F.drop_invalid_boxes(out)
    >>> kept["boxes"].tolist(), kept["labels"].tolist()
    ([[1.0, 1.0, 4.0, 3.0]], [8])
    """
    nothing = checks.is_sequence(keep) and len(keep) == 0
    names = () if nothing else checks.sequence("keep", keep, checks.text)
    return _DropInvalid(checks.number("min_size", min_size, low=0), set(names))(targets, key=key)


class _DropInvalid(Stage):
    """Other targets follow `boxes`, or else the first name that is declared as boxes."""

    def __init__(self, min_size: float, whole: set[str]) -> None:
        self._min_size = min_size
        self._whole = whole

    @quietly
    def run(self, sample: Sample, key: None) -> Sample:
        if sample.batch_axes:
            return one_by_one(self, sample, key)
        if sample.names:
            return sample.with_targets(self._drop(sample.checked()))
        if len(sample.values) != 1:
            raise TypeError("DropInvalidBoxes takes named targets, such as boxes=... and labels=...")
        [given] = sample.values
        kept = self._drop(
            Sample((), 0).with_targets(given if isinstance(given, dict) else {"boxes": given}).checked()
        )
        return Sample((kept if isinstance(given, dict) else kept["boxes"],))

    def _drop(self, sample: Sample) -> Targets:
        targets = sample.targets
        names = sorted(
            (name for name in targets if flags_of(name) in sample.flag_names()), key="boxes".__ne__
        )
        if not names:
            raise TypeError(
                f"DropInvalidBoxes needs the target 'boxes', got only {', '.join(map(repr, targets))}"
            )
        owners = {name: names[0] for name in targets if self._is_per_box(sample, name, targets[name])}
        owners |= {own: name for name in names[1:] for own in (name, flags_of(name))}
        rows = {name: self._rows_kept(targets[name], targets[flags_of(name)]) for name in names}
        return targets | {
            name: _rows_of(name, targets[name], rows[owner], targets[owner].shape[0])
            for name, owner in owners.items()
        }

    def _rows_kept(self, boxes: Array, valid: Array) -> Array:
        sides = boxes[:, 2:] - boxes[:, :2] if boxes.shape[1] == 4 else boxes[:, 2:4]
        large = namespace(boxes).all(sides > self._min_size, axis=-1)
        return rows_where(large & beside(valid, large))

    def _is_per_box(self, sample: Sample, name: str, value: Any) -> bool:
        kind = sample.kinds.get(name)
        if name in self._whole or kind in (KINDS["image"], KINDS["mask"], KINDS["matrix"]):
            return False
        rank = 1 if _is_listing(value) else value.ndim if namespace(value) else 0
        return rank >= (3 if kind is KINDS["keypoints"] else 1)


def rows_where(flags: Array) -> Array:
    """The positions of the true flags, on the host."""
    if is_traced(flags):
        raise TypeError(
            "dropping boxes changes a shape, which jit forbids. Under jit, pass named targets and use the "
            "flags in `valid`"
        )
    return np.flatnonzero(to_host(flags))


def _is_listing(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray | memoryview)


def _rows_of(name: str, value: Any, rows: Array, count: int) -> Any:
    length = len(value) if _is_listing(value) else value.shape[0]
    if length != count:
        raise ValueError(
            f"{name} has {length} rows, but there are {count} boxes. If it describes the whole image, pass "
            f"keep=[{name!r}]"
        )
    return [value[i] for i in rows] if _is_listing(value) else take(as_array(value), rows, 0)
