"""Recursive filters with given coefficients."""

from collections.abc import Sequence

from ...functional.audio import filtering
from ...functional.stages import Stage
from ..base import Transform


class LFilter(Transform, function=filtering.lfilter):
    a_coeffs: Sequence[float]
    b_coeffs: Sequence[float]
    clamp: bool = True

    def _prepare(self) -> Stage:
        return filtering.prepare_lfilter(self.a_coeffs, self.b_coeffs, self.clamp)


class Filtfilt(Transform, function=filtering.filtfilt):
    a_coeffs: Sequence[float]
    b_coeffs: Sequence[float]
    clamp: bool = True

    def _prepare(self) -> Stage:
        return filtering.prepare_lfilter(self.a_coeffs, self.b_coeffs, self.clamp, both_ways=True)


class Biquad(Transform, function=filtering.biquad):
    b0: float
    b1: float
    b2: float
    a0: float
    a1: float
    a2: float

    def _prepare(self) -> Stage:
        return filtering.prepare_biquad(self.b0, self.b1, self.b2, self.a0, self.a1, self.a2)
