"""Noise, drawn as it is used. Integer pixels lie within one level of the portable result."""

import numpy as np

from ..._core.arrays import Array
from ..._core.keys import Key
from ..registry import register
from .deferred import compiled_module
from .frames import USUAL_DTYPES, read_only


@register("mix_noise", "numpy", requires=["numba"], extra="cpu")
def mix_noise(images: Array, keys: Key, levels: Array, terms: Array, per_channel: bool) -> Array:
    if images.dtype not in USUAL_DTYPES or not images.size:
        return NotImplemented
    words, out = keys.to_array().reshape(-1, 2), np.empty(images.shape, images.dtype)
    samples, repeats = read_only(images, len(words), -1), 1 if per_channel else images.shape[-1]
    rows = _for_each(words, terms, np.float32)
    compiled_module("noise_loops").mix_noise(
        samples, words, levels, rows, repeats, out.reshape(samples.shape)
    )
    return out


@register("speckle", "numpy", requires=["numba"], extra="cpu")
def speckle(images: Array, keys: Key, limits: Array, white: float, per_channel: bool) -> Array:
    if images.dtype not in USUAL_DTYPES or not images.size:
        return NotImplemented
    words, out = keys.to_array().reshape(-1, 2), images.copy()
    samples, repeats = out.reshape(len(words), -1), 1 if per_channel else images.shape[-1]
    rows = _for_each(words, limits, np.int32)
    compiled_module("noise_loops").speckle(samples, words, rows, out.dtype.type(white), repeats)
    return out


def _for_each(words: Array, rows: Array, dtype: type) -> Array:
    return rows.astype(dtype).repeat(len(words) // len(rows), axis=0)
