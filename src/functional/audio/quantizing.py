"""Round samples to a few levels."""

import math

from ..._core import checks
from ..._core.arrays import Array, beside, namespace
from ..._core.dtypes import cast
from ..._core.enums import DensityFunction
from ..._core.keys import KeyLike
from ..primitives.audio.samples import pad_time
from ..stages import Elementwise, Stage
from .noise import word_each
from .stage import AudioStage, Call, as_float, floats

_STEPS = 2**15
_HALF_WORD = 2**16


def mu_law_encoding(waveform: Array, quantization_channels: int = 256) -> Array:
    """Compand [-1, 1] by the mu-law, to int32 codes from 0 to `quantization_channels - 1`.

    Samples outside [-1, 1] give codes outside that range.

    >>> F.mu_law_encoding([-1.0, 0.0, 0.5, 1.0])
    array([  0, 128, 239, 255], dtype=int32)
    """
    return prepare_mu_law_encoding(quantization_channels)(waveform)


def prepare_mu_law_encoding(quantization_channels: int) -> Stage:
    mu = _mu(quantization_channels)
    scale = mu / 2 / math.log1p(mu)

    def encode(x: Array) -> Array:
        xp, samples = namespace(x), as_float(x)
        return cast(xp.copysign(xp.log1p(xp.abs(samples) * mu), samples) * scale + (mu + 1) / 2, "int32")

    return Elementwise(encode)


def mu_law_decoding(codes: Array, quantization_channels: int = 256) -> Array:
    """Turn the codes of `mu_law_encoding` back into samples in [-1, 1].

    >>> F.mu_law_decoding([0, 239, 255]).round(2)
    array([-1. ,  0.5,  1. ], dtype=float32)
    """
    return prepare_mu_law_decoding(quantization_channels)(codes)


def prepare_mu_law_decoding(quantization_channels: int) -> Stage:
    mu = _mu(quantization_channels)
    scale = 2 * math.log1p(mu) / mu

    def decode(x: Array) -> Array:
        xp, logs = namespace(x), (as_float(x) - mu / 2) * scale
        return xp.copysign(xp.expm1(xp.abs(logs)), logs) * (1 / mu)

    return Elementwise(decode)


def _mu(quantization_channels: int) -> int:
    return checks.integer("quantization_channels", quantization_channels, low=2) - 1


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
    return prepare_dither(density_function, noise_shaping)(waveform, key=key)


def prepare_dither(density_function: DensityFunction, noise_shaping: bool) -> Stage:
    checks.member("density_function", density_function, DensityFunction)
    checks.flag("noise_shaping", noise_shaping)

    def apply(waveform: Array, call: Call) -> Array:
        steps = floats(waveform, call) * _STEPS
        xp = namespace(steps)
        noise = beside(_noise(word_each(call, steps.shape), density_function), steps, steps.dtype)
        return xp.round(steps + (_shaped(steps, noise) if noise_shaping else noise)) * (1 / _STEPS)

    return AudioStage(apply, random=True)


def _noise(words: Array, density: DensityFunction) -> Array:
    """In steps. Each half of a word is one uniform value."""
    xp = namespace(words)
    first, second = (
        (cast(half, "float32") + 0.5) * (1 / _HALF_WORD) for half in (words >> 16, words & 0xFFFF)
    )
    if density is DensityFunction.GPDF:
        return xp.sqrt(-0.5 * xp.log(first)) * xp.cos(2 * math.pi * second)
    return first - (second if density is DensityFunction.TPDF else 0.5)


def _shaped(steps: Array, noise: Array) -> Array:
    """The errors of first-order error feedback, which needs no loop: it rounds the running sum instead.

    Only the fraction of that sum matters, and integers that wrap around keep it exact at any length.
    """
    xp = namespace(steps)
    fractions = cast(xp.round((steps - xp.floor(steps)) * _HALF_WORD), "int32")
    sums = xp.cumulative_sum(fractions, axis=-1, dtype=fractions.dtype) & (_HALF_WORD - 1)
    totals = xp.astype(sums, steps.dtype) * (1 / _HALF_WORD)
    errors = xp.round(totals + noise) - totals
    return errors - pad_time(errors, 1, 0)[..., :-1]
