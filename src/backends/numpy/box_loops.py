"""The rejection sampling of `random_box`, key by key."""

import numpy as np

from ..._core.arrays import Array
from ..._core.draws import TABLE_BITS
from ..._core.keys import DRAW
from .loops import compiled, mix_words


@compiled
def draw_boxes(
    high: Array,
    low: Array,
    attempts: int,
    odd: int,
    scales: Array,
    ratios: Array,
    inverses: Array,
    boxes: Array,
) -> None:
    """The rows of `boxes` hold the area and the fallback. Replace them with top, left, height and width."""
    purpose = np.uint32(DRAW)
    for i in range(len(high)):
        rows, columns = np.int64(boxes[0, i]), np.int64(boxes[1, i])
        side = np.float32(np.sqrt(np.float64(rows * columns)))
        boxes[0, i], boxes[1, i] = (rows - boxes[2, i] + odd) // 2, (columns - boxes[3, i] + odd) // 2
        for slot in range(1, attempts + 1):
            for_scale, for_ratio = mix_words(high[i], low[i], purpose, np.uint32(slot))
            shape = for_ratio >> 32 - TABLE_BITS
            width = np.rint(scales[for_scale >> 32 - TABLE_BITS] * ratios[shape] * side)
            height = np.rint(width * inverses[shape])
            if 0 < height <= rows and width <= columns:
                down, across = mix_words(high[i], low[i], purpose, np.uint32(0))
                boxes[0, i] = np.uint32(down >> 1) % np.uint32(rows - int(height) + 1)
                boxes[1, i] = np.uint32(across >> 1) % np.uint32(columns - int(width) + 1)
                boxes[2, i], boxes[3, i] = int(height), int(width)
                break
