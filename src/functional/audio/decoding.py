"""From sound files of any kind to waveforms of one kind."""

from typing import Any

import numpy as np

from ..._core import checks
from ..._core.arrays import Array
from ..._core.files import PathLike
from ..._core.keys import KeyLike
from ..stages import ArrayStage, transform
from ..stages.base import Values
from .editing import to_mono
from .files import read_audio
from .resampling import resample

__all__ = ["decode_audio"]


@transform
def decode_audio(
    file: PathLike | bytes, sample_rate: int = 16000, mono: bool = True, *, key: KeyLike = None
) -> Array:
    """`read_audio` as a step of a pipeline: float32 NumPy (time,) at `sample_rate`, whatever the file holds.

    Args:
        file: A path, or the bytes of a file, which may be a vector of uint8.
        mono: Take the mean of the channels. Otherwise give (channels, time).

    >>> F.write_audio("stereo.ogg", np.zeros((2, 44100)), 44100)
    >>> F.decode_audio("stereo.ogg", 16000).shape
    (16000,)
    """
    return _Decoding(checks.count("sample_rate", sample_rate), checks.flag("mono", mono))(file, key=key)


class _Decoding(ArrayStage):
    arity, vectorised = 1, False

    def __init__(self, sample_rate: int, mono: bool) -> None:
        self._sample_rate, self._mono = sample_rate, mono

    def apply(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        [file] = inputs
        if isinstance(file, np.ndarray) and file.ndim == 0:  # Fixed-width bytes hide their last zeros.
            file = file.tobytes() if file.dtype.kind == "S" else file.item()
        is_buffer = isinstance(file, bytearray | memoryview) or getattr(file, "dtype", None) == np.uint8
        samples, rate = read_audio(bytes(file) if is_buffer else file)
        if self._mono:
            samples = samples[0] if len(samples) == 1 else to_mono(samples)
        return (samples if rate == self._sample_rate else resample(samples, rate, self._sample_rate),)
