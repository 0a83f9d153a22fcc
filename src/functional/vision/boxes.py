"""Convert boxes, and drop the boxes and points that are lost."""

import operator
import warnings
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..._core import checks
from ..._core.arrays import Array, as_array, beside, is_traced, namespace, take, to_host
from ..._core.checks import Size
from ..._core.dtypes import cast
from ..._core.keys import KeyLike
from ..stages import Sample, Stage, transform
from ..stages.action import OP_NAME
from ..stages.base import one_by_one, quietly
from ..stages.targets import Targets, as_coordinates, check_points, flags_of, is_visible

__all__ = ["convert_boxes", "drop_invalid_boxes", "drop_invalid_keypoints"]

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


@transform
def drop_invalid_boxes(
    targets: Targets | Array,
    min_size: float = 0.0,
    keep: Sequence[str] = (),
    *,
    min_area: float = 0.0,
    inclusive: bool = False,
    required: bool = True,
    key: KeyLike = None,
) -> Any:
    """Drop the boxes that are not `valid` or are too small, and their rows of every other per-box entry.

    `masks`, `keypoints` of shape (N, K, 2), and every list, tuple or array under a name of your own, such
    as `labels`, count as per-box. The result's shape depends on the values, so it cannot run under `jit`.

    Args:
        targets: Named targets, or `"xyxy"` boxes alone.
        min_size: A box must be wider and taller than this.
        keep: The names of those that describe the whole image, and stay as they are.
        min_area: A box must cover at least this many pixels.
        inclusive: Whether a side of just `min_size` is enough.
        required: If False, a sample without named boxes passes through.

    >>> out = ops.Crop((0, 5), 5)(image=np.zeros((5, 10)), boxes=[[0, 0, 4, 4], [6, 1, 9, 3]], labels=[7, 8])
    >>> kept = F.drop_invalid_boxes(out)
    >>> kept["boxes"].tolist(), kept["labels"].tolist()
    ([[1.0, 1.0, 4.0, 3.0]], [8])
    """
    smallest, least_area = (
        checks.number("min_size", min_size, low=0),
        checks.number("min_area", min_area, low=0),
    )
    exceeds = operator.ge if checks.flag("inclusive", inclusive) else operator.gt

    def is_large(sides: Array) -> Array:
        return namespace(sides).all(exceeds(sides, smallest), axis=-1) & (
            sides[:, 0] * sides[:, 1] >= least_area
        )

    return _DropBoxes(is_large, checks.any_number("keep", keep, checks.text), required)(targets, key=key)


@transform
def drop_invalid_keypoints(
    targets: Targets | Array, along: Sequence[str] = (), *, required: bool = True
) -> Any:
    """Drop the rows of `keypoints`, of shape (K, 2) or (K, 3), that are not valid. It cannot run under `jit`.

    Args:
        targets: Named targets in which the points are declared as `targets.Keypoints`, or points alone,
            whose third column is their visibility.
        along: The names of other entries with a row for each point.
        required: If False, a sample without named keypoints passes through.

    >>> F.drop_invalid_keypoints([[1, 2, 0], [3, 4, 2]]).tolist()
    [[3.0, 4.0, 2.0]]
    """
    return _DropPoints(checks.any_number("along", along, checks.text), required)(targets)


class _Dropping(Stage):
    """Takes named targets, a dict of them, or the one that it is about."""

    families: tuple[str, ...]

    def __init__(self, required: bool) -> None:
        self._op, self._required = OP_NAME.get(), checks.flag("required", required)

    @abstractmethod
    def _drop(self, sample: Sample) -> Targets: ...

    @quietly
    def run(self, sample: Sample, key: None) -> Sample:
        given, main = sample.values[0], self.families[0]
        if not sample.names and isinstance(given, dict):
            return Sample((self.run(Sample(()).with_targets(given), key).targets,))
        if not (self._required or sample.names_of(*self.families)):
            return sample
        if sample.batch_axes:
            return one_by_one(self, sample, key)
        if not sample.names and len(sample.values) == 1:
            return Sample((self._drop(Sample((given,), 0, (main,)))[main],))
        if not sample.names:
            raise TypeError(f"{self._op} takes named targets, such as {main}=... and labels=...")
        if not sample.names_of(*self.families):
            raise TypeError(
                f"{self._op} needs the target {main!r}, got only {', '.join(map(repr, sample.names))}"
            )
        return sample.with_targets(self._drop(sample))


class _DropPoints(_Dropping):
    families = ("keypoints",)

    def __init__(self, along: Sequence[str], required: bool) -> None:
        super().__init__(required)
        self._along = along

    def _drop(self, sample: Sample) -> Targets:
        targets, name = sample.targets, min(sample.names_of("keypoints"), key="keypoints".__ne__)
        points, flags = check_points(name, targets[name], 0), flags_of(name)
        if points.ndim != 2:
            raise ValueError(
                f"{self._op} needs {name} with one row for each point, got shape {tuple(points.shape)}"
            )
        if flags not in targets and points.shape[1] == 2 and not sample.kinds[name].clip:
            raise TypeError(
                f"nothing says which {name} are valid; declare them: "
                f"Compose(steps, targets={{{name!r}: arrayprep.targets.Keypoints()}})"
            )
        rows = rows_where(is_visible(points) & cast(beside(targets.get(flags, True), points), "bool"))
        targets[name] = points
        for own in {name, flags, *self._along} & targets.keys():
            targets[own] = _rows_of(own, targets[own], rows, points.shape[0], "points")
        return targets


class _DropBoxes(_Dropping):
    """Other targets follow `boxes`, or else the first name that is declared as boxes."""

    families = ("boxes", "rotated_boxes")

    def __init__(self, is_large: Callable[[Array], Array], whole: Sequence[str], required: bool) -> None:
        super().__init__(required)
        self._is_large, self._whole = is_large, whole

    def _drop(self, sample: Sample) -> Targets:
        targets, names = sample.checked().targets, sorted(sample.names_of(*self.families), key="boxes".__ne__)
        owners = {name: names[0] for name in targets if self._is_per_box(sample, name, targets[name])}
        for name in set(sample.names_of("keypoints")) - owners.keys():
            owners.pop(flags_of(name), None)
        owners |= {own: name for name in names[1:] for own in (name, flags_of(name))}
        rows = {name: self._rows_kept(targets[name], targets[flags_of(name)]) for name in names}
        return targets | {
            name: _rows_of(name, targets[name], rows[owner], targets[owner].shape[0])
            for name, owner in owners.items()
        }

    def _rows_kept(self, boxes: Array, valid: Array) -> Array:
        sides = boxes[:, 2:] - boxes[:, :2] if boxes.shape[1] == 4 else boxes[:, 2:4]
        large = self._is_large(sides)
        return rows_where(large & beside(valid, large))

    def _is_per_box(self, sample: Sample, name: str, value: Any) -> bool:
        if name in self._whole or name in sample.names_of("image", "mask", "matrix", "info"):
            return False
        if (
            name not in sample.kinds
            and name.endswith(("size", "shape"))
            and checks.is_sequence(value)
            and len(value) in (2, 3)
        ):
            warnings.warn(
                f"{self._op} takes {name} to have a row for each box. If it describes the whole image, pass "
                f"keep=[{name!r}], or declare it: Compose(steps, targets={{{name!r}: 'info'}})",
                stacklevel=1,
            )
        rank = 1 if _is_listing(value) else value.ndim if namespace(value) else 0
        return rank >= (3 if name in sample.names_of("keypoints") else 1)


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


def _rows_of(name: str, value: Any, rows: Array, count: int, what: str = "boxes") -> Any:
    length = len(value) if _is_listing(value) else value.shape[0]
    if length != count:
        hint = f". If it describes the whole image, pass keep=[{name!r}]" if what == "boxes" else ""
        raise ValueError(f"{name} has {length} rows, but there are {count} {what}{hint}")
    return [value[i] for i in rows] if _is_listing(value) else take(as_array(value), rows, 0)
