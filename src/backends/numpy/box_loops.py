"""The rejection sampling of `random_box`, key by key."""

import math

import numpy as np

from ..._core.arrays import Array
from ..._core.draws import TABLE_BITS
from ..._core.keys import DRAW
from ..._core.threefry import WORD
from .loops import brief, compiled, mix_one


@brief
def draw_box(
    high: int,
    low: int,
    rows: int,
    columns: int,
    attempts: int,
    odd: int,
    ratio: tuple[float, float],
    tables: Array,
) -> tuple[int, int, int, int]:
    side = np.float32(math.sqrt(rows * columns))
    for slot in range(1, attempts + 1):
        for_scale, for_ratio = mix_one(high, low, np.int64(DRAW), slot, np.int64(WORD))
        shape = for_ratio >> 32 - TABLE_BITS
        width = round(tables[0, for_scale >> 32 - TABLE_BITS] * tables[1, shape] * side)
        height = round(np.float32(width) * tables[2, shape])
        if 0 < height <= rows and width <= columns:
            down, across = mix_one(high, low, np.int64(DRAW), np.int64(0), np.int64(WORD))
            return (down >> 1) % (rows - height + 1), (across >> 1) % (columns - width + 1), height, width
    height = (int(columns / ratio[0] + 0.5) or 1) if columns / rows < ratio[0] else rows
    width = (int(rows * ratio[1] + 0.5) or 1) if columns / rows > ratio[1] else columns
    return (rows - height + odd) // 2, (columns - width + odd) // 2, height, width


@compiled
def draw_boxes(boxes: Array, attempts: int, odd: int, ratio: tuple[float, float], tables: Array) -> None:
    """Each column holds a key and an area. Replace them with top, left, height and width."""
    for i in range(boxes.shape[1]):
        boxes[0, i], boxes[1, i], boxes[2, i], boxes[3, i] = draw_box(
            boxes[0, i], boxes[1, i], boxes[2, i], boxes[3, i], attempts, odd, ratio, tables
        )
