"""Draws that depend on the length of a clip.

Keys and drawn arguments are on the host unless they are traced, while lengths lie beside the audio.
"""

import numpy as np

from ..._core import checks, draws
from ..._core.arrays import Array, beside, namespace
from ..._core.draws import Drawn
from ..._core.dtypes import cast


def length_of(x: Array, lengths: Array | None) -> Drawn:
    return int(x.shape[-1]) if lengths is None else lengths


def together(*values: Drawn) -> list[Drawn]:
    """With each array beside the one that is not on the host."""
    like = draws.anchor(*values)
    return [value if draws.is_number(value) else beside(value, like) for value in values]


def smaller(first: Drawn, second: Drawn) -> Drawn:
    first, second = sorted(together(first, second), key=draws.is_number)
    return min(first, second) if draws.is_number(first) else namespace(first).minimum(first, second)


def at_least_0(whole: Drawn) -> Drawn:
    return draws.clip(whole, 0, checks.INT32_MAX)


def up_to(word: Drawn, last: Drawn) -> Drawn:
    """`draws.below` for `last + 1`."""
    level, last = together(draws.to_int(word >> 1), last)
    return level % (last + 1)


def share_of(size: Drawn, share: Drawn) -> Drawn:
    """The whole part of their product, in float32, on which all backends agree."""
    if draws.anchor(size, share) is None:
        return int(np.float32(size) * np.float32(share))
    size, share = (x if draws.is_number(x) else cast(x, "float32") for x in together(size, share))
    return draws.to_int(size * share)
