"""Unmix a bank of triangles, in which a bin belongs to two neighbouring bands at most."""

from functools import lru_cache

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.audio.constants import Constant
from ....functional.primitives.audio.unmixing import Descent
from ...registry import register
from ..deferred import compiled_module
from .blocks import read_only

_LOOPS = "audio.unmixing_loops"


@register("unmix", "numpy", requires=["numba"], extra="cpu")
def unmix(bands: Array, bank: Constant, descent: Descent) -> Array:
    if (pairs := _pairs(bank)) is None:
        return NotImplemented
    lower, weights = pairs
    out = np.empty((len(bands), len(lower), bands.shape[2]), bands.dtype)
    widths, settings = bank.values.sum(axis=1).astype(bands.dtype), np.array(descent[1:], bands.dtype)
    compiled_module(_LOOPS).unmix(
        read_only(bands), lower, weights.like(bands), widths, descent.max_iter, settings, out
    )
    return out


@lru_cache(maxsize=32)
def _pairs(bank: Constant) -> tuple[Array, Constant] | None:
    """Each bin's lower band; and its weights in that and the next, followed by their shares of the sum."""
    padded = np.pad(bank.values, ((0, 1), (0, 0)))
    lower = (padded != 0).argmax(axis=0)
    weights = np.take_along_axis(padded, np.stack([lower, lower + 1]), axis=0)
    if np.count_nonzero(weights) < np.count_nonzero(padded):
        return None
    shares = weights / np.maximum(weights.sum(axis=0), np.finfo(float).tiny)
    return lower.astype(np.uintp), Constant(np.concatenate([weights, shares]).T)
