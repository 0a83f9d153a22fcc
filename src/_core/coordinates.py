"""Move points and boxes by a geometry, or by a matrix: (3, 3), or (N, 3, 3) with one for each sample.

Products are written out, since a GPU may multiply matrices at a precision too low for pixel positions.
"""

import math

import numpy as np

from .arrays import Array, beside, contiguous, namespace
from .draws import Drawn, stack
from .dtypes import cast
from .geometry import Displacement, Geometry
from .homography import Homography

_NEAREST_TO_HORIZON = 1e-8
_NEWTON_STEPS = 8
_LEAST_AREA_RATIO = 0.05  # Where a field folds, a step of Newton's would have no bound.
# The outline of the unit square, as points along each side.
_ALONG = np.linspace(0, 1, 16, endpoint=False)
_ACROSS = np.concatenate([_ALONG, np.ones_like(_ALONG), 1 - _ALONG, np.zeros_like(_ALONG)])
_OUTLINE = np.stack([_ACROSS, np.roll(_ACROSS, len(_ALONG))], axis=-1)


def points_after(points: Array, geometry: Geometry) -> Array:
    if isinstance(geometry, Displacement):
        return _displace(points, geometry)
    homography = geometry.homography
    if _is_upright(homography):
        return _scaled(points, homography)
    return move_points(points, homography.to_array(), homography.is_affine)


def is_mirrored(geometry: Geometry) -> Drawn:
    """Whether it turns a left hand into a right one."""
    if isinstance(geometry, Displacement):
        return False
    a, b, c, d, e, f, g, h, i = geometry.homography
    return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0


def boxes_after(boxes: Array, geometry: Geometry) -> Array:
    if isinstance(geometry, Displacement):  # Straight sides bend, so the corners do not suffice.
        xp, start, stop = namespace(boxes), boxes[..., None, :2], boxes[..., None, 2:]
        moved = _displace(start + (stop - start) * beside(_OUTLINE, boxes, boxes.dtype), geometry)
        return xp.concat([xp.min(moved, axis=-2), xp.max(moved, axis=-2)], axis=-1)
    homography = geometry.homography
    if _is_upright(homography):
        xp, moved = namespace(boxes), _scaled(boxes, homography)
        start, stop = moved[..., :2], moved[..., 2:]
        return xp.concat([xp.minimum(start, stop), xp.maximum(start, stop)], axis=-1)
    return move_boxes(boxes, homography.to_array(), homography.is_affine)


def _is_upright(homography: Homography) -> bool:
    """Whether it is known to only scale and shift one sample, as crops, flips and resizes do."""
    return set(map(type, homography)) <= {int, float} and homography[1:4:2] + homography[6:] == (
        0,
        0,
        0,
        0,
        1,
    )


def _scaled(points: Array, homography: Homography) -> Array:
    """The last axis holds one or more pairs of x and y."""
    a, _, c, _, e, f, *_ = homography
    count = points.shape[-1] // 2
    terms = beside([[a, e] * count, [c, f] * count], points, points.dtype)
    return points * terms[0, :] + terms[1, :]


def rotated_boxes_after(boxes: Array, geometry: Geometry) -> Array:
    """Rows are the centre's x and y, width, height, and degrees counter-clockwise.

    A map that skews the box gives the one that keeps the direction and length of its width, and its area.
    """
    xp = namespace(boxes)
    left, right, top, bottom = xp.unstack(points_after(_middles_of_sides(boxes), geometry), axis=-2)
    (x, y), (u, v) = xp.unstack(right - left, axis=-1), xp.unstack(bottom - top, axis=-1)
    width, area = xp.sqrt(x * x + y * y), x * v - y * u
    height = xp.abs(area) / xp.where(width > 0, width, 1.0)
    degrees = (xp.atan2(-y, x) * (180 / math.pi) + 90) % 180 - 90
    return xp.concat(
        [(left + right + top + bottom) / 4, xp.stack([width, height, degrees], axis=-1)], axis=-1
    )


def enclosing_boxes(boxes: Array) -> Array:
    """The upright boxes around rotated ones."""
    xp, centres = namespace(boxes), boxes[..., :2]
    reach = xp.sum(xp.abs(_middles_of_sides(boxes) - centres[..., None, :]), axis=-2) / 2
    return xp.concat([centres - reach, centres + reach], axis=-1)


def _middles_of_sides(boxes: Array) -> Array:
    """Left, right, top and bottom, as (..., 4, 2)."""
    xp, centres, radians = namespace(boxes), boxes[..., :2], boxes[..., 4:] * (math.pi / 180)
    cos, sin = xp.cos(radians), xp.sin(radians)
    along = xp.concat([cos, -sin], axis=-1) * boxes[..., 2:3] / 2
    down = xp.concat([sin, cos], axis=-1) * boxes[..., 3:4] / 2
    return xp.stack([centres - along, centres + along, centres - down, centres + down], axis=-2)


def matrix_after(matrix: Array, geometry: Geometry) -> Array:
    """The matrix that does what `matrix` and then `geometry` do."""
    if isinstance(geometry, Displacement):
        raise TypeError("no matrix describes a dense warp; leave out the target matrix")
    second = beside(geometry.homography.to_array(), matrix, matrix.dtype)
    return namespace(matrix).sum(second[..., None] * matrix[..., None, :, :], axis=-2)


def move_points(points: Array, matrix: Array, affine: bool = False) -> Array:
    """Points are (..., 2). One beyond the horizon of a perspective ends up very far away."""
    xp = namespace(points)
    matrix = beside(matrix, points, points.dtype)
    if matrix.ndim > 2:
        matrix = xp.reshape(matrix, (*matrix.shape[:-2], *[1] * (points.ndim + 1 - matrix.ndim), 3, 3))
    rows = matrix[..., :2, :] if affine else matrix
    moved = points[..., :1] * rows[..., 0] + points[..., 1:] * rows[..., 1] + rows[..., 2]
    return moved if affine else moved[..., :2] / xp.maximum(moved[..., 2:], _NEAREST_TO_HORIZON)


def move_boxes(boxes: Array, matrix: Array, affine: bool = False) -> Array:
    """The upright boxes around the moved corners of `boxes`, which are (..., 4)."""
    xp = namespace(boxes)
    corners = xp.take(boxes, beside([0, 1, 2, 1, 2, 3, 0, 3], boxes), axis=-1)
    moved = move_points(xp.reshape(corners, (*boxes.shape[:-1], 4, 2)), matrix, affine)
    return xp.concat([xp.min(moved, axis=-2), xp.max(moved, axis=-2)], axis=-1)


def clip_boxes(boxes: Array, size: tuple[int, int], margin: float = 0.0) -> Array:
    """Clip to an image of `size`, or to `margin` inside its edges. Each sample may have its own."""
    xp, far = namespace(boxes), stack((size[1] - margin, size[0] - margin) * 2)
    return xp.minimum(
        xp.maximum(boxes, margin), beside(far if far.ndim == 1 else far[:, None], boxes, boxes.dtype)
    )


def _displace(points: Array, field: Displacement) -> Array:
    """A field says where a pixel comes from. Where one goes solves `moved + shift(moved) = points`."""
    xp, samples = namespace(points), field.across.shape[:-2]
    flat = xp.reshape(points, (*samples, math.prod(points.shape[len(samples) : -1]), 2))
    across, down = (contiguous(beside(shifts, points, points.dtype)) for shifts in (field.across, field.down))
    x, y = flat[..., 0], flat[..., 1]
    for _ in range(_NEWTON_STEPS):
        (u, u_x, u_y), (v, v_x, v_y) = _interpolate(across, x, y), _interpolate(down, x, y)
        x_error, y_error = x + u - flat[..., 0], y + v - flat[..., 1]
        area = (1 + u_x) * (1 + v_y) - u_y * v_x
        folds = area < _LEAST_AREA_RATIO
        area = xp.where(folds, 1.0, area)
        x = x - xp.where(folds, x_error, ((1 + v_y) * x_error - u_y * y_error) / area)
        y = y - xp.where(folds, y_error, ((1 + u_x) * y_error - v_x * x_error) / area)
    return xp.reshape(xp.stack([x, y], axis=-1), points.shape)


def _interpolate(values: Array, x: Array, y: Array) -> tuple[Array, Array, Array]:
    """Bilinear `values` at some points, and the slopes across and down. Outside, the edge carries on."""
    xp, (*samples, height, width) = namespace(values), values.shape
    flat = xp.reshape(values, (*samples, height * width))

    def neighbours(position: Array, length: int) -> tuple[Array, Array, Array]:
        index = xp.where(xp.isnan(position), 0.0, position - 0.5)
        before, after = (xp.minimum(xp.maximum(xp.floor(index) + k, 0.0), length - 1.0) for k in (0, 1))
        return cast(before, "int64"), cast(after, "int64"), xp.minimum(xp.maximum(index - before, 0.0), 1.0)

    (left, right, p), (top, bottom, q) = neighbours(x, width), neighbours(y, height)
    a, b, c, d = (
        xp.take_along_axis(flat, i * width + j, axis=-1) for i in (top, bottom) for j in (left, right)
    )
    upper, lower = a + (b - a) * p, c + (d - c) * p
    return upper + (lower - upper) * q, (b - a) * (1 - q) + (d - c) * q, lower - upper
