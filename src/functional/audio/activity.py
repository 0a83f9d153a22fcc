"""Find where speech begins."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from ..._core import checks, limits
from ..._core.arrays import Array, fresh_copy, is_in_trace
from ..._core.enums import WindowType
from ..._core.keys import KeyLike
from ..primitives.audio.constants import Constant
from ..stages import PerSample, transform
from ..stages.base import quietly
from .arguments import moderate
from .framing import periodic_window
from .speech_meter import SpeechMeter
from .stage import by_rows, floats

__all__ = ["vad"]


@transform
def vad(
    waveform: Array,
    sample_rate: int,
    trigger_level: float = 7.0,
    trigger_time: float = 0.25,
    search_time: float = 1.0,
    allowed_gap: float = 0.25,
    pre_trigger_time: float = 0.0,
    boot_time: float = 0.35,
    noise_up_time: float = 0.1,
    noise_down_time: float = 0.01,
    noise_reduction_amount: float = 1.35,
    measure_freq: float = 20.0,
    measure_duration: float | None = None,
    measure_smooth_time: float = 0.4,
    hp_filter_freq: float = 50.0,
    lp_filter_freq: float = 6000.0,
    hp_lifter_freq: float = 150.0,
    lp_lifter_freq: float = 2000.0,
    *,
    key: KeyLike = None,
) -> Array:
    """Cut off what comes before the first speech, as SoX's `vad` does. Reverse the clip to trim its end.

    All leading axes are channels, cut at the same place. With no speech, only the first `pre_trigger_time`
    is left. The length depends on the values, so this waits for a device and cannot be traced. Times are in
    seconds and frequencies in Hz.

    Args:
        trigger_level: The level that counts as speech.
        trigger_time: The time constant of the level, which keeps short bursts from counting.
        search_time: How far before the trigger to look for quieter or shorter bursts to keep.
        allowed_gap: The longest pause between such bursts.
        pre_trigger_time: How much more to keep before them.
        boot_time: The stretch at the start from which the noise is first estimated.
        noise_up_time: The time constant of that estimate as the noise rises; at least `noise_down_time`.
        noise_down_time: The same as it falls.
        noise_reduction_amount: How many times the noise is subtracted.
        measure_freq: Measures in a second.
        measure_duration: The length of one. None means `2 / measure_freq`.
        measure_smooth_time: The time constant of the spectrum.
        hp_filter_freq: The lowest frequency that is measured, and `lp_filter_freq` the highest.
        hp_lifter_freq: The lowest pitch that is measured, and `lp_lifter_freq` the highest.

    >>> buzz = np.arange(8000) % 40 / 40 - 0.5
    >>> F.vad(np.concatenate([np.zeros(16000), buzz]), 8000).shape
    (8800,)
    """
    rate = checks.count("sample_rate", sample_rate)
    per_second = min(moderate("measure_freq", measure_freq), rate)

    def seconds(name: str, value: float) -> float:
        return checks.number(name, value, 0, checks.INT32_MAX)

    def keep(name: str, time_constant: float) -> float:
        return math.exp(-1 / (time_constant * per_second)) if seconds(name, time_constant) else 0.0

    duration = 2 / per_second if measure_duration is None else seconds("measure_duration", measure_duration)
    length = int(rate * (duration or 2 / per_second) + 0.5)
    size = max(1 << (length - 1).bit_length(), 16)
    limits.check_table("the window for this sample_rate and measure_duration", (size,), 8)
    low = max(int(moderate("hp_filter_freq", hp_filter_freq) / rate * size + 0.5), 1)
    high = min(int(moderate("lp_filter_freq", lp_filter_freq) / rate * size + 0.5), size // 2)
    shortest = math.ceil(rate / 2 / moderate("lp_lifter_freq", lp_lifter_freq))
    longest = min(math.floor(rate / 2 / moderate("hp_lifter_freq", hp_lifter_freq)), size // 4)
    for kind, empty in (("filter", high <= low or length == 0), ("lifter", longest <= shortest)):
        if empty:
            raise ValueError(
                f"there is nothing to measure from hp_{kind}_freq up to lp_{kind}_freq; widen that range, or "
                "raise measure_duration"
            )
    meter = SpeechMeter(
        Constant(np.pad(_hann(length), (0, size - length))),
        length,
        int(rate / per_second + 0.5),
        slice(low, high),
        Constant(_hann(high - low)),
        slice(shortest, longest),
        int(seconds("boot_time", boot_time) * per_second - 0.5) + 1,
        keep("measure_smooth_time", measure_smooth_time),
        keep("noise_up_time", noise_up_time),
        keep("noise_down_time", noise_down_time),
        checks.number("noise_reduction_amount", noise_reduction_amount, low=0),
    )
    if noise_up_time < noise_down_time:
        raise ValueError(
            f"noise_up_time must be at least noise_down_time, {noise_down_time}, got {noise_up_time}"
        )
    threshold, keep_level = checks.number("trigger_level", trigger_level), keep("trigger_time", trigger_time)
    searched = max(math.ceil(seconds("search_time", search_time) * per_second), 1)
    gap = int(seconds("allowed_gap", allowed_gap) * per_second + 0.5)
    lead = int(seconds("pre_trigger_time", pre_trigger_time) * rate + 0.5)

    @quietly
    def trim(rows: Array) -> Array:
        if is_in_trace(rows):
            raise TypeError("Vad cannot be traced, since the length of its result depends on the values")
        recent: deque[Array] = deque(maxlen=searched)
        smoothed = np.zeros(rows.shape[0])
        for measure, levels in enumerate(meter.levels(rows)):
            if np.isnan(levels).any():  # No later level could trigger, so the speech would be dropped.
                raise ValueError("the waveform holds NaN or infinity, so Vad cannot measure it")
            recent.appendleft(levels)
            smoothed = keep_level * smoothed + (1 - keep_level) * levels
            if (triggered := smoothed >= threshold).any():
                # As in SoX, the channels before the first to trigger are not searched.
                histories = np.array([*recent, np.zeros_like(levels)][:searched]).T[triggered.argmax() :]
                back = max(_onset(history, threshold, gap) for history in histories)
                return fresh_copy(
                    rows[:, min(max((measure - back) * meter.period - lead, 0), rows.shape[-1]) :]
                )
        return fresh_copy(rows[:, : min(lead, rows.shape[-1])])

    return PerSample(lambda batch_axes, x: by_rows(trim, floats(x, batch_axes)), vectorised=False)(
        waveform, key=key
    )


def _hann(length: int) -> Array:
    return 2 / math.sqrt(length) * periodic_window(WindowType.HANN, length)


def _onset(levels: Sequence[float], threshold: float, gap: int) -> int:
    """How many measures ago the bursts that led up to the trigger began. The newest level is first."""
    burst: float = math.inf
    onset = len(levels)
    for age, level in enumerate(levels):
        if level >= threshold and age <= burst + gap:
            burst = onset = age
        elif level == 0 and burst >= onset:
            onset = age
    return min(onset, len(levels) - 1)
