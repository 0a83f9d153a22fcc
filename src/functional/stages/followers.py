"""Apply the geometry of an image's steps to its other targets."""

from typing import Any

from ..._core.arrays import as_array, is_traced, namespace, upload
from ..._core.coordinates import chain_matrices, clip_boxes, move_boxes, move_points
from ..._core.geometry import Geometry, Window
from .pil import is_pil
from .plan import Plan
from .targets import FOLLOWERS, Targets, has_area

_KNOWN = {"image", "labels", "valid", *FOLLOWERS}
_SLIVER = 0.01  # Pixels by which rounding may push into the image a box that only touches its edge.


class Followers:
    """The targets of one sample, or of a stack, as they follow the image through a stage."""

    def __init__(self, targets: Targets, batch_axes: int) -> None:
        self._targets = targets
        self._batch_axes = batch_axes
        self._masks: dict[str, Plan] | None = None

    def start(self, size: tuple[int, int]) -> None:
        """Get ready for a geometric transform of an image of `size`."""
        if self._masks is not None:
            return
        self._masks = {name: self._open(name, size) for name in ("mask", "masks") if name in self._targets}
        for name in self._targets.keys() - _KNOWN:
            if _covers(self._targets[name], size, self._batch_axes):
                raise TypeError(
                    f"{name!r} has the size of the image, but is not a target and would not move with it. "
                    "Pass it as 'mask' or among 'masks', or as further channels of the image"
                )
        self._clip(size)

    def join_trace(self, traced: Any) -> None:
        for plan in (self._masks or {}).values():
            plan.join_trace(traced)
        for name in self._targets.keys() & {"boxes", "valid", "keypoints", "matrix"}:
            if not is_traced(self._targets[name]):
                self._targets[name] = upload(self._targets[name], traced)

    def follow(self, geometry: Geometry) -> None:
        for name, plan in (self._masks or {}).items():
            # An object's own mask never covers the fill.
            filled = (
                geometry._replace(mask_fill=0)
                if name == "masks" and not isinstance(geometry, Window)
                else geometry
            )
            plan.add(filled.for_labels(plan.dtype))
        moves = {"boxes": move_boxes, "keypoints": move_points, "matrix": chain_matrices}
        if names := self._targets.keys() & moves:
            homography = geometry.homography
            matrix = homography.to_array()
            for name in names:
                self._targets[name] = moves[name](self._targets[name], matrix, homography.is_affine)
            self._clip(geometry.size)

    def result(self) -> Targets:
        for name, plan in (self._masks or {}).items():
            self._targets[name] = plan.result()[..., 0] if name == "masks" else plan.result()
        return self._targets

    def _open(self, name: str, size: tuple[int, int]) -> Plan:
        mask = self._targets[name]
        shape = (
            (mask.height, mask.width) if is_pil(mask) else (mask := as_array(mask)).shape[self._batch_axes :]
        )
        if name == "masks" and shape == (0,):
            shape = (0, *size)
            mask = namespace(mask).reshape(mask, (*mask.shape, *size))
        if not (shape[1:] == size if name == "masks" else shape[:2] == size and len(shape) <= 3):
            wanted = f"(N, {size[0]}, {size[1]})" if name == "masks" else size
            raise ValueError(f"{name} must have shape {wanted} to match the image, got {tuple(shape)}")
        return Plan(mask[..., None] if name == "masks" else mask, self._batch_axes)

    def _clip(self, size: tuple[int, int]) -> None:
        if "boxes" in self._targets:
            boxes = self._targets["boxes"] = clip_boxes(self._targets["boxes"], size)
            visible = has_area(clip_boxes(boxes, size, _SLIVER))
            # Once lost, always lost: a rotation would give a flattened box an area again.
            self._targets["valid"] = visible & upload(self._targets["valid"], boxes)


def _covers(value: Any, size: tuple[int, int], batch_axes: int) -> bool:
    """Whether `value` is an image of `size` in any layout, or a stack or a list of such."""
    if isinstance(value, list | tuple):
        return len(value) > 0 and _covers(value[0], size, 0)
    if is_pil(value):
        return (value.height, value.width) == size
    shape = tuple(getattr(value, "shape", ()))[batch_axes:]
    return size in (shape[-2:], shape[-3:-1])
