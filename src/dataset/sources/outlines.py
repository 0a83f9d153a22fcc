"""Draw objects' masks from polygons and run lengths, with the pixels that COCO's own tools give them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..._core import limits

_FINE = 5  # An outline is traced on a grid so many times finer than the pixels.
_FARTHEST = 2**20


def blank_masks(count: int, size: tuple[int, int]) -> NDArray[np.uint8]:
    limits.check_output((count, *size), 1)
    return np.zeros((count, *size), np.uint8)


def on_fine_grid(coordinates: ArrayLike) -> NDArray[np.int32]:
    values = np.asarray(coordinates, np.float64)
    if not (np.abs(values) < _FARTHEST).all():
        raise ValueError("a polygon has a corner that is not finite, or far beyond any image")
    return (values * _FINE + 0.5).astype(np.int32)


def draw_polygon(mask: NDArray[np.uint8], corners: NDArray[Any]) -> None:
    """Going down a column, the mask changes wherever the outline crosses the column's middle.

    Args:
        corners: (K, 2), `on_fine_grid`.
    """
    if len(corners) < 3:
        return
    height, width = mask.shape
    x, y = _traced(corners)
    steps = np.flatnonzero(x[1:] != x[:-1])
    columns, rest = np.divmod(np.minimum(x[steps], x[steps + 1]) - _FINE // 2, _FINE)
    crossing = (rest == 0) & (columns >= 0) & (columns < width)
    if not crossing.any():
        return
    columns, steps = columns[crossing], steps[crossing]
    rows = np.clip(-((_FINE // 2 - np.minimum(y[steps], y[steps + 1])) // _FINE), 0, height)
    left, right, top, bottom = columns.min(), columns.max() + 1, rows.min(), rows.max()
    changes = np.sort((columns - left) * (bottom - top) + rows - top)
    runs = np.diff(changes, prepend=0, append=(right - left) * (bottom - top))
    draw_runs(mask[top:bottom, left:right], runs)


def draw_runs(mask: NDArray[np.uint8], runs: NDArray[Any]) -> None:
    """`runs` count the pixels outside and inside in turn, down each column."""
    if runs.sum() != mask.size or (runs < 0).any():
        raise ValueError(
            f"the run lengths of a mask cover {runs.sum()} pixels, but the image has {mask.size}"
        )
    mask |= np.repeat((np.arange(len(runs)) % 2).astype(np.uint8), runs).reshape(mask.shape[::-1]).T


def _traced(corners: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The points of each edge in turn, one for each step along its longer axis."""
    ends = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1).astype(np.int64)
    spans = ends[:, 1] - ends[:, 0]
    edges = np.arange(len(ends))
    is_steep = np.abs(spans[:, 1]) > np.abs(spans[:, 0])
    long, short = is_steep.astype(int), 1 - is_steep
    # An edge is measured from its lower end, so that it rounds alike in both directions.
    is_backward = spans[edges, long] < 0
    lower, lengths = ends[edges, is_backward.astype(int)], np.abs(spans[edges, long])
    slopes = np.where(is_backward, -1, 1) * spans[edges, short] / np.maximum(lengths, 1)
    edge = np.repeat(edges, lengths + 1)
    step = np.arange(len(edge)) - (np.cumsum(lengths + 1) - lengths - 1)[edge]
    step = np.where(is_backward[edge], lengths[edge] - step, step)
    along = lower[edges, long][edge] + step
    across = (lower[edges, short][edge] + slopes[edge] * step + 0.5).astype(np.int64)
    return np.where(is_steep[edge], across, along), np.where(is_steep[edge], along, across)
