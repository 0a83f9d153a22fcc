"""Arguments that hold sounds, of which an op draws one."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._core import checks
from ..._core.arrays import Array, namespace, to_host
from ..._core.dtypes import REALS, dtype_name

# A vector, or several: a list of them, each (time,) or (1, time), or the rows of a matrix.
Sounds: TypeAlias = Array | Sequence[Array]

_NARROW = 32  # A tall matrix no wider than this is (time, channels), as soundfile gives.


def check_sounds(name: str, value: Sounds) -> tuple[NDArray[np.float32], ...]:
    if namespace(value) is not None:
        matrix = np.atleast_2d(to_host(value))
        if len(matrix) > _NARROW >= matrix.shape[-1]:
            raise ValueError(f"{name} must have time on its last axis, got shape {matrix.shape}")
        value = list(matrix)
    elif checks.is_sequence(value) and value and np.isscalar(value[0]) and not isinstance(value[0], str):
        value = [value]
    return checks.sequence(name, value, _sound)


def _sound(name: str, value: Any) -> NDArray[np.float32]:
    samples = np.asarray(value) if namespace(value) is None else to_host(value)
    if dtype_name(samples) not in REALS:
        raise TypeError(f"{name} must be an array of samples, as read_audio gives, got {value!r:.80}")
    if samples.size == 0 or samples.shape[-1:] != (samples.size,):
        raise ValueError(
            f"{name} must be one channel that is not empty, got shape {samples.shape}; see to_mono"
        )
    with np.errstate(over="ignore"):
        samples = samples.astype(np.float32, copy=False).ravel()
    if not np.isfinite(samples).all():
        raise ValueError(f"{name} must not hold NaN or infinity")
    return samples
