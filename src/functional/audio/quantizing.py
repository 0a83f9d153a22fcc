"""Round samples to a few levels."""

import math
from functools import cache

import numpy as np

from ..._core import checks, draws
from ..._core.arrays import Array, namespace
from ..._core.dtypes import cast
from ..._core.enums import DensityFunction
from ..._core.keys import Key, KeyLike
from ..primitives.audio.constants import Constant
from ..primitives.audio.noise import round_with_noise
from ..primitives.audio.padded import along_first, at_times, times
from ..primitives.audio.samples import pad_time
from ..stages import map_values, transform
from .stage import AudioStage, as_samples, floats

__all__ = ["dither", "mu_law_decoding", "mu_law_encoding"]

_STEPS = 2**15
_FRACTIONS = 2**16


@transform
def mu_law_encoding(waveform: Array, quantization_channels: int = 256, *, key: KeyLike = None) -> Array:
    """Compand [-1, 1] by the mu-law, to int32 codes from 0 to `quantization_channels - 1`.

    Samples outside [-1, 1] give codes outside that range.

    >>> F.mu_law_encoding([-1.0, 0.0, 0.5, 1.0])
    array([  0, 128, 239, 255], dtype=int32)
    """
    mu = _mu(quantization_channels)
    scale = mu / 2 / math.log1p(mu)

    def encode(x: Array) -> Array:
        xp, samples = namespace(x), as_samples(x)
        return cast(xp.copysign(xp.log1p(xp.abs(samples) * mu), samples) * scale + (mu + 1) / 2, "int32")

    return map_values(encode).timed()(waveform, key=key)


@transform
def mu_law_decoding(codes: Array, quantization_channels: int = 256, *, key: KeyLike = None) -> Array:
    """Turn the codes of `mu_law_encoding` back into samples in [-1, 1].

    >>> F.mu_law_decoding([0, 239, 255]).round(2)
    array([-1. ,  0.5,  1. ], dtype=float32)
    """
    mu = _mu(quantization_channels)
    scale = 2 * math.log1p(mu) / mu

    def decode(x: Array) -> Array:
        xp, logs = namespace(x), (as_samples(x) - mu / 2) * scale
        return xp.copysign(xp.expm1(xp.abs(logs)), logs) * (1 / mu)

    return map_values(decode).timed()(codes, key=key)


def _mu(quantization_channels: int) -> int:
    return checks.integer("quantization_channels", quantization_channels, low=2) - 1


@transform
def dither(
    waveform: Array,
    density_function: DensityFunction = DensityFunction.TPDF,
    noise_shaping: bool = False,
    *,
    key: KeyLike,
) -> Array:
    """Add faint noise and round to 16 bits, steps of 1 / 32768, so that the error does not follow the signal.

    Every sample of every channel gets noise of its own.

    Args:
        density_function: `TPDF` spans two steps, `RPDF` one, and `GPDF` has a deviation of half a step.
        noise_shaping: Subtract each sample's error from the next, which moves it to high frequencies.

    >>> steps = F.dither(np.full(10000, 0.25 / 32768), key=0) * 32768
    >>> np.unique(steps).tolist(), round(float(steps.mean()) * 4)
    ([-1.0, ...0.0, 1.0], 1)
    """
    table = _noise_table(checks.member("density_function", density_function, DensityFunction))
    checks.flag("noise_shaping", noise_shaping)

    def apply(waveform: Array, batch_axes: int, key: Key, lengths: Array | None) -> Array:
        samples = floats(waveform, batch_axes)
        xp = namespace(samples)

        def rounded(x: Array, steps: int) -> Array:
            rows = xp.reshape(x, (math.prod(x.shape[:batch_axes]), math.prod(x.shape[batch_axes:])))
            if lengths is None or rows.shape[1] == x.shape[-1]:
                return xp.reshape(round_with_noise(rows, key, table, steps), x.shape)
            # The noise runs on from one channel to the next, so the padding between them must go.
            places, width, own = times(rows), x.shape[-1], along_first(xp.maximum(lengths, 1), rows)
            packed = at_times(rows, xp.minimum(places // own * width + places % own, rows.shape[1] - 1))
            result = round_with_noise(packed, key, table, steps)
            return xp.reshape(at_times(result, places // width * own + places % width), x.shape)

        if not noise_shaping or samples.shape[-1] == 0:
            return rounded(samples, _STEPS)
        # Feeding each error into the next sample needs no loop: it comes to rounding the running sum.
        steps = samples * _STEPS
        sums = _running_fractions(steps)
        errors = rounded(sums, 1) - sums
        return xp.round(steps + errors - pad_time(errors, 1, 0)[..., :-1]) * (1 / _STEPS)

    return AudioStage(apply)(waveform, key=key)


@cache
def _noise_table(density: DensityFunction) -> Constant:
    """Evenly spaced quantiles, in steps."""
    shares = draws.quantiles()
    if density is DensityFunction.GPDF:
        from statistics import NormalDist  # It is slow to import.

        values = np.array([*map(NormalDist(0, 0.5).inv_cdf, shares)])
    elif density is DensityFunction.TPDF:
        values = np.copysign(1 - np.sqrt(2 * np.minimum(shares, 1 - shares)), shares - 0.5)
    else:
        values = shares - 0.5
    return Constant(values.astype(np.float32))


def _running_fractions(steps: Array) -> Array:
    """The fractional part of the running sum. Integers that wrap around keep it exact at any length."""
    xp = namespace(steps)
    fractions = cast(xp.round((steps - xp.floor(steps)) * _FRACTIONS), "int32")
    sums = xp.cumulative_sum(fractions, axis=-1, dtype=fractions.dtype) & (_FRACTIONS - 1)
    return xp.astype(sums, steps.dtype) * (1 / _FRACTIONS)
