"""Play each row at a pace of its own.

A pace is a whole number of thousandths, so that every position is exact at any length. `paces` and `lengths`
are int32 columns, the rows are zeros past their lengths, and what follows a row's new length is arbitrary.
"""

import math

from ...._core.arrays import Array, namespace
from ...._core.dispatch import primitive
from .constants import Constant
from .fourier import band_powers, direction, overlap_add_clips
from .padded import at_times, scaled_up, times, zero_beyond
from .polyphase import Sinc
from .samples import excerpt, pad_time

UNCHANGED = 1000
HOPS_IN_A_FRAME = 4
_ZEROS, _ROLLOFF = 6, 0.99  # The defaults of `resample`.


def sinc_for(pace: int) -> Sinc:
    common = math.gcd(pace, UNCHANGED)
    return Sinc(pace // common, UNCHANGED // common, _ZEROS, _ROLLOFF, None)


def _positions(paces: Array, count: int) -> tuple[Array, Array]:
    """Where each of `count` outputs reads: a whole index, and thousandths."""
    steps = times(paces, count)
    rest = steps % UNCHANGED * paces
    return steps // UNCHANGED * paces + rest // UNCHANGED, rest % UNCHANGED


@primitive
def resample_rows(rows: Array, paces: Array, lengths: Array, count: int, fastest: int) -> Array:
    """`count` samples of `polyphase` with the filter `sinc_for` each pace, of which none passes `fastest`."""
    xp, reach, periods = namespace(rows), sinc_for(fastest).reach, -(-count // UNCHANGED)
    before, parts = _positions(paces, periods * UNCHANGED)
    cutoffs = _ROLLOFF * xp.minimum(UNCHANGED / xp.astype(paces, rows.dtype), 1.0)
    shares = xp.astype(parts[:, :UNCHANGED], rows.dtype) / UNCHANGED
    padded, shape = pad_time(rows, reach, 1), (rows.shape[0], periods, UNCHANGED)

    def term(offset: int) -> Array:
        angles = (offset - shares) * cutoffs * math.pi
        sinc = xp.where(angles == 0, 1.0, xp.sin(angles) / xp.where(angles == 0, 1.0, angles))
        window = xp.where(xp.abs(angles) < _ZEROS * math.pi, xp.cos(angles / (2 * _ZEROS)) ** 2, 0.0)
        weights = xp.where(paces == UNCHANGED, float(offset == 0), cutoffs * sinc * window)
        inputs = at_times(padded, xp.minimum(before + (reach + offset), padded.shape[-1] - 1))
        return xp.reshape(inputs, shape) * weights[:, None, :]

    total = sum(map(term, range(1 - reach, reach)), term(reach))
    return xp.reshape(total, (rows.shape[0], periods * UNCHANGED))[:, :count]


@primitive
def stretch_rows(rows: Array, paces: Array, lengths: Array, count: int, window: Constant) -> Array:
    """`count` samples from a phase vocoder, whose frames are centred by padding with zeros."""
    xp, margin, hop = namespace(rows), window.values.size // 2, window.values.size // HOPS_IN_A_FRAME
    frames = lengths // hop + 1
    spectra = band_powers(pad_time(rows, margin, margin), window, hop, 0, None)
    spectra = pad_time(zero_beyond(spectra, frames), 0, 2)
    before, parts = (x[:, None, :] for x in _positions(paces, (count + margin) // hop + 1))
    before, shares = xp.minimum(before, spectra.shape[-1] - 2), xp.astype(parts, rows.dtype) / UNCHANGED
    sizes, directions = xp.abs(spectra), direction(spectra)
    magnitudes = at_times(sizes, before) * (1 - shares) + at_times(sizes, before + 1) * shares
    turns = at_times(directions[..., 1:] * xp.conj(directions[..., :-1]), before[..., :-1])
    phases = xp.cumulative_prod(xp.concat([directions[..., :1], turns], axis=-1), axis=-1)
    counts = scaled_up(frames, UNCHANGED, paces)
    stretched = zero_beyond(phases * (magnitudes / xp.abs(phases)), counts)
    result = excerpt(overlap_add_clips(stretched.mT, counts, window, hop), margin, margin + count)
    return xp.where(paces == UNCHANGED, excerpt(rows, 0, count), result)
