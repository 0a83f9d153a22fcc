"""Magnitudes and angles."""

from ...functional.audio import polar
from ...functional.stages import Stage
from ..base import Transform


class Angle(Transform, function=polar.angle):
    def _prepare(self) -> Stage:
        return polar.prepare_angle()


class ComplexNorm(Transform, function=polar.complex_norm):
    power: float = 1.0

    def _prepare(self) -> Stage:
        return polar.prepare_complex_norm(self.power)


class Magphase(Transform, function=polar.magphase):
    power: float = 1.0

    def _prepare(self) -> Stage:
        return polar.prepare_magphase(self.power)
