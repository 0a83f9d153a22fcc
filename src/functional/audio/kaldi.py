"""The speech features of Kaldi (Povey and others, 2011), with the options that torchaudio has for them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core import checks
from ..._core.arrays import Array, contiguous, device_of, namespace
from ..._core.blocks import joined
from ..._core.enums import BorderType, NormMode
from ..._core.keys import Key, KeyLike
from ..primitives.audio.constants import Constant
from ..primitives.audio.kaldi import LEAST, kaldi_bands
from ..primitives.audio.padded import along_first, pad_clips, zero_beyond
from ..primitives.audio.samples import add_scaled, check_length
from ..primitives.projection import project
from ..stages import Stage, transform
from .banks import cosines
from .kaldi_options import analysis_of
from .noise import white_noise
from .stage import AudioStage, as_factor, floats, per_row

__all__ = ["kaldi_fbank", "kaldi_mfcc"]


@transform
def kaldi_fbank(
    waveform: Array,
    sample_rate: float = 16000,
    *,
    num_mel_bins: int = 23,
    frame_length: float = 25.0,
    frame_shift: float = 10.0,
    snip_edges: bool = True,
    min_duration: float = 0.0,
    channel: int = -1,
    dither: float = 0.0,
    remove_dc_offset: bool = True,
    preemphasis_coefficient: float = 0.97,
    window_type: str = "povey",
    blackman_coeff: float = 0.42,
    round_to_power_of_two: bool = True,
    low_freq: float = 20.0,
    high_freq: float = 0.0,
    vtln_warp: float = 1.0,
    vtln_low: float = 100.0,
    vtln_high: float = -500.0,
    use_power: bool = True,
    use_log_fbank: bool = True,
    use_energy: bool = False,
    raw_energy: bool = True,
    energy_floor: float = 1.0,
    htk_compat: bool = False,
    subtract_mean: bool = False,
    time_last: bool = False,
    key: KeyLike = None,
) -> Array:
    """Kaldi's log mel energies: from (..., time) to (..., frames, bins). Too short a clip has no frames.

    Kaldi itself reads 16-bit samples unscaled, so for its values multiply a waveform by 32768 first.

    Args:
        frame_length: In milliseconds, like `frame_shift`.
        snip_edges: Keep only frames that lie wholly inside. Otherwise mirror the ends, for a frame a shift.
        min_duration: A clip of fewer seconds has no frames.
        channel: Take only this one of (..., channel, time). -1 keeps all the leading axes.
        dither: The deviation of Gaussian noise to add to the waveform, which needs a key.
        window_type: "povey", "hanning", "hamming", "blackman" or "rectangular".
        round_to_power_of_two: Pad each frame with zeros to such a length.
        high_freq: Up to 0, it counts from half of `sample_rate`. So does a negative `vtln_high`.
        vtln_warp: Divide the filters' frequencies by this, between `vtln_low` and `vtln_high`.
        use_power: Sum powers into the bands, rather than magnitudes.
        use_energy: Add the log of the frame's energy as the first bin or, with `htk_compat`, the last.
        raw_energy: Measure that before the pre-emphasis and the window.
        subtract_mean: Give each bin a mean of 0 over the clip.
        time_last: Give (..., bins, frames), which is what the other ops take.

    >>> F.kaldi_fbank(np.zeros((2, 16000), np.float32), 16000, num_mel_bins=80).shape
    (2, 98, 80)
    """
    options = dict(locals())

    def arrange(energy: Array, bands: Array) -> list[Array]:
        return [bands] if not use_energy else [bands, energy] if htk_compat else [energy, bands]

    return _features(arrange, **options)(waveform, key=key)


@transform
def kaldi_mfcc(
    waveform: Array,
    sample_rate: float = 16000,
    *,
    num_ceps: int = 13,
    cepstral_lifter: float = 22.0,
    num_mel_bins: int = 23,
    frame_length: float = 25.0,
    frame_shift: float = 10.0,
    snip_edges: bool = True,
    min_duration: float = 0.0,
    channel: int = -1,
    dither: float = 0.0,
    remove_dc_offset: bool = True,
    preemphasis_coefficient: float = 0.97,
    window_type: str = "povey",
    blackman_coeff: float = 0.42,
    round_to_power_of_two: bool = True,
    low_freq: float = 20.0,
    high_freq: float = 0.0,
    vtln_warp: float = 1.0,
    vtln_low: float = 100.0,
    vtln_high: float = -500.0,
    use_energy: bool = False,
    raw_energy: bool = True,
    energy_floor: float = 1.0,
    htk_compat: bool = False,
    subtract_mean: bool = False,
    time_last: bool = False,
    key: KeyLike = None,
) -> Array:
    """The cosine transform of `kaldi_fbank`, whose arguments it takes: (..., frames, num_ceps).

    Args:
        cepstral_lifter: How strongly to raise the higher coefficients. 0 leaves them.
        use_energy: Put the log of the frame's energy in place of coefficient 0.
        htk_compat: Move that coefficient to the end, and scale it as HTK does.

    >>> F.kaldi_mfcc(np.zeros(16000, np.float32), 16000).shape
    (98, 13)
    """
    options = dict(locals())
    bins, lifter = (
        checks.count("num_mel_bins", num_mel_bins),
        checks.number("cepstral_lifter", cepstral_lifter, 0, 1e9),
    )
    count = checks.integer("num_ceps", num_ceps, 1, bins)
    transform = cosines(count, bins, NormMode.ORTHO).values
    weights = 1 + lifter / 2 * np.sin(np.pi * np.arange(count) / max(lifter, 1e-9))
    weights[0] *= math.sqrt(2) if htk_compat else 1
    basis = Constant(transform * weights[:, None])

    def arrange(energy: Array, bands: Array) -> list[Array]:
        cepstra = project(basis.like(bands), bands)
        first, others = energy if use_energy else cepstra[..., :1, :], cepstra[..., 1:, :]
        return [others, first] if htk_compat else [first, others]

    return _features(arrange, **options)(waveform, key=key)


def _features(arrange: Callable[[Array, Array], list[Array]], **options: Any) -> Stage:
    """`arrange` turns the log energies and the bands, both (..., bins, frames), into the result's parts."""
    analysis = analysis_of(**options)
    size, hop = analysis.window.values.size, analysis.hop
    snips, centres, time_last, _, _ = (
        checks.flag(name, options[name])
        for name in ("snip_edges", "subtract_mean", "time_last", "use_energy", "htk_compat")
    )
    dither, floor, seconds = (
        checks.number(name, options[name], 0, 1e9) for name in ("dither", "energy_floor", "min_duration")
    )
    shortest = min(math.ceil(seconds * options["sample_rate"]), checks.INT32_MAX)
    channel = checks.integer("channel", options["channel"], -1)

    def frame_counts(lengths: Array) -> Array:
        counts = (lengths - size) // hop + 1 if snips else (lengths + hop // 2) // hop
        kept = (lengths >= shortest) & (counts > 0)
        return counts * kept if isinstance(lengths, int) else namespace(lengths).where(kept, counts, 0)

    def measure(waveform: Array, batch_axes: int, lengths: Array | None, key: Key | None) -> list[Array]:
        """The parts of the result, each (..., bins, frames)."""
        x, xp = floats(waveform, batch_axes), namespace(waveform)
        if channel >= 0:
            x = x if x.ndim > batch_axes + 1 else x[..., None, :]
            if channel >= x.shape[-2]:
                raise ValueError(f"channel is {channel}, but the waveform has only {x.shape[-2]}")
            x = x[..., channel, :]
        leading, frames, bins = x.shape[:-1], frame_counts(x.shape[-1]), len(analysis.bank.values)
        check_length(x, 1 + bins, frames)
        if frames == 0 or 0 in leading:
            energy, bands = (
                xp.zeros((*leading, n, frames), dtype=x.dtype, device=device_of(x)) for n in (1, bins)
            )
            return arrange(energy, bands)
        if key:
            x = add_scaled(x, white_noise(x, batch_axes, key, x.shape[-1], lengths), dither)
        if not snips:
            margin = size // 2 - hop // 2
            x = pad_clips(x, lengths, max(margin, 0), size, BorderType.SYMMETRIC)
            x = x[..., max(-margin, 0) :][..., : (frames - 1) * hop + size]
        counts = None if lengths is None else per_row(frame_counts(lengths), x)
        sums = kaldi_bands(xp.reshape(x, (-1, x.shape[-1])), analysis, counts)
        energy, bands = (xp.reshape(part, (*leading, -1, frames)) for part in sums)
        return arrange(xp.log(xp.maximum(energy, max(floor, LEAST))), bands)

    def apply(waveform: Array, batch_axes: int, lengths: Array | None, key: Key | None = None) -> Array:
        xp, result = namespace(waveform), joined(measure(waveform, batch_axes, lengths, key), axis=-2)
        if centres and result.shape[-1]:
            counts = None if lengths is None else along_first(frame_counts(lengths), result)
            total = xp.sum(zero_beyond(result, counts), axis=-1, keepdims=True)
            result = result - total / (
                result.shape[-1] if counts is None else as_factor(xp.maximum(counts, 1), total)
            )
        return result if time_last else contiguous(result.mT)

    def dithered(waveform: Array, batch_axes: int, lengths: Array | None, key: Key) -> Array:
        return apply(waveform, batch_axes, lengths, key)

    return AudioStage(dithered if dither else apply).timed(frame_counts, gives=-1 if time_last else -2)
