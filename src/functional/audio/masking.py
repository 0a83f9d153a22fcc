"""Blank out a band of frequencies or a stretch of time, as in SpecAugment (Park and others, 2019)."""

import math

import numpy as np

from ..._core import checks, draws, varying
from ..._core.arrays import Array, beside, namespace
from ..._core.draws import Drawn
from ..._core.keys import Key, KeyLike, random_words
from ..._core.varying import Varying
from ..stages import Stage, transform
from .extents import at_least_0, smaller, up_to
from .stage import SPECTROGRAM, AudioStage, as_factor, as_samples, check_rank

__all__ = ["frequency_masking", "mask_along_axis", "mask_along_axis_iid", "time_masking"]

_FREQUENCY, _TIME = 1, 2
LARGEST_FLOAT32 = float(np.finfo(np.float32).max)


@transform
def mask_along_axis(
    spectrogram: Array,
    mask_start: Varying,
    mask_width: Varying,
    mask_value: Varying,
    axis: int,
    *,
    key: KeyLike = None,
) -> Array:
    """Set `mask_width` rows or columns of (..., freq, time), from `mask_start` on, to `mask_value`.

    Args:
        axis: 1 for frequency and 2 for time, whatever the rank.

    >>> F.mask_along_axis(np.ones((1, 4)), 1, 2, 0.0, 2)
    array([[1., 0., 0., 1.]])
    """
    return _masking(
        "mask_width",
        varying.integer("mask_width", mask_width, low=1),
        mask_start,
        mask_value,
        axis,
        random=False,
    )(spectrogram, key=key)


@transform
def mask_along_axis_iid(
    spectrogram: Array, mask_param: Varying, mask_value: Varying, axis: int, *, key: KeyLike
) -> Array:
    """Like `mask_along_axis`, with a random mask for each index of the leading axes.

    The width is uniform from 0 to `mask_param`, both included, and the start among those that fit.

    >>> F.mask_along_axis_iid(np.ones((2, 1, 6)), 3, 0.0, 2, key=1)[:, 0]
    array([[0., 0., 1., 1., 1., 1.],
           [1., 1., 1., 1., 1., 1.]])
    """
    return _masking("mask_param", mask_param, 0, mask_value, axis, random=True)(spectrogram, key=key)


@transform
def frequency_masking(
    spectrogram: Array,
    iid_masks: bool = False,
    freq_mask_param: Varying = 0,
    mask_start: Varying = 0,
    mask_value: Varying = 0.0,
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
    random = checks.flag("iid_masks", iid_masks)
    return _masking("freq_mask_param", freq_mask_param, mask_start, mask_value, _FREQUENCY, random=random)(
        spectrogram, key=key
    )


@transform
def time_masking(
    spectrogram: Array,
    iid_masks: bool = False,
    time_mask_param: Varying = 0,
    mask_start: Varying = 0,
    mask_value: Varying = 0.0,
    *,
    key: KeyLike = None,
) -> Array:
    """Set a stretch of frames of (..., freq, time) to `mask_value`, as `frequency_masking` does a band.

    >>> F.time_masking(np.ones((1, 4)), time_mask_param=1, mask_start=2)
    array([[1., 1., 0., 1.]])
    """
    random = checks.flag("iid_masks", iid_masks)
    return _masking("time_mask_param", time_mask_param, mask_start, mask_value, _TIME, random=random)(
        spectrogram, key=key
    )


def _masking(
    name: str, width: Varying, mask_start: Varying, mask_value: Varying, axis: int, *, random: bool
) -> Stage:
    """`name` is that of the argument `width`, which is the most that is drawn if the mask is `random`."""
    width, start = varying.integer(name, width), varying.integer("mask_start", mask_start)
    value = varying.number("mask_value", mask_value, -LARGEST_FLOAT32, LARGEST_FLOAT32)
    axis = checks.integer("axis", axis, _FREQUENCY, _TIME) - 3
    reach = sum(
        max(varying.extremes(extent), default=0) for extent in ([width] if random else [width, start])
    )

    def size_of(x: Array, batch_axes: int, lengths: Array | None) -> int:
        check_rank(x, batch_axes, SPECTROGRAM)
        if reach > x.shape[axis] and (lengths is None or axis != -1):
            extent = f"{name}={width}" + ("" if random else f" from mask_start={start}")
            raise ValueError(
                f"a mask of {extent} does not fit a {SPECTROGRAM[axis]} axis of length {x.shape[axis]}"
            )
        return int(x.shape[axis])

    def draw(blank: Array, key: Key, lengths: Array | None, **arguments: Drawn) -> dict[str, Drawn]:
        size = size_of(blank, 0, lengths)
        words = random_words(None, key, math.prod(blank.shape[:-2]))
        first, count = draw_spans(*words, arguments[name], size if lengths is None or axis != -1 else lengths)
        return {"mask_start": first, "mask_width": count}

    def apply(x: Array, batch_axes: int, mask_start: Drawn, mask_value: Drawn, **drawn: Drawn) -> Array:
        size, values, xp = size_of(x, batch_axes, drawn["lengths"]), as_samples(x), namespace(x)
        first, count = mask_start, drawn["mask_width" if random else name]
        if random:
            first, count = (xp.reshape(edge, (*x.shape[:-2], 1, 1)) for edge in (first, count))
        positions = beside(np.arange(size, dtype=np.int32).reshape(-1, *[1] * (-1 - axis)), x)
        return xp.where(
            (positions >= first) & (positions < first + count), as_factor(mask_value, values), values
        )

    arguments = {"mask_start": start, "mask_value": value, name: width}
    return AudioStage(apply, draw if random else None, **arguments).timed()


def draw_spans(for_width: Array, for_start: Array, widest: Drawn, size: Drawn) -> tuple[Array, Array]:
    """Starts and widths that fit `size`, from random words with one for each span along their last axis."""
    widest, size = (n if draws.is_number(n) else n[..., None] for n in (widest, size))
    count = up_to(for_width, smaller(at_least_0(widest), size))
    return up_to(for_start, size - count), count
