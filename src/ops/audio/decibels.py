"""Between linear values and decibels."""

from ..._core.enums import ScaleType
from ...functional.audio import decibels
from ..base import Transform

__all__ = ["AmplitudeToDB", "DBToAmplitude"]


class AmplitudeToDB(Transform, function=decibels.amplitude_to_db):
    stype: ScaleType = ScaleType.POWER
    ref_value: float = 1.0
    amin: float = 1e-10
    top_db: float | None = 80.0


class DBToAmplitude(Transform, function=decibels.db_to_amplitude):
    ref: float
    power: float
