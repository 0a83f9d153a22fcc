"""Recursive filters with given coefficients."""

from collections.abc import Sequence

from ..._core.varying import Varying
from ...functional.audio import iir
from ..base import Transform

__all__ = ["Biquad", "Filtfilt", "LFilter", "Preemphasis"]


class LFilter(Transform, function=iir.lfilter):
    a_coeffs: Sequence[float]
    b_coeffs: Sequence[float]
    clamp: bool = True


class Filtfilt(Transform, function=iir.filtfilt):
    a_coeffs: Sequence[float]
    b_coeffs: Sequence[float]
    clamp: bool = True


class Biquad(Transform, function=iir.biquad):
    b0: float
    b1: float
    b2: float
    a0: float
    a1: float
    a2: float


class Preemphasis(Transform, function=iir.preemphasis):
    coeff: Varying = 0.97
