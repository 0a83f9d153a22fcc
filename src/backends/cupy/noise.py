"""Noise, drawn on the device by the thread that adds it."""

import math
from typing import Any

import numpy as np

from ..._core.arrays import Array
from ..._core.dtypes import name_of
from ..._core.keys import DRAW, Key
from ...functional.primitives.noise import CHANCE_BITS
from .launch import Strided, blocks_for, empty, launch, noise_macros, serves
from .strips import COMPUTED, pixel_types


@serves("mix_noise")
def mix_noise(images: Array, keys: Key, levels: Array, terms: Array, per_channel: bool) -> Array:
    return _launch("mix_noise", noise_macros(levels), images, keys, per_channel, terms.astype(float), levels)


@serves("speckle")
def speckle(images: Array, keys: Key, limits: Array, white: float, per_channel: bool) -> Array:
    macros = {"DRAW": DRAW, "CHANCE_BITS": CHANCE_BITS}
    return _launch("speckle", macros, images, keys, per_channel, limits.astype(np.int32), float(white))


def _launch(
    name: str, macros: dict[str, int], images: Array, keys: Key, per_channel: bool, table: Array, last: Any
) -> Array:
    """`table` has one row, or one for each key."""
    if name_of(images.dtype) not in COMPUTED:
        return NotImplemented
    words, result = keys.to_array().reshape(-1, 2), empty(images.shape, images.dtype, images)
    rows = Strided(images.reshape(len(words), math.prod(images.shape[np.ndim(keys.high) :])))
    each, repeats = (
        np.broadcast_to(table, (len(words), table.shape[1])),
        1 if per_channel else images.shape[-1],
    )
    return launch(
        name, macros | pixel_types(images), blocks_for(result.size), result, rows, words, repeats, each, last
    )
