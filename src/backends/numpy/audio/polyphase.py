"""Resample with BLAS, which reads the input and writes the result where they lie."""

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.audio.polyphase import Bands, Sinc, bands_of, resample_periods
from ....functional.primitives.audio.samples import excerpt, frames_of
from ...registry import register
from .blocks import blocks

# A call for each group pays only if it covers enough periods.
_FEWEST_PERIODS = 48


@register("polyphase", "numpy")
def polyphase(rows: Array, sinc: Sinc, length: int) -> Array:
    return polyphase_into(rows, sinc, np.empty((len(rows), length), rows.dtype))


def polyphase_into(rows: Array, sinc: Sinc, out: Array) -> Array:
    bands = bands_of(sinc, rows.dtype.name)
    whole, rest = divmod(out.shape[1], bands.up)
    for some, periods in blocks(len(rows), whole + (rest > 0), max(bands.up, bands.down) // 4 + 1, fewest=4):
        target = out[some, periods.start * bands.up : periods.stop * bands.up]
        count = periods.stop - periods.start
        if count * len(target) < _FEWEST_PERIODS:
            target[...] = resample_periods(rows[some], bands, periods.start, count)[:, : target.shape[1]]
        elif periods.stop <= whole:
            _by_groups(rows[some], bands, periods.start, target.reshape(-1, count, bands.up, copy=False))
        else:
            outputs = np.empty((len(target), count, bands.up), rows.dtype)
            _by_groups(rows[some], bands, periods.start, outputs)
            target[...] = outputs.reshape(len(target), -1)[:, : target.shape[1]]
    return out


def _by_groups(rows: Array, bands: Bands, first: int, out: Array) -> None:
    """Fill `out`, of shape (rows, periods, outputs in a period), from period number `first` on."""
    _, span, group = bands.weights.values.shape
    offsets = (bands.starts - bands.starts[0]).tolist()
    start, width = int(bands.starts[0]) + first * bands.down, offsets[-1] + span
    needed = np.ascontiguousarray(excerpt(rows, start, start + (out.shape[1] - 1) * bands.down + width))
    periods = frames_of(needed, width, bands.down)
    for index, (offset, weights) in enumerate(zip(offsets, bands.weights.values, strict=True)):
        target = out[..., index * group : (index + 1) * group]
        np.matmul(periods[..., offset : offset + span], weights[:, : target.shape[-1]], out=target)
