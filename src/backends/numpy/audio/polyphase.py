"""Resample a block at a time, reading the input and writing the result where they lie."""

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.audio.polyphase import Sinc, bands_of
from ....functional.primitives.audio.samples import excerpt
from ...registry import register
from ..deferred import compiled_module
from .blocks import blocks, read_only


@register("polyphase", "numpy", requires=["numba"], extra="cpu")
def polyphase(rows: Array, sinc: Sinc, length: int) -> Array:
    return polyphase_into(rows, sinc, np.empty((len(rows), length), rows.dtype))


def polyphase_into(rows: Array, sinc: Sinc, out: Array) -> Array:
    bands, loops = bands_of(sinc, rows.dtype.name), compiled_module("audio.polyphase_loops")
    weights, offsets = read_only(bands.weights.values), bands.starts - bands.starts[0]
    width, count = int(offsets[-1]) + weights.shape[1], -(-out.shape[1] // bands.up)
    for some, periods in blocks(len(rows), count, max(bands.up, bands.down) // 4 + 1, loops.PERIODS_AT_ONCE):
        start = int(bands.starts[0]) + periods.start * bands.down
        needed = excerpt(rows[some], start, start + (periods.stop - periods.start - 1) * bands.down + width)
        targets = out[some, periods.start * bands.up : periods.stop * bands.up]
        for samples, target in zip(needed, targets, strict=True):
            loops.filter_periods(read_only(samples), weights, offsets, bands.down, bands.up, target)
    return out
