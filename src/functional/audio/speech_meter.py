"""Measure how much a sound is like speech, as SoX's `vad` does: by the power of its cepstrum."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..._core.arrays import Array, namespace, to_host
from ..primitives.audio.constants import Constant
from ..primitives.audio.fourier import frame_spectra, magnitude
from ..primitives.audio.samples import excerpt, pad_time

_MEASURES_AT_A_TIME = 16
_LEVEL_OFFSET = 21


class SpeechMeter(NamedTuple):
    """Lengths are in samples. A `keep_*` is the share of a running mean that outlasts one measure."""

    window: Constant  # Filled with zeros to the length of the transform.
    length: int
    period: int
    band: slice
    band_window: Constant
    quefrencies: slice
    boot_measures: float
    keep_spectrum: float
    keep_rising_noise: float
    keep_falling_noise: float
    noise_reduction: float

    def levels(self, rows: Array) -> Iterator[Array]:
        """For each measure in turn, a NumPy vector with the level of each row."""
        xp, size = namespace(rows), self.window.values.size
        count = len(range(self.length, rows.shape[-1], self.period))
        spectrum = noise = 0.0
        for first in range(0, count, _MEASURES_AT_A_TIME):
            measures = range(first, min(first + _MEASURES_AT_A_TIME, count))
            samples = excerpt(rows, first * self.period, measures[-1] * self.period + size)
            magnitudes = xp.abs(frame_spectra(samples, self.window, self.period)[..., self.band])
            cleaned = []
            for measure, heard in zip(measures, xp.unstack(magnitudes, axis=1), strict=True):
                booting = measure < self.boot_measures
                keep = measure / (measure + 1) if booting else self.keep_spectrum
                spectrum = keep * spectrum + (1 - keep) * heard
                power = spectrum**2
                noise = power if booting else self._follow(noise, power)
                cleaned.append(power - self.noise_reduction * noise)
            yield from self._cepstral_levels(xp.sqrt(xp.maximum(xp.stack(cleaned), 0.0)))

    def _follow(self, noise: Array, power: Array) -> Array:
        gap = noise - power
        return power + namespace(gap).where(
            gap < 0, self.keep_rising_noise * gap, self.keep_falling_noise * gap
        )

    def _cepstral_levels(self, spectra: Array) -> Array:
        xp = namespace(spectra)
        weighted = pad_time(spectra * self.band_window.like(spectra), self.band.start, 0)
        cepstra = xp.fft.rfft(weighted, n=self.window.values.size // 2)[..., self.quefrencies]
        powers = to_host(xp.mean(magnitude(cepstra, 2), axis=-1))
        return np.log(np.maximum(powers.astype(float) * math.exp(_LEVEL_OFFSET), 1))
