"""Take predictions back to the frame of the image that went in."""

import numpy as np

from ..._core import checks
from ..._core.arrays import Array, as_array, beside, is_traced, namespace, to_host
from ..._core.checks import Size
from ..._core.coordinates import move_boxes, move_points
from ..._core.enums import Border, Inter
from ..._core.geometry import Warp, image_size
from ..._core.homography import Homography
from ..primitives.warp import warp
from ..stages.base import joining, quietly
from ..stages.plan import Plan
from ..stages.targets import as_coordinates
from .fills import FillValue, check_fill, fill_for

__all__ = ["boxes_to_original", "mask_to_original", "points_to_original", "scores_to_original"]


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


def mask_to_original(
    mask: Array, matrix: Array, size: Size, fill_value: FillValue = 0, *, input_size: Size | None = None
) -> Array:
    """Map labels, (H, W) or (H, W, C), back to the image that went in. Each pixel takes the nearest.

    Args:
        matrix: What came out for the target `matrix=np.eye(3)`: (3, 3), or (N, 3, 3) for a batch of masks.
        size: The (height, width) of the image that went in.
        fill_value: For the pixels that the transforms cut away.
        input_size: That of the transformed image, if the model predicts at another resolution.

    >>> out = ops.Letterbox(4)(image=np.zeros((1, 2)), matrix=np.eye(3))
    >>> F.mask_to_original(np.arange(16).reshape(4, 4), out["matrix"], (1, 2))
    array([[ 9, 11]])
    """
    plan, geometry = _way_back(mask, matrix, size, fill_value, input_size)
    plan.add(geometry)
    return plan.result()


@quietly
def scores_to_original(
    scores: Array, matrix: Array, size: Size, fill_value: FillValue = 0, *, input_size: Size | None = None
) -> Array:
    """As `mask_to_original`, but bilinear: for logits, heat maps or depths. No pixel blends with the fill.

    >>> out = ops.Resize((1, 2))(image=np.zeros((1, 4)), matrix=np.eye(3))
    >>> F.scores_to_original([[0.0, 4.0]], out["matrix"], (1, 4))
    array([[0., 1., 3., 4.]])
    """
    plan, geometry = _way_back(scores, matrix, size, fill_value, input_size)
    shape = (*plan.batch, *image_size(plan.shape), 1)
    plan.add(geometry._replace(interpolation=Inter.BILINEAR, border=Border.EDGE))
    moved = plan.pixels()
    if not _sees_all(geometry, shape[-3:-1]):
        seen = warp(beside(np.ones(shape, bool), moved), geometry._replace(fill=(False,)))
        seen = namespace(moved).reshape(seen, (*plan.batch, *[1] * (len(plan.shape) - 3), *geometry.size, 1))
        moved = namespace(moved).where(seen, moved, beside(geometry.fill, moved, moved.dtype))
    return moved[..., 0] if len(plan.shape) == 2 else moved


def _way_back(
    values: Array, matrix: Array, size: Size, fill_value: FillValue, input_size: Size | None
) -> tuple[Plan, Warp]:
    matrix, values = as_coordinates("matrix", matrix, 3), as_array(values)
    if tuple(matrix.shape) not in ((3, 3), (*values.shape[:1], 3, 3)):
        raise ValueError(
            f"matrix must have shape (3, 3) or {(*values.shape[:1], 3, 3)}, got {tuple(matrix.shape)}"
        )
    if is_traced(matrix):
        values, count = joining(values, matrix), 9
    else:
        matrix = to_host(matrix).astype(float)
        count = 6 if (matrix[..., 2, :] == (0, 0, 1)).all() else 9  # An affine warp is quicker.
    plan = Plan(values, matrix.ndim - 2)
    height, width = image_size(plan.shape)
    seen = (height, width) if input_size is None else checks.size("input_size", input_size)
    entries = (
        matrix.ravel().tolist()
        if matrix.ndim == 2 and not is_traced(matrix)
        else [matrix[..., k // 3, k % 3] for k in range(9)]
    )
    forward = Homography(*entries[:count])
    backward = forward.then(Homography(a=width / seen[1], e=height / seen[0])).about(-0.5, -0.5)
    fill = fill_for(plan, check_fill("fill_value", fill_value))
    return plan, Warp(backward, checks.size("size", size), Inter.NEAREST, fill)


def _sees_all(geometry: Warp, size: tuple[int, ...]) -> bool:
    """Whether every pixel is known to read inside an image of `size`, as it does if the corners do."""
    if not geometry.backward.is_affine:
        return False
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * (np.array(geometry.size[::-1]) - 1.0)
    places = (geometry.backward.to_array() @ np.append(corners, np.ones((4, 1)), axis=1).T).mT[..., :2]
    return bool(((places >= -0.5) & (places < np.array(size[::-1]) - 0.5)).all())
