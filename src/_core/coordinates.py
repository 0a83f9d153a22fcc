"""Move points and boxes by a matrix of shape (3, 3), or (N, 3, 3) with one for each sample.

Products are written out, since a GPU may multiply matrices at a precision too low for pixel positions.
"""

from .arrays import Array, beside, namespace

_NEAREST_TO_HORIZON = 1e-8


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
    """Clip to an image of `size`, or to `margin` inside its edges."""
    xp, far = namespace(boxes), (size[1] - margin, size[0] - margin)
    return xp.minimum(xp.maximum(boxes, margin), beside(far * 2, boxes, boxes.dtype))


def chain_matrices(first: Array, second: Array, affine: bool = False) -> Array:
    """The matrix that does what `first` and then `second` do."""
    return namespace(first).sum(
        beside(second, first, first.dtype)[..., None] * first[..., None, :, :], axis=-2
    )
