"""Cepstral coefficients."""

from collections.abc import Mapping
from typing import Any

from ..._core.enums import NormMode
from ...functional.audio import cepstra
from ...functional.stages import Stage
from ..base import Transform


class MFCC(Transform, function=cepstra.mfcc):
    sample_rate: int = 16000
    n_mfcc: int = 40
    dct_type: int = 2
    norm: NormMode = NormMode.ORTHO
    log_mels: bool = False
    melkwargs: Mapping[str, Any] | None = None

    def _prepare(self) -> Stage:
        return cepstra.prepare_mfcc(
            self.sample_rate, self.n_mfcc, self.dct_type, self.norm, self.log_mels, self.melkwargs
        )


class LFCC(Transform, function=cepstra.lfcc):
    sample_rate: int = 16000
    n_filter: int = 128
    n_lfcc: int = 40
    f_min: float = 0.0
    f_max: float | None = None
    dct_type: int = 2
    norm: NormMode = NormMode.ORTHO
    log_lf: bool = False
    speckwargs: Mapping[str, Any] | None = None

    def _prepare(self) -> Stage:
        return cepstra.prepare_lfcc(
            self.sample_rate,
            self.n_filter,
            self.n_lfcc,
            self.f_min,
            self.f_max,
            self.dct_type,
            self.norm,
            self.log_lf,
            self.speckwargs,
        )
