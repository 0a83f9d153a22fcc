"""Cepstral coefficients."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from ..._core import checks
from ..._core.arrays import Array, namespace
from ..._core.enums import NormMode
from ..._core.keys import KeyLike
from ..primitives.projection import project
from ..stages import Stage, stage_of, transform
from .arguments import options
from .banks import cosines, linear_bank
from .decibels import amplitude_to_db
from .framing import Framing
from .mels import mel_spectrogram
from .spectra import spectrogram
from .stage import AudioStage, on_rows

__all__ = ["lfcc", "mfcc"]

_LOG_OFFSET = 1e-6


def _defaults(function: Callable[..., Array]) -> dict[str, Any]:
    """Those of the arguments after the array, but for the sample rate and the key."""
    _, *parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.name not in ("sample_rate", "key")}


_MEL_DEFAULTS, _SPECTROGRAM_DEFAULTS = _defaults(mel_spectrogram), _defaults(spectrogram)
_DECIBELS = stage_of(amplitude_to_db)


@transform
def mfcc(
    waveform: Array,
    sample_rate: int = 16000,
    n_mfcc: int = 40,
    dct_type: int = 2,
    norm: NormMode = NormMode.ORTHO,
    log_mels: bool = False,
    melkwargs: Mapping[str, Any] | None = None,
    *,
    key: KeyLike = None,
) -> Array:
    """Mel-frequency cepstral coefficients: from (..., time) to (..., n_mfcc, frames).

    Args:
        dct_type: Only 2.
        log_mels: Take `log(x + 1e-6)` of the bands, rather than `amplitude_to_db` with its defaults.
        melkwargs: Any of the arguments of `mel_spectrogram` after `sample_rate`.

    >>> F.mfcc(np.zeros(16000), n_mfcc=13, melkwargs={"n_mels": 40, "hop_length": 160}).shape
    (13, 101)
    """
    given = options("melkwargs", melkwargs, _MEL_DEFAULTS)
    bands = stage_of(mel_spectrogram, sample_rate=sample_rate, **given)
    return _cepstrum(
        bands, "n_mfcc", n_mfcc, given["n_mels"], dct_type, norm, checks.flag("log_mels", log_mels)
    )(waveform, key=key)


@transform
def lfcc(
    waveform: Array,
    sample_rate: int = 16000,
    n_filter: int = 128,
    n_lfcc: int = 40,
    f_min: float = 0.0,
    f_max: float | None = None,
    dct_type: int = 2,
    norm: NormMode = NormMode.ORTHO,
    log_lf: bool = False,
    speckwargs: Mapping[str, Any] | None = None,
    *,
    key: KeyLike = None,
) -> Array:
    """Like `mfcc`, with the evenly spaced filters of `linear_fbanks`: (..., n_lfcc, frames).

    Args:
        log_lf: Take `log(x + 1e-6)` of the bands, rather than `amplitude_to_db` with its defaults.
        speckwargs: Any of the arguments of `spectrogram`. `power` must be above 0.

    >>> F.lfcc(np.zeros(16000), n_lfcc=13).shape
    (13, 81)
    """
    given = options("speckwargs", speckwargs, _SPECTROGRAM_DEFAULTS)
    power = checks.positive("power", given.pop("power"))
    checks.flag("onesided", given.pop("onesided"))
    framing = Framing.checked(**given)
    bank = linear_bank(framing.bins, f_min, f_max, n_filter, sample_rate)
    bands = on_rows(lambda rows, lengths: framing.powers(rows, lengths, power, bank)).timed(
        framing.frame_counts
    )
    return _cepstrum(bands, "n_lfcc", n_lfcc, n_filter, dct_type, norm, checks.flag("log_lf", log_lf))(
        waveform, key=key
    )


def _cepstrum(
    bands: AudioStage, name: str, count: int, filters: int, dct_type: int, norm: NormMode, natural_log: bool
) -> Stage:
    if checks.count(name, count) > filters:
        raise ValueError(f"{name} must be at most the number of filters, {filters}, got {count}")
    if checks.count("dct_type", dct_type) != 2:
        raise ValueError(f"dct_type must be 2, got {dct_type}")
    basis = cosines(count, filters, checks.member("norm", norm, NormMode))

    def apply(waveform: Array, batch_axes: int, lengths: Array | None) -> Array:
        if lengths is None:
            powers = bands.map(waveform, None, batch_axes)
        else:
            each = namespace(lengths).reshape(lengths, waveform.shape[:batch_axes])
            powers, *_ = bands.run_clips(waveform, each, -1, None)
        logs = (
            namespace(powers).log(powers + _LOG_OFFSET)
            if natural_log
            else _DECIBELS.map(powers, None, batch_axes)
        )
        return project(basis.like(logs), logs)

    return AudioStage(apply).timed(bands.timing and bands.timing.lengths)
