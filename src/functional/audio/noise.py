"""Add noise at a ratio to the signal."""

import math
from functools import cache

import numpy as np

from ..._core import checks, draws, varying
from ..._core.arrays import Array, beside, namespace
from ..._core.draws import Drawn
from ..._core.enums import WindowType
from ..._core.keys import Key, KeyLike
from ..._core.varying import Varying
from ..primitives.audio.constants import Constant
from ..primitives.audio.convolution import convolved
from ..primitives.audio.noise import looped, table_noise
from ..primitives.audio.padded import zero_beyond
from ..primitives.audio.samples import add_scaled, as_complex
from ..stages import Stage, transform
from .arguments import amplitude_ratio, check_decibels
from .extents import length_of, together, up_to
from .framing import periodic_window
from .levels import energy_of, ratio
from .sounds import Sounds, check_sounds
from .stage import as_factor, map_audio, per_clip, per_row

__all__ = ["add_noise"]

_COLOR_TAPS = 1024


@transform
def add_noise(
    waveform: Array,
    snr_db: Varying = 10.0,
    clips: Sounds | None = None,
    *,
    color: Varying = 0.0,
    key: KeyLike,
) -> Array:
    """Add noise whose power is exactly `snr_db` decibels below the clip's. Silence stays silent.

    Args:
        clips: Your own noises, at the waveform's sample rate. One is drawn, and a place in it to start; a
            short one repeats. All channels get the same. Without any, each gets Gaussian noise of its own.
        color: The power of Gaussian noise falls as the frequency to this power, down to a thousandth of the
            sample rate: 0 is white, 1 pink, 2 brown, and -1 blue.

    >>> tone = np.sin(np.arange(1000.0))
    >>> added = F.add_noise(tone, 20, key=0) - tone
    >>> round(float((tone @ tone) / (added @ added)))
    100
    """
    snr_db, color = check_decibels("snr_db", snr_db), varying.number("color", color, -4, 4)
    is_white = draws.is_number(color) and color == 0
    if clips is not None and not is_white:
        raise ValueError("color is for Gaussian noise, so it cannot be given with clips")
    if clips is not None:
        return _from_clips(check_sounds("clips", clips), snr_db)(waveform, key=key)

    def apply(
        x: Array, batch_axes: int, lengths: Array | None, key: Key, snr_db: Drawn, color: Drawn
    ) -> Array:
        if 0 in x.shape:
            return x
        xp, count = namespace(x), x.shape[-1]
        if is_white:
            return _mixed(x, white_noise(x, batch_axes, key, count, lengths), batch_axes, snr_db)
        noise = xp.reshape(white_noise(x, batch_axes, key, count + _COLOR_TAPS), (-1, count + _COLOR_TAPS))
        noise = convolved(noise, _coloring(per_row(color, x), x), _COLOR_TAPS, count)
        noise = zero_beyond(xp.reshape(noise, x.shape), lengths)
        return _mixed(x, noise, batch_axes, snr_db)

    return map_audio(apply, snr_db=snr_db, color=color)(waveform, key=key)


def _from_clips(clips: tuple[Array, ...], snr_db: Varying) -> Stage:
    checks.integer("the number of samples in clips", sum(map(len, clips)))
    sounds, sizes = Constant(np.concatenate(clips)), np.array([*map(len, clips)], np.int32)
    firsts = sizes.cumsum(dtype=np.int32) - sizes

    def draw(blank: Array, key: Key, lengths: Array | None) -> dict[str, Drawn]:
        for_clip, for_offset = draws.words(key)
        clip = draws.below(for_clip, len(sizes))
        size, length = together(draws.entry(sizes, clip), length_of(blank, lengths))
        offset = up_to(for_offset, draws.where(size >= length, size - length, size - 1))
        return {"clip": clip, "offset": offset, "_part": (draws.entry(firsts, clip), size, offset)}

    def apply(
        x: Array, batch_axes: int, lengths: Array | None, _part: tuple[Drawn, ...], snr_db: Drawn
    ) -> Array:
        if 0 in x.shape:
            return x
        xp = namespace(x)
        first, size, offset = (xp.reshape(per_clip(value, x), (-1, 1)) for value in _part)
        noise = zero_beyond(looped(sounds.like(x), first, size, offset, x.shape[-1]), lengths)
        return _mixed(
            x, xp.reshape(noise, (-1, *[1] * (x.ndim - 2), x.shape[-1])[-x.ndim :]), batch_axes, snr_db
        )

    return map_audio(apply, draw, snr_db=snr_db)


def _mixed(x: Array, noise: Array, batch_axes: int, snr_db: Drawn) -> Array:
    sharing = math.prod(x.shape) / math.prod(noise.shape)
    level = ratio(energy_of(x, batch_axes), sharing * energy_of(noise, batch_axes), root=True)
    return add_scaled(x, noise, level * as_factor(amplitude_ratio(-snr_db), x))


def white_noise(x: Array, batch_axes: int, key: Key, count: int, lengths: Array | None = None) -> Array:
    """Like `x`, with `count` samples. Each channel has a key of its own, so that none depends on `count`."""
    xp, channels = namespace(x), np.arange(math.prod(x.shape[batch_axes:-1]), dtype=np.uint32)
    keys = Key(
        *(words.reshape(-1) for words in (key if key.is_single else key.at((..., None))).fold_in(channels))
    )
    rows = xp.reshape(x, (math.prod(x.shape[:-1]), x.shape[-1]))
    return xp.reshape(table_noise(rows, keys, _normal(), count, per_row(lengths, x)), (*x.shape[:-1], count))


@cache
def _normal() -> Constant:
    from statistics import NormalDist  # It is slow to import.

    return Constant(np.array([*map(NormalDist().inv_cdf, draws.quantiles())], np.float32))


def _coloring(colors: Array, x: Array) -> Array:
    """For a column of colours, the responses of the filters that give them to white noise."""
    xp, bins = namespace(x), np.arange(_COLOR_TAPS // 2 + 1)
    gains = beside(np.maximum(bins, 1) / len(bins), x, x.dtype) ** (xp.astype(colors, x.dtype) / -2)
    centred = xp.fft.irfft(as_complex(gains * beside((-1.0) ** bins * (bins > 0), x, x.dtype)), n=_COLOR_TAPS)
    return centred * beside(periodic_window(WindowType.HANN, _COLOR_TAPS), x, x.dtype)
