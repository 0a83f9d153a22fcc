"""Loops that draw noise a block at a time, so that none is stored."""

from typing import Any

import numpy as np

from ..._core.arrays import Array
from ..._core.keys import DRAW
from ...functional.primitives.noise import CHANCE_BITS
from ...functional.primitives.occlusion import NOISE_PER_SLOT
from .color.rounding import stored
from .loops import compiled, mix_words

_SLOTS_AT_ONCE = 16
_BLOCK = 2048  # Values of noise, from a whole number of slots.
SPARE_INDICES = 2 * NOISE_PER_SLOT * _SLOTS_AT_ONCE


@compiled
def draw_indices(high: int, low: int, slot: int, count: int, levels: int, out: Array) -> None:
    """At least `count` indices below `levels`, which is a power of 2, from `slot` on."""
    slots = -(-count // (NOISE_PER_SLOT * _SLOTS_AT_ONCE)) * _SLOTS_AT_ONCE
    for i in range(slots):
        first, second = mix_words(high, low, np.uint32(DRAW), np.uint32(slot + i))
        out[4 * i], out[4 * i + 1], out[4 * i + 2], out[4 * i + 3] = first >> 16, first, second >> 16, second
    for i in range(count):
        out[i] = np.uint32(np.uint32(out[i]) * np.uint32(levels)) >> 16


@compiled
def mix_noise(samples: Array, keys: Array, levels: Array, terms: Array, repeats: int, out: Array) -> None:
    """Samples are rows, in which `repeats` values in a row share their noise."""
    indices, noise = np.empty(_BLOCK, np.uint16), np.empty(_BLOCK * repeats, np.float32)
    for n in range(len(samples)):
        gain, noisy_gain, shift, noisy_shift, low, high = terms[n]
        for start in range(0, samples.shape[1] // repeats, _BLOCK):
            block = slice(start * repeats, (start + _BLOCK) * repeats)
            source, target = samples[n, block], out[n, block]
            count = len(source) // repeats
            draw_indices(keys[n, 0], keys[n, 1], start // NOISE_PER_SLOT, count, len(levels), indices)
            for c in range(repeats):
                for i in range(count):
                    noise[np.uintp(i * repeats + c)] = levels[indices[i]]
            for i in range(len(source)):
                x = np.float32(source[i]) * (gain + noisy_gain * noise[i]) + (shift + noisy_shift * noise[i])
                target[i] = stored(low if x < low else high if x > high else x, target)


@compiled
def speckle(samples: Array, keys: Array, limits: Array, white: Any, repeats: int) -> None:
    """In place. Samples are as for `mix_noise`."""
    chances = np.empty(_BLOCK, np.uint32)
    for n in range(len(samples)):
        high, low, (salted, hit), values = keys[n, 0], keys[n, 1], limits[n], samples[n]
        count = len(values) // repeats
        for start in range(0, count, _BLOCK):
            for i in range(_BLOCK // 2):
                words = mix_words(high, low, np.uint32(DRAW), np.uint32(start // 2 + i))
                chances[2 * i], chances[2 * i + 1] = words
            for i in range(min(_BLOCK, count - start)):
                chance = chances[i] >> (32 - CHANCE_BITS)
                if chance < hit:
                    for c in range(repeats):
                        values[np.uintp((start + i) * repeats + c)] = white if chance < salted else 0
