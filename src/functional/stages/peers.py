"""Transforms of torchvision and Albumentations as members of our containers."""

import sys
import warnings
from typing import Any

import numpy as np

from ..._core.arrays import as_array, contiguous, namespace
from ..._core.geometry import image_size
from .base import ArrayStage, Stage, Values, one_by_one
from .pil import is_pil
from .sample import Sample
from .targets import KINDS, Targets, flags_of, has_area
from .tv_tensors import as_target, plain

_TAKE_ARRAYS = ("ToImage", "ToPILImage", "ToTensor", "Lambda")
_MOST_USUAL_CHANNELS = 4
_USE_CONVERT = "Pass the pipeline through arrayprep.convert, whose result moves every target"


def peer_stage(transform: Any) -> Stage | None:
    packages = {kind.__module__.partition(".")[0] for kind in type(transform).__mro__}
    if "albumentations" in packages:
        return _Albumentations(transform)
    return TorchvisionMember(transform) if "torchvision" in packages else None


class _Peer(ArrayStage):
    """It draws by its own library's generator, once for each sample."""

    calls_user_code, borrows, vectorised = True, False, False

    def __init__(self, transform: Any) -> None:
        self._transform = transform

    def _warn_of(self, unmoved: list[str]) -> None:
        if unmoved:
            name = type(self._transform).__name__
            warnings.warn(f"{name} cannot move {' or '.join(unmoved)}. {_USE_CONVERT}", stacklevel=1)


class _Albumentations(_Peer):
    def with_channels_first(self) -> Stage:
        raise TypeError(f"Albumentations takes no images with their channels first. {_USE_CONVERT}")

    def run(self, sample: Sample, key: Any) -> Sample:
        if sample.batch_axes or not sample.names:
            return one_by_one(self, sample, key) if sample.batch_axes else super().run(sample, key)
        known = {"mask", "masks", *getattr(self._transform, "processors", ())}
        known |= {*getattr(self._transform, "additional_targets", ())}
        if _may_move(self._transform):
            others = [*sample.moving_names(), *sample.names_of("image")]
            self._warn_of([name for name in others if name not in {"image", *known}])
        targets = sample.checked().targets
        return sample.with_targets(targets | self._transform(**targets))

    def apply(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        if len(inputs) != 1:
            raise TypeError(f"Albumentations takes one image, or named targets; got {len(inputs)} inputs")
        return (self._transform(image=as_array(inputs[0]))["image"],)


def _may_move(transform: Any) -> bool:
    if hasattr(transform, "transforms"):
        return any(map(_may_move, transform.transforms))
    return not isinstance(transform, sys.modules["albumentations"].ImageOnlyTransform)


class TorchvisionMember(_Peer):
    """torchvision would skip an array, so it gets a tensor with the channels first, and typed targets."""

    def __init__(self, transform: Any, *, is_planar: bool = False) -> None:
        super().__init__(transform)
        self._is_planar, first = is_planar, transform
        while type(first).__name__ == "Compose":
            first = first.transforms[0]
        self._takes_arrays = type(first).__name__ in _TAKE_ARRAYS
        self._is_v2 = any(".v2" in kind.__module__ for kind in type(transform).__mro__)

    def with_channels_first(self) -> Stage:
        return TorchvisionMember(self._transform, is_planar=True)

    def run(self, sample: Sample, key: Any) -> Sample:
        if sample.batch_axes:
            return one_by_one(self, sample, key)
        if sample.names and self._is_v2:
            return sample.with_targets(self._on_targets(sample.checked()))
        self._warn_of(sample.moving_names())
        return super().run(sample, key)

    def apply(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        result = self._transform(*map(self._opened, inputs))
        results = result if type(result) is tuple else (result,)
        givens = inputs if len(inputs) == len(results) else inputs[:1] * len(results)
        return tuple(map(self._closed, results, givens))

    def _on_targets(self, sample: Sample) -> Targets:
        tv, torch, given = sys.modules["torchvision.tv_tensors"], sys.modules["torch"], sample.targets
        images = {name: self._opened(given[name]) for name in sample.image_names()}
        first = next(iter(images.values()))
        shape = (first.height, first.width) if is_pil(first) else tuple(first.shape)
        size = shape[-2:] if isinstance(first, torch.Tensor) else image_size(shape)
        typed = {name: tv.Image(x) if isinstance(x, torch.Tensor) else x for name, x in images.items()}
        kinds = {name: sample.kinds[name].family for name in sample.moving_names()}
        for name, kind in kinds.items():
            x = (
                given[name]
                if isinstance(given[name], torch.Tensor)
                else torch.from_numpy(np.array(given[name]))
            )
            if kind in ("mask", "masks"):
                typed[name] = tv.Mask(x.movedim(-1, 0) if self._has_channels_last(kind, x) else x)
            elif kind == "keypoints" and sample.kinds[name] is KINDS[kind]:
                typed[name] = tv.KeyPoints(x - 0.5, canvas_size=size)
            elif kind in ("boxes", "rotated_boxes"):
                typed[name] = tv.BoundingBoxes(
                    x, format="XYXY" if kind == "boxes" else "CXCYWHR", canvas_size=size
                )
        self._warn_of([name for name in kinds if name not in typed])
        targets = dict(given)
        for name, y in self._transform(typed).items():
            if name in images:
                targets[name] = self._closed(plain(y), given[name])
                continue
            y = as_target(y)[1] if hasattr(y, "canvas_size") else plain(y)
            y = y.movedim(0, -1) if self._has_channels_last(kinds[name], y) else y
            targets[name] = y if isinstance(given[name], torch.Tensor) else contiguous(y.numpy())
            if kinds[name] == "boxes":
                if len(y) != len(given[name]):
                    raise ValueError("a torchvision step must keep every box; use DropInvalidBoxes instead")
                targets[flags_of(name)] = given[flags_of(name)] & has_area(targets[name])
        return targets

    def _has_channels_last(self, kind: str, x: Any) -> bool:
        return kind == "mask" and x.ndim == 3 and not self._is_planar

    def _opened(self, x: Any) -> Any:
        torch = sys.modules["torch"]
        if namespace(x) is None or isinstance(x, torch.Tensor):
            return x
        if not isinstance(x, np.ndarray):
            raise TypeError(f"torchvision takes tensors, or here NumPy arrays. {_USE_CONVERT}")
        if self._takes_arrays:
            return np.moveaxis(x, -3, -1) if self._is_planar and x.ndim > 2 else x
        tensor = torch.from_numpy(np.array(x, order="C"))
        return tensor.movedim(-1, -3) if self._turns(x) else tensor[None] if x.ndim == 2 else tensor

    def _closed(self, y: Any, given: Any) -> Any:
        if self._takes_arrays or not isinstance(given, np.ndarray) or is_pil(y) or namespace(y) is None:
            return y
        y = y.movedim(-3, -1) if self._turns(given) else y[0] if given.ndim == 2 and len(y) == 1 else y
        return y.contiguous().numpy(force=True)

    def _turns(self, x: Any) -> bool:
        """Deeper in a pipeline than `ToTensor`, only the shape can tell that the channels have moved."""
        return x.ndim > 2 and not (self._is_planar or x.shape[-3] <= _MOST_USUAL_CHANNELS < x.shape[-1])
