"""From a frequency, a quality factor and a gain to the stage of a biquad."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from ..._core import checks, draws, varying
from ..._core.arrays import Array, beside, namespace
from ..._core.draws import Drawn
from ..._core.varying import Varying
from ..primitives.audio.recurrence import in_delays, varying_biquad
from ..stages import Stage
from .arguments import amplitude_ratio, check_decibels, fraction
from .iir import filter_stage
from .stage import AudioStage, by_rows, floats, keeping_half, require_floats

# The numerator and the denominator that `varying_biquad` takes.
Design: TypeAlias = tuple[tuple[Drawn, Drawn, Drawn], tuple[Drawn, Drawn, Drawn]]


class Tuning(NamedTuple):
    """
    Attributes:
        angle: The frequency, in radians per sample.
        root: The square root of the gain in amplitude.
        high: The squared cosine of half the angle. `low` is the squared sine.
        width: The cookbook's alpha.
    """

    angle: Drawn
    quality: Drawn
    root: Drawn
    high: Drawn
    width: Drawn
    low: Drawn

    @property
    def resonance(self) -> tuple[Drawn, Drawn, Drawn]:
        """The denominator that most of the designs share."""
        return self.high, self.width, self.low


def biquad_stage(design: Callable[[Tuning], Design], sample_rate: int, **given: Varying) -> Stage:
    """`given` holds the frequency, under the name that the op gives it, then `Q` and perhaps `gain`."""
    nyquist, name = checks.count("sample_rate", sample_rate) / 2, next(iter(given))

    def check_frequency(name: str, value: float) -> float:
        if not 0 <= checks.number(name, value) <= nyquist:  # Beyond it, the designs are unstable.
            raise ValueError(f"{name} must be from 0 to half of sample_rate, {nyquist:g}, got {value}")
        return float(value)

    def draw(blank: Array, **values: Drawn) -> dict[str, Design]:
        # A tracer cannot be checked, and must not make the filter unstable.
        angle, quality = (
            math.pi / nyquist * draws.clip(draws.widened(values[name]), 0.0, nyquist),
            values["Q"],
        )
        xp = draws.library(angle)
        sine, cosine = xp.sin(angle / 2), abs(xp.cos(angle / 2))
        root = amplitude_ratio(values["gain"] / 2)
        return {"_design": design(Tuning(angle, quality, root, cosine**2, sine * cosine / quality, sine**2))}

    arguments = {
        name: varying.varying(check_frequency)(name, given[name]),
        "Q": varying.varying(fraction)("Q", given["Q"]),
        "gain": check_decibels("gain", given.get("gain", 0)),
    }
    if varying.is_fixed(arguments):
        return filter_stage(*map(in_delays, draw(None, **arguments)["_design"]))
    return AudioStage(_filtered, draw, **arguments).timed()


def _filtered(waveform: Array, batch_axes: int, _design: Design) -> Array:
    x, xp = floats(require_floats(waveform), batch_axes), namespace(waveform)

    def by_row(terms: tuple[Drawn, ...]) -> Array:
        columns = [xp.broadcast_to(beside(term, x, x.dtype), (*x.shape[:-1], 1)) for term in terms]
        return xp.reshape(xp.concat(columns, axis=-1), (-1, 3))

    if 0 in x.shape:
        return waveform
    return keeping_half(by_rows(lambda rows: varying_biquad(rows, *map(by_row, _design)), x), waveform)
