"""Estimate the pitch."""

import math
from functools import lru_cache

import numpy as np

from ..._core import checks, limits
from ..._core.arrays import Array, namespace
from ..._core.dtypes import cast
from ..._core.enums import BorderType
from ..._core.keys import KeyLike
from ..primitives.audio.constants import Constant
from ..primitives.audio.correlation import lag_products
from ..primitives.audio.samples import check_length, excerpt, frames_of, pad_time
from ..primitives.projection import project
from ..stages import transform
from .arguments import moderate
from .stage import AudioStage, by_rows, floats, require_floats

__all__ = ["detect_pitch_frequency"]

_EPSILON = 1e-9
# A period also matches at its multiples, so a short one wins if it is nearly as good as the best.
_NEARLY = 0.99


@transform
def detect_pitch_frequency(
    waveform: Array,
    sample_rate: int,
    frame_time: float = 0.01,
    win_length: int = 30,
    freq_low: float = 85,
    freq_high: float = 3400,
    *,
    key: KeyLike = None,
) -> Array:
    """The pitch in Hz of each frame of float samples, by normalised cross-correlation, as float32.

    Every frame gets a pitch, even one of noise or silence.

    Args:
        frame_time: The length of a frame, in seconds.
        win_length: The frames in a running median. The result is `win_length // 2` frames short at its end.
        freq_low: The lowest pitch to look for.
        freq_high: The highest.

    >>> F.detect_pitch_frequency(np.sin(np.arange(800) * np.pi / 40), 16000, win_length=3)
    array([200., 200., 200., 200.], dtype=float32)
    """
    sample_rate, win_length = checks.count("sample_rate", sample_rate), checks.count("win_length", win_length)
    size = math.ceil(sample_rate * moderate("frame_time", frame_time))
    lags = math.ceil(sample_rate / moderate("freq_low", freq_low))
    skipped = math.ceil(sample_rate / moderate("freq_high", freq_high))
    if skipped >= lags:
        raise ValueError(
            f"freq_high must be above freq_low by a sample's period, got {freq_high} and {freq_low}"
        )
    spans = _spans(size, lags)

    def detect(rows: Array) -> Array:
        xp, count = namespace(rows), -(-rows.shape[-1] // size)
        if count <= win_length // 2:
            raise ValueError(
                f"a median over win_length={win_length} frames needs more than {win_length // 2 * size} "
                f"samples, got {rows.shape[-1]}"
            )
        check_length(rows, count, size + lags)
        frames = frames_of(excerpt(rows, 0, count * size + lags), size + lags, size)
        # The norm of the frame itself is the same for every lag, so it cannot change which is best.
        norms = xp.sqrt(project(frames * frames, spans.like(rows)))
        scores = (lag_products(frames, size) / (norms + _EPSILON) ** 2)[..., skipped:]
        best = xp.argmax(scores, axis=-1)
        if lags // 2 > skipped:
            short = scores[..., : lags // 2 - skipped]
            good = xp.max(short, axis=-1) > _NEARLY * xp.max(scores, axis=-1)
            best = xp.where(good, xp.argmax(short, axis=-1), best)
        middle = (win_length - 1) // 2
        periods = pad_time(cast(best, "float32") + (skipped + 1), middle, 0, BorderType.EDGE)
        return sample_rate / xp.sort(frames_of(periods, win_length, 1), axis=-1)[..., middle]

    stage = AudioStage(lambda x, batch_axes: by_rows(detect, floats(require_floats(x), batch_axes)))
    return stage.timed(lambda lengths: -(-lengths // size) - win_length // 2)(waveform, key=key)


@lru_cache(maxsize=8)
def _spans(size: int, lags: int) -> Constant:
    """A column for each lag from 1 on, which marks the samples that are compared at that lag."""
    limits.check_table("the table for this sample_rate, frame_time and freq_low", (size + lags, lags), 8)
    offsets = np.arange(size + lags)[:, None] - np.arange(1, lags + 1)
    return Constant((offsets >= 0) & (offsets < size))
