"""Recursive filters with given coefficients."""

from collections.abc import Sequence

from ..._core import checks, varying
from ..._core.arrays import Array, fresh_copy, namespace
from ..._core.keys import KeyLike
from ..._core.varying import Varying
from ..primitives.audio.padded import zero_beyond
from ..primitives.audio.recurrence import linear_filter
from ..primitives.audio.samples import less_previous
from ..stages import Stage, transform
from .stage import AudioStage, as_factor, by_rows, floats, keeping_half, map_audio, per_row, require_floats

__all__ = ["biquad", "filtfilt", "lfilter", "preemphasis"]


@transform
def lfilter(
    waveform: Array,
    a_coeffs: Sequence[float],
    b_coeffs: Sequence[float],
    clamp: bool = True,
    *,
    key: KeyLike = None,
) -> Array:
    """Apply a difference equation to float samples, starting from rest.

    Args:
        a_coeffs: The weights of the outputs, newest first. Note that SciPy takes these second.
        b_coeffs: The weights of the inputs, as many as `a_coeffs`; fill the shorter list with zeros.
        clamp: Limit the result to [-1, 1]. The filter's own state is never limited.

    >>> F.lfilter([1.0, 0.0, 0.0], [1, -0.5], [1, 0])
    array([1.  , 0.5 , 0.25])
    """
    return _with_coefficients(a_coeffs, b_coeffs, clamp)(waveform)


@transform
def filtfilt(
    waveform: Array,
    a_coeffs: Sequence[float],
    b_coeffs: Sequence[float],
    clamp: bool = True,
    *,
    key: KeyLike = None,
) -> Array:
    """Apply `lfilter` forwards and then backwards, which cancels its delay.

    Unlike SciPy's, each pass starts from rest and the ends are not padded. Only the final result is clamped.

    >>> F.filtfilt([0.0, 0.0, 1.0, 0.0, 0.0], [1, 0], [0.5, 0.5])
    array([0.  , 0.25, 0.5 , 0.25, 0.  ])
    """
    return _with_coefficients(a_coeffs, b_coeffs, clamp, both_ways=True)(waveform)


def _with_coefficients(
    a_coeffs: Sequence[float], b_coeffs: Sequence[float], clamp: bool, *, both_ways: bool = False
) -> Stage:
    a = checks.sequence("a_coeffs", a_coeffs, checks.number)
    b = checks.sequence("b_coeffs", b_coeffs, checks.number)
    if len(a) != len(b):
        raise ValueError(
            f"a_coeffs and b_coeffs must be equally long, got {len(a)} and {len(b)} values. Add zeros to the "
            "end of the shorter"
        )
    if a[0] == 0:
        raise ValueError("a_coeffs[0] must not be 0")
    return filter_stage(b, a, clamp=checks.flag("clamp", clamp), both_ways=both_ways)


@transform
def biquad(
    waveform: Array, b0: float, b1: float, b2: float, a0: float, a1: float, a2: float, *, key: KeyLike = None
) -> Array:
    """Apply the filter `(b0 + b1 / z + b2 / z**2) / (a0 + a1 / z + a2 / z**2)`, and limit to [-1, 1].

    >>> F.biquad([1.0, 0.0, 0.0], 1, 0, 0, 2, -1, 0)
    array([0.5  , 0.25 , 0.125])
    """
    b = [checks.number(f"b{i}", value) for i, value in enumerate((b0, b1, b2))]
    a = [checks.number(f"a{i}", value) for i, value in enumerate((a0, a1, a2))]
    if a0 == 0:
        raise ValueError("a0 must not be 0")
    return filter_stage(b, a)(waveform, key=key)


def filter_stage(
    b: Sequence[float], a: Sequence[float], *, clamp: bool = True, both_ways: bool = False
) -> Stage:
    filler = (0.0,) * (3 - len(a))  # Kernels are quickest on biquads.
    zeros, poles = ((*(float(value / a[0]) for value in values), *filler) for values in (b, a))

    def run(rows: Array, lengths: Array | None) -> Array:
        if rows.shape[-1] == 0:
            return rows
        if not both_ways:
            return linear_filter(rows, zeros, poles, clamp)
        flip = namespace(rows).flip
        rows = flip(zero_beyond(linear_filter(rows, zeros, poles, False), lengths), axis=-1)
        return fresh_copy(flip(linear_filter(rows, zeros, poles, clamp), axis=-1))

    def apply(waveform: Array, batch_axes: int, lengths: Array | None) -> Array:
        x = floats(require_floats(waveform), batch_axes)
        return keeping_half(by_rows(lambda rows: run(rows, per_row(lengths, x)), x), waveform)

    return AudioStage(apply)


@transform
def preemphasis(waveform: Array, coeff: Varying = 0.97, *, key: KeyLike = None) -> Array:
    """Raise high frequencies, by taking from each sample `coeff` times the one before.

    >>> F.preemphasis([1.0, 1.0, 0.0], 0.75)
    array([ 1.  ,  0.25, -0.75])
    """
    stage = map_audio(
        lambda x, coeff: less_previous(x, as_factor(coeff, x)), coeff=varying.probability("coeff", coeff)
    )
    return stage.timed()(waveform, key=key)
