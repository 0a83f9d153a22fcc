"""Cepstral coefficients."""

from collections.abc import Mapping
from typing import Any

from ..._core.enums import NormMode
from ...functional.audio import cepstra
from ..base import Transform

__all__ = ["LFCC", "MFCC"]


class MFCC(Transform, function=cepstra.mfcc):
    sample_rate: int = 16000
    n_mfcc: int = 40
    dct_type: int = 2
    norm: NormMode = NormMode.ORTHO
    log_mels: bool = False
    melkwargs: Mapping[str, Any] | None = None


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
