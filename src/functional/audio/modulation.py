"""Effects that mix a waveform with a copy whose delay rises and falls."""

from functools import lru_cache

import numpy as np

from ..._core import checks, limits
from ..._core.arrays import Array
from ..._core.enums import Interpolation, Modulation
from ..._core.keys import KeyLike
from ..primitives.audio.constants import Constant
from ..primitives.audio.delay import Mix, Sweep, swept_delay
from ..stages import transform
from .stage import AudioStage, by_rows, floats, keeping_half, on_rows

__all__ = ["flanger", "phaser"]

_MOST_CHANNELS = 4


@transform
def flanger(
    waveform: Array,
    sample_rate: int,
    delay: float = 0.0,
    depth: float = 2.0,
    regen: float = 0.0,
    width: float = 71.0,
    speed: float = 0.5,
    phase: float = 25.0,
    modulation: Modulation = Modulation.SINUSOIDAL,
    interpolation: Interpolation = Interpolation.LINEAR,
    *,
    key: KeyLike = None,
) -> Array:
    """Apply SoX's flanger to (..., channel, time), with up to 4 channels, and limit to [-1, 1].

    Args:
        delay: The shortest delay, from 0 to 30 ms.
        depth: What the sweep adds to it, from 0 to 10 ms.
        regen: The feedback, from -95 to 95 percent.
        width: The level of the delayed copy, from 0 to 100 percent.
        speed: Sweeps in a second, from 0.1 to 10.
        phase: How far each channel's sweep is ahead of the one before, from 0 to 100 percent.

    >>> F.flanger([[1.0, 0.0, 0.0, 0.0]], 1000, delay=2, depth=0, width=100)
    array([[0.5, 0. , 0.5, 0. ]])
    """
    rate = checks.count("sample_rate", sample_rate)
    shortest = checks.number("delay", delay, 0, 30) / 1000
    longest = shortest + checks.number("depth", depth, 0, 10) / 1000
    feedback, level = (
        checks.number("regen", regen, -95, 95) / 100,
        checks.number("width", width, 0, 100) / 100,
    )
    period = max(int(rate / checks.number("speed", speed, 0.1, 10)), 1)
    lead = checks.number("phase", phase, 0, 100) / 100
    sinusoidal = checks.member("modulation", modulation, Modulation) is Modulation.SINUSOIDAL
    taps = 2 if checks.member("interpolation", interpolation, Interpolation) is Interpolation.LINEAR else 3
    delays = _delays(sinusoidal, period, int(shortest * rate + 0.5), int(longest * rate + 0.5), whole=False)
    bottom = int(0.75 * period + 0.5)
    offsets = tuple(
        (bottom + int(channel * period * lead + 0.5)) % period for channel in range(_MOST_CHANNELS)
    )
    mix = Mix(1 / (1 + level), level * (1 - abs(feedback)) / (1 + level), 0.0)

    def apply(waveform: Array, batch_axes: int) -> Array:
        samples = floats(waveform, batch_axes, ("channel", "time"))
        channels = samples.shape[-2]
        if not 1 <= channels <= _MOST_CHANNELS:
            raise ValueError(
                f"expected (..., channel, time) with 1 to {_MOST_CHANNELS} channels, got {channels}"
            )
        sweep = Sweep(delays, offsets[:channels], taps)
        return keeping_half(by_rows(lambda rows: swept_delay(rows, sweep, feedback, mix), samples), waveform)

    return AudioStage(apply).timed()(waveform, key=key)


@transform
def phaser(
    waveform: Array,
    sample_rate: int,
    gain_in: float = 0.4,
    gain_out: float = 0.74,
    delay_ms: float = 3.0,
    decay: float = 0.4,
    mod_speed: float = 0.5,
    sinusoidal: bool = True,
    *,
    key: KeyLike = None,
) -> Array:
    """Apply SoX's phaser, an echo whose delay is swept, and limit to [-1, 1].

    Args:
        gain_in: A factor on the input, from 0 to 1.
        gain_out: A factor on the result.
        delay_ms: The longest delay, up to 5 ms. It is never less than one sample.
        decay: The level of each echo against the one before, from 0 to 0.99.
        mod_speed: Sweeps in a second, from 0.1 to 2.
        sinusoidal: False sweeps along a triangle.

    >>> F.phaser([1.0, 0.0, 0.0], 1000, gain_in=1, gain_out=1, delay_ms=1, decay=0.5)
    array([1.  , 0.5 , 0.25])
    """
    rate = checks.count("sample_rate", sample_rate)
    gain = checks.number("gain_in", gain_in, 0, 1) * checks.number("gain_out", gain_out, 0, 1e9)
    longest = max(int(checks.number("delay_ms", delay_ms, 0, 5) * 0.001 * rate + 0.5), 1)
    feedback = checks.number("decay", decay, 0, 0.99)
    period = max(int(rate / checks.number("mod_speed", mod_speed, 0.1, 2) + 0.5), 1)
    # The result is what enters the line. Feedback takes a sample, so the line is one shorter and one ahead.
    delays = _delays(checks.flag("sinusoidal", sinusoidal), period, longest - 1, 0, whole=True)
    sweep = Sweep(delays, ((int(0.25 * period + 0.5) + 1) % period,), 1)
    mix = Mix(gain, 0.0, gain * feedback)
    return on_rows(lambda rows: swept_delay(rows, sweep, feedback, mix)).timed()(waveform, key=key)


@lru_cache(maxsize=16)
def _delays(sinusoidal: bool, period: int, at_bottom: int, at_top: int, *, whole: bool) -> Constant:
    """One period of a wave that starts midway, on its way to the top."""
    limits.check_table("the sweep for this sample_rate and speed", (period,), 8)
    turns = np.arange(period) / period
    height = (np.sin(2 * np.pi * turns) + 1) / 2 if sinusoidal else np.abs(2 * ((turns + 0.75) % 1) - 1)
    delays = at_bottom + (at_top - at_bottom) * height
    # float32 on every backend, so that all take the same taps.
    return Constant((np.ceil(delays - 0.5) if whole else delays).astype(np.float32))
