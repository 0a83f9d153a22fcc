"""The work that can ride on the last write of an image: scale, shift, cast and transpose."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Scaling(NamedTuple):
    """`(x - offset) * scale + shift`, with one value in each tuple, or one per channel.

    Subtracting first stays accurate where the mean is large beside the spread.
    """

    offset: tuple[float, ...]
    scale: tuple[float, ...]
    shift: tuple[float, ...]

    def then(self, after: "Scaling") -> "Scaling":
        offset, scale, shift, next_offset, next_scale, next_shift = np.broadcast_arrays(*self, *after)
        merged = offset, scale * next_scale, (shift - next_offset) * next_scale + next_shift
        return Scaling(*(tuple(values.tolist()) for values in merged))


class Finish(NamedTuple):
    """Scale, then cast to the dtype of that name, then move the channels before the rows."""

    scaling: Scaling | None = None
    dtype: str | None = None
    channels_first: bool = False


NO_FINISH = Finish()


@lru_cache(maxsize=256)
def merge_finishes(first: Finish, second: Finish) -> Finish | None:
    """One finish that does both, or None where that would skip a rounding or mix up the axes."""
    per_channel = second.scaling is not None and len(second.scaling.scale) > 1
    if first.channels_first and (second.channels_first or per_channel):
        return None
    if (
        first.dtype
        and second.dtype
        and (first.dtype != "float32" or second.dtype not in ("float32", "float16", "bfloat16"))
    ):
        return None
    scaling = first.scaling or second.scaling
    if first.scaling and second.scaling:
        scaling = first.scaling.then(second.scaling)
    return Finish(scaling, second.dtype or first.dtype, first.channels_first or second.channels_first)


@lru_cache(maxsize=256)
def scaling_table(scaling: Scaling | None, channels: int) -> NDArray[np.float32]:
    """Offset, scale and shift as the rows of a (3, channels) array, for a compiled kernel."""
    table = np.empty((3, channels), np.float32)
    table[:] = scaling or ((0,), (1,), (0,))
    table.flags.writeable = False
    return table
