"""From Kaldi's options to its window and its mel filters."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from ..._core import checks, limits
from ..._core.arrays import Array
from ..primitives.audio.constants import Constant
from ..primitives.audio.kaldi import Analysis
from .arguments import moderate, named

# Of the angle around the frame, and Blackman's coefficient.
_WINDOWS: dict[str, Callable[[Array, float], Array]] = {
    "povey": lambda turn, _: (0.5 - 0.5 * np.cos(turn)) ** 0.85,
    "hanning": lambda turn, _: 0.5 - 0.5 * np.cos(turn),
    "hamming": lambda turn, _: 0.54 - 0.46 * np.cos(turn),
    "blackman": lambda turn, level: level - 0.5 * np.cos(turn) + (0.5 - level) * np.cos(2 * turn),
    "rectangular": lambda turn, _: np.ones_like(turn),
}
_MEL_KNEE = 700


def analysis_of(use_power: bool = True, use_log_fbank: bool = True, **options: Any) -> Analysis:
    def checked(check: Callable[..., Any], name: str, *bounds: Any) -> Any:
        return check(name, options[name], *bounds)

    def samples(name: str, fewest: int) -> int:
        count = int(rate * checked(moderate, name) * 0.001)
        return checks.integer(f"{name}, in samples,", count, fewest, 2**30)

    rate = checked(moderate, "sample_rate")
    size, hop = samples("frame_length", 2), samples("frame_shift", 1)
    n_fft = 1 << (size - 1).bit_length() if checked(checks.flag, "round_to_power_of_two") else size
    low, high = checked(checks.number, "low_freq", 0), checked(checks.number, "high_freq", -rate, rate / 2)
    high += rate / 2 if high <= 0 else 0
    if low >= high:
        raise ValueError(f"low_freq must be below high_freq, which comes to {high:g} Hz, got {low:g}")
    warp, start, end = (
        checked(moderate, "vtln_warp"),
        checked(checks.number, "vtln_low"),
        checked(checks.number, "vtln_high"),
    )
    start, end = start * max(warp, 1), (end + (rate / 2 if end < 0 else 0)) * min(warp, 1)
    if warp != 1 and not (low < start < end < high and low < start / warp and end / warp < high):
        raise ValueError(
            f"vtln_low and vtln_high must lie in order between {low:g} and {high:g} Hz, with room for "
            f"vtln_warp={warp:g}; they come to {start:g} and {end:g}"
        )
    bends = () if warp == 1 else (start, end)
    return Analysis(
        _window(
            checked(named, "window_type", tuple(_WINDOWS)),
            size,
            checked(checks.number, "blackman_coeff", -1, 1),
        ),
        hop,
        n_fft,
        checked(checks.flag, "remove_dc_offset"),
        checked(checks.probability, "preemphasis_coefficient"),
        checked(checks.flag, "raw_energy"),
        2 if checks.flag("use_power", use_power) else 1,
        _filters(checked(checks.count, "num_mel_bins"), n_fft, rate, (low, *bends, high), warp),
        checks.flag("use_log_fbank", use_log_fbank),
    )


@lru_cache(maxsize=32)
def _window(kind: str, size: int, blackman_coeff: float) -> Constant:
    limits.check_table("the window for this frame_length", (size,), 8)
    return Constant(_WINDOWS[kind](np.linspace(0, 2 * np.pi, size), blackman_coeff))


@lru_cache(maxsize=32)
def _filters(count: int, n_fft: int, rate: float, knots: tuple[float, ...], warp: float) -> Constant:
    """Triangles over mels, whose scale cancels. All `knots` but the two ends move by the warp, in Hz."""
    limits.check_table("the bank of filters", (count, n_fft // 2 + 1), 8)
    low, *bends, high = knots
    even = _MEL_KNEE * np.expm1(np.linspace(np.log1p(low / _MEL_KNEE), np.log1p(high / _MEL_KNEE), count + 2))
    corners = np.log1p(np.interp(even, knots, [low, *(hz / warp for hz in bends), high]) / _MEL_KNEE)[:, None]
    left, peak, right = corners[:-2], corners[1:-1], corners[2:]
    mels = np.log1p(np.fft.rfftfreq(n_fft, 1 / rate) / _MEL_KNEE)
    return Constant(np.maximum(np.minimum((mels - left) / (peak - left), (right - mels) / (right - peak)), 0))
