"""Draw a box of random area and shape inside an image."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core import draws
from ..._core.dispatch import primitive
from ..._core.draws import Drawn
from ..._core.keys import Key


class BoxRules(NamedTuple):
    """
    Attributes:
        odd: 1 if a centred box leaves an odd pixel before it.
        ratio: The range of the width over the height.
        tables: For `draws.pick`: a row each for the root of the scale, that of the ratio, and its inverse.
    """

    attempts: int
    odd: int
    ratio: tuple[float, float]
    tables: NDArray[np.float32]


@primitive
def random_box(like: Any, key: Key, rules: BoxRules, area: tuple[Drawn, Drawn]) -> tuple[Drawn, ...]:
    """(top, left, height, width) of the first attempt that fits `area`, or else of the largest box, centred.

    Slot 0 places the box, and each later one is an attempt. `like` is a word of the key.
    """
    root_scale, root_ratio, inverse_ratio = rules.tables
    fallback = _largest_box(area, rules.ratio)

    def attempt(
        for_scale: Drawn, for_ratio: Drawn, side: Drawn, *area: Drawn
    ) -> tuple[Drawn, tuple[Drawn, ...]]:
        share = draws.pick(for_scale, root_scale) * draws.pick(for_ratio, root_ratio)
        width = draws.rounded(share * side)
        height = draws.rounded(width * draws.pick(for_ratio, inverse_ratio))
        return (height > 0) & (height <= area[0]) & (width <= area[1]), (height, width)

    pixels = area[0] * area[1]
    side = np.float32(draws.library(pixels).sqrt(pixels))
    found, box = draws.first_accepted(key, range(1, 1 + rules.attempts), attempt, fallback, side, *area)
    corner = [
        draws.where(found, draws.below(word, whole - part + 1), (whole - centred + rules.odd) // 2)
        for word, whole, part, centred in zip(draws.words(key), area, box, fallback, strict=True)
    ]
    return *corner, *box


def _largest_box(area: tuple[Drawn, Drawn], ratio: tuple[float, float]) -> tuple[Drawn, Drawn]:
    height, width = area
    shorter = draws.to_int(draws.clip(width / ratio[0] + 0.5, 1, 2**30))
    narrower = draws.to_int(draws.clip(height * ratio[1] + 0.5, 1, 2**30))
    shape = width / height
    return draws.where(shape < ratio[0], shorter, height), draws.where(shape > ratio[1], narrower, width)
