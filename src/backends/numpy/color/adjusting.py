"""Adjust RGB pixels a block at a time, so that a run of adjustments stays in the cache."""

from typing import Any

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.color import (
    BRIGHTNESS,
    CONTRAST,
    HUE,
    LUMA,
    blend,
    luma,
    shifted_hsv,
    turn_hue,
)
from ..loops import compiled, inlined, inner
from .lanes import pixel_loop
from .rounding import stored, widened
from .tables import look_up_vectors

_LANES = 3 * 64
_BLOCK = 128 * _LANES  # The sum of 128 bytes fits in int16.

saturate_pixels = pixel_loop(lambda planes, factor: [blend(x, luma(planes), factor) for x in planes])
turn_pixels = pixel_loop(turn_hue)
shift_pixels = pixel_loop(shifted_hsv)
rgb_to_grey = pixel_loop(lambda planes, factor: [luma(planes)])
rgb_to_greys = pixel_loop(lambda planes, factor: [luma(planes)] * 3)


@compiled
def to_grey(values: Array, out: Array) -> None:
    rgb_to_grey(values, 0, out)


@compiled
def shift(samples: Array, changes: Array, white: Any, out: Array) -> None:
    for i in range(len(samples)):
        c = changes[i]
        shift_pixels(samples[i], (c[0], c[1], c[2], c[3], c[4], white), out[i])


@compiled
def reorder(samples: Array, orders: Array, out: Array) -> None:
    """Each order gets a loop of its own, since only a constant one becomes a shuffle of vectors."""
    for i in range(len(samples)):
        source, target, first, second = samples[i], out[i], orders[i, 0], orders[i, 1]
        if first == 0:
            _reorder(source, 0, 1, target) if second == 1 else _reorder(source, 0, 2, target)
        elif first == 1:
            _reorder(source, 1, 0, target) if second == 0 else _reorder(source, 1, 2, target)
        else:
            _reorder(source, 2, 0, target) if second == 0 else _reorder(source, 2, 1, target)


@inlined
def _reorder(source: Array, first: int, second: int, target: Array) -> None:
    for i in range(len(source) // 3):
        at = 3 * i
        a, b, c = source[at + first], source[at + second], source[at + 3 - first - second]
        target[at], target[at + 1], target[at + 2] = a, b, c


@compiled
def adjust(frames: Array, kinds: Array, factors: Array, order: Array, out: Array) -> None:
    """One sweep over each row of `frames` up to the contrast, which needs their mean, and one from there."""
    length, turns = frames.shape[1], len(kinds)
    table, lanes = np.empty(256, np.uint8), np.empty(_LANES, type(widened(0, out)))
    for f in range(len(frames)):
        sample = f * len(factors) // len(frames)
        columns, own = order[sample], factors[sample]
        pause = 0
        while pause < turns and kinds[columns[pause]] != CONTRAST:
            pause += 1
        total = 0.0
        for first, stop in ((0, pause), (pause, turns)):
            mean = np.float32(3 * total / length)
            for start in range(0, length, _BLOCK):
                source, block = frames[f, start : start + _BLOCK], out[f, start : start + _BLOCK]
                for turn in range(first, stop):
                    column = columns[turn]
                    adjust_block(block if turn else source, kinds[column], own[column], mean, table, block)
                if stop < turns:
                    total += sum_of_lumas(block if stop else source, lanes)


@inner
def adjust_block(source: Array, kind: int, factor: Any, mean: Any, table: Array, target: Array) -> None:
    if kind in (BRIGHTNESS, CONTRAST):
        shift = mean * (np.float32(1) - factor) if kind == CONTRAST else np.float32(0)
        for level in range(256):
            table[level] = stored(np.float32(np.uint8(level)) * factor + shift, table)
        done = look_up_vectors(source, table, 1, target)
        source, rest = source[done:], target[done:]
        if source.ctypes.data != rest.ctypes.data:  # A loop between two arrays is slow if they are the same.
            for i in range(len(rest)):
                rest[i] = source[i]
        for i in range(len(rest)):
            rest[i] = stored(np.float32(rest[i]) * factor + shift, rest)
    elif kind == HUE:
        turn_pixels(source, factor, target)
    elif factor == 0:
        rgb_to_greys(source, factor, target)
    else:
        saturate_pixels(source, factor, target)


@inner
def sum_of_lumas(block: Array, lanes: Array) -> float:
    lanes[:] = 0
    whole = len(block) // _LANES * _LANES
    for start in range(0, whole, _LANES):
        for i in range(_LANES):
            lanes[i] += widened(block[np.uintp(start + i)], block)
    for i in range(len(block) - whole):
        lanes[i] += widened(block[np.uintp(whole + i)], block)
    total = 0.0
    for i in range(0, _LANES, 3):
        total += lanes[i] * LUMA[0] + lanes[i + 1] * LUMA[1] + lanes[i + 2] * LUMA[2]
    return total
