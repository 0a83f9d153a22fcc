"""Add noise to images, from a key for each sample.

`keys` holds one key, or one for each entry of the first axis, and so do the rows of the other arrays, which
may be on the host. A sample's noise is numbered as it lies in memory. Unless it is `per_channel`, the
channels of a pixel share one value.
"""

import math

from ..._core import draws
from ..._core.arrays import Array, Shape, beside, fresh_copy, namespace
from ..._core.dispatch import primitive
from ..._core.dtypes import name_of, saturate
from ..._core.keys import Key, random_words
from .color import as_float, by_sample
from .occlusion import NOISE_PER_SLOT

CHANCE_BITS = 24


@primitive
def mix_noise(images: Array, keys: Key, levels: Array, terms: Array, per_channel: bool) -> Array:
    """`images * (a + b * noise) + (c + d * noise)`, clipped from `low` to `high`, for rows of those six.

    The noise is picked from `levels`, a float32 table for `draws.pick`.
    """
    xp, x, (shape, count) = namespace(images), as_float(images), _noise_shape(images, keys, per_channel)
    words = random_words(images, keys, -(-count // NOISE_PER_SLOT))
    noise = xp.reshape(beside(draws.picks(*words, levels, count), x, x.dtype), shape)
    a, b, c, d, low, high = (by_sample(terms[:, i], x, x.dtype) for i in range(6))
    mixed = xp.minimum(xp.maximum(x * (a + b * noise) + (c + d * noise), low), high)
    return fresh_copy(saturate(mixed, name_of(images.dtype)))


@primitive
def speckle(images: Array, keys: Key, limits: Array, white: float, per_channel: bool) -> Array:
    """Give each value a chance of `CHANCE_BITS`, from the words of its key in turn.

    Below the first of two int32 `limits` it turns `white`, and otherwise below the second, black.
    """
    xp, (shape, count) = namespace(images), _noise_shape(images, keys, per_channel)
    first, second = random_words(images, keys, -(-count // 2))
    words = namespace(first).stack([first, second], axis=-1).reshape(*first.shape[:-1], 2 * first.shape[-1])
    chances = xp.reshape(beside(draws.to_int(words[..., :count] >> (32 - CHANCE_BITS)), images), shape)
    salted, hit = (chances < by_sample(limits[:, i], images) for i in range(2))
    black, white = (beside(value, images, images.dtype) for value in (0, white))
    return fresh_copy(xp.where(salted, white, xp.where(hit, black, images)))


def _noise_shape(images: Array, keys: Key, per_channel: bool) -> tuple[Shape, int]:
    """The shape of all the noise, and how much of it each key gives."""
    shape = (*images.shape[:-1], images.shape[-1] if per_channel else 1)
    return shape, math.prod(shape[getattr(keys.high, "ndim", 0) :])
