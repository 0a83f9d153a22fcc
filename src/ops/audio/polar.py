"""Magnitudes and angles."""

from ...functional.audio import polar
from ..base import Transform

__all__ = ["Angle", "ComplexNorm", "Magphase"]


class Angle(Transform, function=polar.angle):
    pass


class ComplexNorm(Transform, function=polar.complex_norm):
    power: float = 1.0


class Magphase(Transform, function=polar.magphase):
    power: float = 1.0
