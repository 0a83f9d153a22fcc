"""Adjust RGB pixels in place, a block at a time, so that a run of adjustments stays in the cache."""

from typing import Any

import numpy as np

from ...._core.arrays import Array
from ....functional.primitives.color import BRIGHTNESS, CONTRAST, LUMA, SATURATION
from ..loops import compiled
from .rounding import stored

_BLOCK = 3 * 4096
_RED, _GREEN, _BLUE = map(np.float32, LUMA)
_ZERO, _ONE, _TWO, _THREE, _FOUR, _SIX = map(np.float32, (0, 1, 2, 3, 4, 6))


@compiled
def adjust(frames: Array, kinds: Array, factors: Array, order: Array, out: Array) -> None:
    """One sweep over each row of `frames` up to the contrast, which needs their mean, and one from there."""
    length, turns = frames.shape[1], len(kinds)
    for f in range(len(frames)):
        sample = f * len(factors) // len(frames)
        columns, own = order[sample], factors[sample]
        pause = 0
        while pause < turns and kinds[columns[pause]] != CONTRAST:
            pause += 1
        total = 0.0
        for start in range(0, length, _BLOCK):
            source, block = frames[f, start : start + _BLOCK], out[f, start : start + _BLOCK]
            for i in range(len(block)):
                block[i] = source[i]
            for column in columns[:pause]:
                adjust_block(block, kinds[column], own[column], _ZERO)
            if pause < turns:
                total += sum_of_lumas(block)
        for start in range(0, length, _BLOCK):
            for column in columns[pause:]:
                mean = np.float32(3 * total / length)
                adjust_block(out[f, start : start + _BLOCK], kinds[column], own[column], mean)


@compiled
def adjust_block(block: Array, kind: int, factor: Any, mean: Any) -> None:
    if kind in (BRIGHTNESS, CONTRAST):
        shift = mean * (_ONE - factor) if kind == CONTRAST else _ZERO
        for i in range(len(block)):
            block[i] = stored(np.float32(block[i]) * factor + shift, block)
    elif kind == SATURATION:
        for i in range(len(block) // 3):
            red, green, blue = read(block, i)
            shift = (red * _RED + green * _GREEN + blue * _BLUE) * (_ONE - factor)
            write(block, i, red * factor + shift, green * factor + shift, blue * factor + shift)
    else:
        turn_hues(block, _SIX * factor)


@compiled
def turn_hues(block: Array, sixths: Any) -> None:
    for i in range(len(block) // 3):
        red, green, blue = read(block, i)
        value = larger(larger(red, green), blue)
        chroma = value - smaller(smaller(red, green), blue)
        arc = blue - red + _TWO * chroma if value == green else red - green + _FOUR * chroma
        arc = (green - blue if value == red else arc) + sixths * chroma
        arc = arc + _SIX * chroma if arc < _ZERO else arc
        arc = arc - _SIX * chroma if arc > _SIX * chroma else arc
        red = value - smaller(larger(_TWO * chroma - abs(arc - _THREE * chroma), _ZERO), chroma)
        green = value - smaller(larger(abs(arc - _TWO * chroma) - chroma, _ZERO), chroma)
        blue = value - smaller(larger(abs(arc - _FOUR * chroma) - chroma, _ZERO), chroma)
        write(block, i, red, green, blue)


@compiled
def sum_of_lumas(block: Array) -> float:
    lanes = np.zeros(3 * 64, np.float32)
    for start in range(0, len(block), len(lanes)):
        part = block[start : start + len(lanes)]
        for i in range(len(part)):
            lanes[i] += np.float32(part[i])
    total = 0.0
    for i in range(0, len(lanes), 3):
        total += lanes[i] * _RED + lanes[i + 1] * _GREEN + lanes[i + 2] * _BLUE
    return total


@compiled
def read(block: Array, pixel: int) -> tuple[Any, Any, Any]:
    at = np.uintp(3 * pixel)
    return np.float32(block[at]), np.float32(block[at + np.uintp(1)]), np.float32(block[at + np.uintp(2)])


@compiled
def write(block: Array, pixel: int, red: Any, green: Any, blue: Any) -> None:
    at = np.uintp(3 * pixel)
    block[at] = stored(red, block)
    block[at + np.uintp(1)] = stored(green, block)
    block[at + np.uintp(2)] = stored(blue, block)


@compiled
def larger(a: Any, b: Any) -> Any:
    return a if a > b else b


@compiled
def smaller(a: Any, b: Any) -> Any:
    return a if a < b else b
