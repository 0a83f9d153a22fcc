"""torchvision's typed tensors, which say what they hold, as our named targets."""

import sys
from collections.abc import Callable
from importlib import import_module
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ..._core.geometry import image_size
from ..._core.varying import leaves, map_leaves
from .columns import collate
from .sample import Sample
from .targets import DECLARABLE, Kind, flags_of

if TYPE_CHECKING:
    from .base import Stage

Run: TypeAlias = Callable[["Stage", Sample, Any], Sample]

_CANVAS = "canvas_size"
# It follows the image, in whatever layout that comes out.
_CANVAS_KIND = Kind(lambda name, value, axes: value, lambda _, geometry: SimpleNamespace(size=geometry.size))


def holds_tv_tensors(sample: Sample) -> bool:
    if (typed := getattr(sys.modules.get("torchvision.tv_tensors"), "TVTensor", None)) is None:
        return False
    firsts = [value[:1] if type(value) is list else value for value in sample.values]
    return any(isinstance(leaf, typed) for leaf in leaves(firsts))


def run_typed(
    run: Run, stage: "Stage", sample: Sample, key: Any, axes: int, run_one: Run | None = None
) -> Sample:
    """`run` on plain tensors, and give each result the type and the place of its input."""
    tv = _tv()
    typed = [leaf for leaf in leaves(sample.values) if isinstance(leaf, tv.TVTensor)]
    if all(map(_is_image, typed)) and not any(type(value) is dict for value in sample.values):
        result = run(stage.for_channels_first, sample.with_values(map_leaves(plain, sample.values)), key)
        given = dict(zip(sample.names or range(len(sample.values)), sample.values, strict=True))
        places = result.names or range(len(result.values))
        return result.with_values(
            _like(y, given.get(at)) for at, y in zip(places, result.values, strict=True)
        )
    if stage.takes_boxes:
        return run(stage, sample.with_values(map_leaves(plain, sample.values)), key)
    if run_one and any(type(value) in (list, tuple, dict) for value in sample.values):
        return _by_sample(run_one, stage, sample, key)
    call = _TypedCall(sample, axes)
    return call.restored(run(stage.for_channels_first if call.is_planar else stage, call.named(), key))


def plain(value: Any) -> Any:
    return value.as_subclass(sys.modules["torch"].Tensor) if isinstance(value, _tv().TVTensor) else value


def as_target(value: Any) -> tuple[str, Any]:
    """The kind of boxes or key points, and their values in our conventions."""
    tv = _tv()
    numbers = plain(value if value.is_floating_point() else value.float())
    if not isinstance(value, tv.BoundingBoxes):
        return "keypoints", numbers + 0.5  # Theirs are the indices of pixels.
    is_rotated = value.shape[-1] != 4
    ours = _converted(numbers, value.format, "CXCYWHR" if is_rotated else "XYXY")
    return "rotated_boxes" if is_rotated else "boxes", ours


def from_target(values: Any, like: Any, size: tuple[int, int]) -> Any:
    """The reverse of `as_target`, for an image of `size`."""
    tv = _tv()
    if not isinstance(like, tv.BoundingBoxes):
        return tv.wrap(values - 0.5, like=like, canvas_size=size)
    theirs = _converted(values, "XYXY" if values.shape[-1] == 4 else "CXCYWHR", like.format)
    return tv.wrap(theirs, like=like, canvas_size=size)


class _TypedCall:
    """As in torchvision, the first plain input is the image only if no input has that type."""

    def __init__(self, sample: Sample, axes: int) -> None:
        self._sample, self._axes = sample, axes
        self._given: dict[str, Any] = {}
        is_named = any(map(_is_image, leaves(sample.values))) or sample.names
        first = next((x for x in sample.values if not isinstance(x, (_tv().TVTensor, dict))), None)
        self._image = None if is_named else first
        entries = zip(sample.names or [None] * len(sample.values), sample.values, strict=True)
        self._places = [self._place(name, value) for name, value in entries]
        typed = [x for x in self._given.values() if isinstance(x, _tv().TVTensor)]
        self._size = tuple(getattr(typed[0], _CANVAS, typed[0].shape[-2:]))
        shape = tuple(getattr(self._given.get("image"), "shape", ()))[axes:]
        ends_with_size = len(shape) > 2 and shape[-2:] == self._size != image_size(shape)
        self.is_planar = ends_with_size or any(map(_is_image, typed))

    def named(self) -> Sample:
        targets, kinds = {}, dict(self._sample.kinds)
        for name, value in self._given.items():
            kind, targets[name] = self._opened(name, value)
            if kind and (name not in kinds or kinds[name].family != kind):  # Declared rules hold.
                kinds[name] = DECLARABLE[kind]
        if "image" not in targets:
            batch = tuple(next(iter(targets.values())).shape[: self._axes])
            targets["image"] = np.zeros((*batch, *self._size, 3), np.uint8)
        if any(hasattr(value, _CANVAS) for value in self._given.values()):
            targets[_CANVAS], kinds[_CANVAS] = SimpleNamespace(size=self._size), _CANVAS_KIND
        return Sample(tuple(targets.values()), 0, tuple(targets), kinds)

    def restored(self, result: Sample) -> Sample:
        targets = result.targets
        canvas = targets.pop(_CANVAS, None)

        def closed(name: str) -> Any:
            given, value = self._given[name], targets.pop(name)
            if type(value) is tuple and type(given) is not tuple:  # One for each view.
                views = zip(value, canvas or [None] * len(value), strict=True)
                return tuple(self._closed(view, given, size) for view, size in views)
            return self._closed(value, given, canvas)

        values = map_leaves(closed, self._places)
        if not self._sample.names:
            return Sample(tuple(values), self._axes)
        # What the call has added stays, but for the flags of boxes that lie in a dict.
        nested = set(leaves([place for place in self._places if type(place) is dict]))
        added = {name: x for name, x in targets.items() if name not in {"image", *map(flags_of, nested)}}
        return result.with_targets(dict(zip(self._sample.names, values, strict=True)) | added)

    def _place(self, name: Any, value: Any) -> Any:
        """Name `value`, or each entry of a dict that holds typed tensors."""
        if type(value) is dict and holds_tv_tensors(Sample((value,))):
            return {own: self._place(own, item) for own, item in value.items()}
        if (_is_image(value) or value is self._image) and "image" not in (*self._given, *self._sample.names):
            name = "image"
        elif name is None and isinstance(value, _tv().BoundingBoxes):
            name = "boxes"
        if not isinstance(name, str) or name in (*self._given, _CANVAS):
            name = f"input {len(self._given)}"
        self._given[name] = value
        return name

    def _opened(self, name: str, value: Any) -> tuple[str | None, Any]:
        if hasattr(value, _CANVAS):
            return as_target(value)
        if not isinstance(value, _tv().Mask):
            return "image" if _is_image(value) else None, plain(value)
        if value.ndim - self._axes == 2:
            return "mask", plain(value)
        if value.shape[-3] == 1 and name != "masks":
            return "mask", plain(value)[..., 0, :, :]
        return "masks", plain(value)

    def _closed(self, value: Any, given: Any, canvas: Any) -> Any:
        if hasattr(given, _CANVAS):
            return from_target(value, given, canvas.size)
        is_squeezed = isinstance(given, _tv().Mask) and value.ndim < given.ndim
        return _like(value[..., None, :, :] if is_squeezed else value, given)


def _by_sample(run_one: Run, stage: "Stage", batch: Sample, key: Any) -> Sample:
    """Each sample's boxes have a format and a canvas of their own, so they come back as a list."""
    results = []
    for i, values in enumerate(zip(*batch.values, strict=True)):
        sample = batch.with_values(_like(x, column) for x, column in zip(values, batch.values, strict=True))
        results.append(run_one(stage, sample, key and key.fold_in(i)))
    columns = zip(*(result.values for result in results), strict=True)
    stacked = [
        list(column) if hasattr(column[0], _CANVAS) else _like(collate(list(map(plain, column))), column[0])
        for column in columns
    ]
    return results[0].with_values(stacked)._replace(batch_axes=1)


def _like(value: Any, given: Any) -> Any:
    """An image or a mask with the type of `given`, or of the first that this lists."""
    given = given[0] if type(given) in (list, tuple) and given else given
    if not (_is_image(given) or isinstance(given, _tv().Mask)):
        return value
    tensor = sys.modules["torch"].Tensor
    return map_leaves(lambda x: x.as_subclass(type(given)) if type(x) is tensor and x.ndim > 1 else x, value)


def _is_image(value: Any) -> bool:
    return isinstance(value, _tv().Image | _tv().Video)


def _converted(boxes: Any, source: Any, target: Any) -> Any:
    formats = (_tv().BoundingBoxFormat(name) for name in (source, target))
    return import_module("torchvision.transforms.v2.functional").convert_bounding_box_format(boxes, *formats)


def _tv() -> Any:
    return sys.modules["torchvision.tv_tensors"]
