"""Blank out a band of frequencies or a stretch of time, as in SpecAugment (Park and others, 2019)."""

import math

import numpy as np

from ..._core import checks, draws
from ..._core.arrays import Array, beside, namespace
from ..._core.keys import KeyLike
from ..._core.notes import note
from ..primitives.audio.noise import word_pairs
from ..stages import Stage
from .stage import SPECTROGRAM, AudioStage, Call, floats

_FREQUENCY, _TIME = 1, 2
_RANDOM_OPS = {
    "mask_param": "MaskAlongAxisIID",
    "freq_mask_param": "FrequencyMasking",
    "time_mask_param": "TimeMasking",
}
_LARGEST_FLOAT32 = float(np.finfo(np.float32).max)


def mask_along_axis(
    spectrogram: Array, mask_start: int, mask_width: int, mask_value: float, axis: int
) -> Array:
    """Set `mask_width` rows or columns of (..., freq, time), from `mask_start` on, to `mask_value`.

    Args:
        axis: 1 for frequency and 2 for time, whatever the rank.

    >>> F.mask_along_axis(np.ones((1, 4)), 1, 2, 0.0, 2)
    array([[1., 0., 0., 1.]])
    """
    return prepare_mask_along_axis(mask_start, mask_width, mask_value, axis)(spectrogram)


def prepare_mask_along_axis(mask_start: int, mask_width: int, mask_value: float, axis: int) -> Stage:
    return _masking(
        "mask_width", checks.count("mask_width", mask_width), mask_start, mask_value, axis, random=False
    )


def mask_along_axis_iid(
    spectrogram: Array, mask_param: int, mask_value: float, axis: int, *, key: KeyLike
) -> Array:
    """Like `mask_along_axis`, with a random mask for each index of the leading axes.

    The width is uniform from 0 to `mask_param`, both included, and the start among those that fit.

    >>> F.mask_along_axis_iid(np.ones((2, 1, 6)), 3, 0.0, 2, key=1)[:, 0]
    array([[0., 0., 1., 1., 1., 1.],
           [1., 1., 1., 1., 1., 1.]])
    """
    return prepare_mask_along_axis_iid(mask_param, mask_value, axis)(spectrogram, key=key)


def prepare_mask_along_axis_iid(mask_param: int, mask_value: float, axis: int) -> Stage:
    return _masking("mask_param", mask_param, 0, mask_value, axis, random=True)


def frequency_masking(
    spectrogram: Array,
    iid_masks: bool = False,
    freq_mask_param: int = 0,
    mask_start: int = 0,
    mask_value: float = 0.0,
    *,
    key: KeyLike = None,
) -> Array:
    """Set a band of frequencies of (..., freq, time) to `mask_value`.

    Args:
        iid_masks: Draw the bands as `mask_along_axis_iid` does, which needs a key and ignores `mask_start`.
            Without it nothing is random: the band is `freq_mask_param` rows from `mask_start` on.

    >>> F.frequency_masking(np.ones((3, 1)), freq_mask_param=2).T
    array([[0., 0., 1.]])
    """
    return prepare_frequency_masking(iid_masks, freq_mask_param, mask_start, mask_value)(spectrogram, key=key)


def prepare_frequency_masking(
    iid_masks: bool, freq_mask_param: int, mask_start: int, mask_value: float
) -> Stage:
    random = checks.flag("iid_masks", iid_masks)
    return _masking("freq_mask_param", freq_mask_param, mask_start, mask_value, _FREQUENCY, random=random)


def time_masking(
    spectrogram: Array,
    iid_masks: bool = False,
    time_mask_param: int = 0,
    mask_start: int = 0,
    mask_value: float = 0.0,
    *,
    key: KeyLike = None,
) -> Array:
    """Set a stretch of frames of (..., freq, time) to `mask_value`, as `frequency_masking` does a band.

    >>> F.time_masking(np.ones((1, 4)), time_mask_param=1, mask_start=2)
    array([[1., 1., 0., 1.]])
    """
    return prepare_time_masking(iid_masks, time_mask_param, mask_start, mask_value)(spectrogram, key=key)


def prepare_time_masking(iid_masks: bool, time_mask_param: int, mask_start: int, mask_value: float) -> Stage:
    random = checks.flag("iid_masks", iid_masks)
    return _masking("time_mask_param", time_mask_param, mask_start, mask_value, _TIME, random=random)


def _masking(name: str, width: int, mask_start: int, mask_value: float, axis: int, *, random: bool) -> Stage:
    width, start = checks.integer(name, width), checks.integer("mask_start", mask_start)
    value = checks.number("mask_value", mask_value, -_LARGEST_FLOAT32, _LARGEST_FLOAT32)
    axis = checks.integer("axis", axis, _FREQUENCY, _TIME) - 3

    def apply(x: Array, call: Call) -> Array:
        values = floats(x, call, SPECTROGRAM)
        size = values.shape[axis]
        if width + (0 if random else start) > size:
            extent = f"{name}={width}" + ("" if random else f" from mask_start={start}")
            raise ValueError(f"a mask of {extent} does not fit a {SPECTROGRAM[axis]} axis of length {size}")
        first, count = (
            _drawn(_RANDOM_OPS[name], call, values.shape[:-2], width, size) if random else (start, width)
        )
        positions = np.arange(size)[:, None] if axis == -2 else np.arange(size)
        covered = (first <= positions) & (first + count > positions)
        return namespace(values).where(beside(covered, values), value, values)

    return AudioStage(apply, random=random)


def _drawn(op: str, call: Call, leading: tuple[int, ...], widest: int, size: int) -> tuple[Array, Array]:
    for_width, for_start = word_pairs(call.key, math.prod(leading[call.batch_axes :]))
    width = draws.below(for_width, widest + 1)
    start = draws.below(for_start, size - width + 1)
    note(op, mask_start=start, mask_width=width)
    return start.reshape((*leading, 1, 1)), width.reshape((*leading, 1, 1))
