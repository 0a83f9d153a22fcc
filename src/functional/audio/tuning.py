"""What the designs of Robert Bristow-Johnson's "Audio EQ Cookbook" have in common."""

import math
from typing import NamedTuple

from ..._core import checks
from ..stages import Stage
from .arguments import fraction
from .filtering import filter_stage


class Tuning(NamedTuple):
    """A frequency in radians per sample, and a quality factor."""

    angle: float
    quality: float

    @classmethod
    def checked(cls, sample_rate: int, name: str, frequency: float, quality: float) -> "Tuning":
        nyquist = checks.count("sample_rate", sample_rate) / 2
        if not 0 <= checks.number(name, frequency) <= nyquist:  # Beyond it, the designs are unstable.
            raise ValueError(f"{name} must be from 0 to half of sample_rate, {nyquist:g}, got {frequency}")
        return cls(math.pi * float(frequency) / nyquist, fraction("Q", quality))

    @property
    def cos(self) -> float:
        return math.cos(self.angle)

    @property
    def alpha(self) -> float:
        return math.sin(self.angle) / (2 * self.quality)

    def with_zeros(self, b0: float, b1: float, b2: float) -> Stage:
        """The filter with this numerator over the resonance that most of the designs share."""
        return filter_stage((b0, b1, b2), (1 + self.alpha, -2 * self.cos, 1 - self.alpha))
