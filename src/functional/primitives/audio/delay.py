"""A delay line whose length is swept, with feedback: the heart of the flanger and the phaser."""

import math
from typing import NamedTuple

import numpy as np

from ...._core.arrays import Array, beside, device_of, namespace
from ...._core.dispatch import primitive
from ..control import Arrays
from .constants import Constant
from .loops import iterate
from .samples import clip_samples, pad_time


class Sweep(NamedTuple):
    """At time n, row r is delayed by `delays[(n + offsets[r % len(offsets)]) % len(delays)]` samples.

    With 1 tap the delays are whole. With 2 or 3, a line or a parabola is laid through the samples at the
    whole delay and the one or two before.
    """

    delays: Constant
    offsets: tuple[int, ...]
    taps: int


class Mix(NamedTuple):
    """The weights of the input, of the delayed signal, and of the delayed signal one sample earlier."""

    dry: float
    wet: float
    earlier_wet: float


@primitive
def swept_delay(rows: Array, sweep: Sweep, feedback: float, mix: Mix) -> Array:
    """Feed the line `x[n] + feedback * wet[n - 1]`, where `wet` is what comes out. Mix, and limit to [-1, 1].

    The line starts silent, and `abs(feedback) < 1`. This body adds one echo of the whole clip at a time.
    """
    xp = namespace(rows)
    channels, length = len(sweep.offsets), rows.shape[-1]
    clips = xp.reshape(rows, (rows.shape[0] // channels, channels, length))
    reach = int(sweep.delays.values.max()) + sweep.taps
    sources, weights = _taps(rows, sweep, reach)

    def delayed(line: Array) -> Array:
        flat = xp.reshape(pad_time(line, reach, 0), (clips.shape[0], channels * (reach + length)))
        total = sum(w * xp.take(flat, sources - tap, axis=-1) for tap, w in enumerate(weights))
        return xp.reshape(total, clips.shape)

    def earlier(wet: Array) -> Array:
        return pad_time(wet, 1, 0)[..., :length]

    def add_echo(wet: Array) -> Arrays:
        return (delayed(clips + feedback * earlier(wet)),)

    [wet] = iterate(rows, (delayed(clips),), add_echo, audible_echoes(rows, feedback))
    mixed = mix.dry * clips + mix.wet * wet + mix.earlier_wet * earlier(wet)
    return clip_samples(xp.reshape(mixed, rows.shape))


def audible_echoes(rows: Array, feedback: float) -> int:
    """After this many, all further echoes together are lost in rounding."""
    precision = float(namespace(rows).finfo(rows.dtype).eps)
    count = math.log(precision * (1 - abs(feedback)), abs(feedback)) if feedback else 0
    return min(math.ceil(count), int(rows.shape[-1]))


def _taps(rows: Array, sweep: Sweep, reach: int) -> tuple[Array, list[Array]]:
    """Where each output's newest tap is among the channels, padded and laid end to end; and the weights."""
    xp = namespace(rows)
    channels, length = len(sweep.offsets), rows.shape[-1]
    time = xp.arange(length, device=device_of(rows))
    phases = (time + beside(np.array(sweep.offsets), rows)[:, None]) % sweep.delays.values.size
    delays = xp.take(sweep.delays.like(rows), xp.reshape(phases, (channels * length,)))
    whole = xp.floor(delays)
    now = time + beside(reach + (reach + length) * np.arange(channels), rows)[:, None]
    sources = xp.reshape(now, (channels * length,)) - xp.astype(whole, now.dtype)
    part = delays - whole
    if sweep.taps == 3:
        return sources, [(1 - part) * (1 - part / 2), part * (2 - part), part * (part - 1) / 2]
    return sources, [1 - part, part][: sweep.taps]
