"""Between linear values and decibels."""

from ..._core.enums import ScaleType
from ...functional.audio import decibels
from ...functional.stages import Stage
from ..base import Transform


class AmplitudeToDB(Transform, function=decibels.amplitude_to_db):
    stype: ScaleType = ScaleType.POWER
    ref_value: float = 1.0
    amin: float = 1e-10
    top_db: float | None = 80.0

    def _prepare(self) -> Stage:
        return decibels.prepare_amplitude_to_db(self.stype, self.ref_value, self.amin, self.top_db)


class DBToAmplitude(Transform, function=decibels.db_to_amplitude):
    ref: float
    power: float

    def _prepare(self) -> Stage:
        return decibels.prepare_db_to_amplitude(self.ref, self.power)
