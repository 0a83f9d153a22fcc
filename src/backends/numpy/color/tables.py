"""Loops over bytes: look them up, count them and average them."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from ...._core.arrays import Array
from ..loops import compiled
from ..vector_ir import arrays, call, constant, has_feature, load, prefetch, store
from .rounding import stored

_LANES = 64
_BYTE = ir.IntType(8)
_PERMUTE = "llvm.x86.avx512.vpermi2var.qi.512"
_ROWS_THAT_FIT_UINT16 = 257


def _look_up_vectors(typing_context: Any, source: Any, table: Any, channels: Any, out: Any) -> Any:
    """Look up 64 bytes at a time, for a constant number of channels, and return how many were done.

    AVX-512 VBMI indexes 128 bytes of registers in one instruction. Without it, or for
    another dtype, none are done.
    """
    if not isinstance(channels, numba.types.IntegerLiteral):
        return None
    count = channels.literal_value

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        number = context.get_value_type(numba.intp)
        if not has_feature("avx512vbmi") or signature.args[0].dtype != numba.uint8:
            return number(0)
        source, table, out = arrays(context, builder, signature, arguments, 0, 1, 3)
        quarters = [
            load(builder, table.data, number(i), _BYTE, _LANES) for i in range(0, 256 * count, _LANES)
        ]
        rounds = builder.sdiv(source.nitems, number(count * _LANES))
        with cgutils.for_range(builder, rounds) as loop:
            for start in range(0, count * _LANES, _LANES):
                offset = builder.add(builder.mul(loop.index, number(count * _LANES)), number(start))
                prefetch(builder, source.data, offset, writing=False)
                prefetch(builder, out.data, offset, writing=True)
                values = result = load(builder, source.data, offset, _BYTE, _LANES)
                is_upper = builder.icmp_signed("<", values, constant(values, 0))
                for c in range(count):
                    lower, upper = (
                        call(builder, _PERMUTE, values.type, quarters[q], values, quarters[q + 1])
                        for q in (4 * c, 4 * c + 2)
                    )
                    is_own = is_upper.type([(start + i) % count == c for i in range(_LANES)])
                    result = builder.select(is_own, builder.select(is_upper, upper, lower), result)
                store(builder, result, out.data, offset)
        return builder.mul(rounds, number(count * _LANES))

    return numba.intp(source, table, channels, out), generate


look_up_vectors = intrinsic(prefer_literal=True)(_look_up_vectors)


@compiled
def look_up(values: Array, entries: Array, channels: int, out: Array) -> None:
    """All arrays are flat. `entries` holds tables of shape (channels, 256), each for an equal share."""
    tables = entries.reshape(-1, channels, 256)
    for s in range(len(tables)):
        share = slice(s * len(values) // len(tables), (s + 1) * len(values) // len(tables))
        source, table, target = values[share], tables[s], out[share]
        done = 0
        if channels == 1:
            done = look_up_vectors(source, table, 1, target)
        elif channels == 3:
            done = look_up_vectors(source, table, 3, target)
        source, target = source[done:], target[done:]
        if channels == 1:
            for i in range(len(source)):
                target[i] = table[0, source[i]]
        elif channels == 3:
            for i in range(len(source) // 3):
                for c in range(3):
                    target[np.uintp(3 * i + c)] = table[c, source[np.uintp(3 * i + c)]]
        else:
            for start in range(0, len(source), channels):
                for c in range(channels):
                    target[np.uintp(start + c)] = table[c, source[np.uintp(start + c)]]


@compiled
def draw_lines(lines: Array, white: float, entries: Array) -> None:
    """Both arrays are flat. Each gain and shift in `lines` fills a table of 256 `entries`."""
    for t in range(len(lines) // 2):
        gain, shift, table = np.float32(lines[2 * t]), np.float32(lines[2 * t + 1]), entries[256 * t :]
        for level in range(256):
            table[level] = stored(min(np.float32(level) * gain + shift, np.float32(white)), table)


@compiled
def count(frames: Array, counts: Array) -> None:
    """Add the values of each row of `frames` to its `counts` of shape (C, 256)."""
    channels = counts.shape[1]
    # Neighbours are often equal, and adding twice to one counter stalls; so they take turns at twelve.
    lanes = np.empty((12, 256 + 8), np.int32)
    for f in range(len(frames)):
        values, done = frames[f], 0
        if 12 % channels == 0 and len(values) > 4 * lanes.size:
            lanes[:] = 0
            for i in range(len(values) // 12):
                for lane in range(12):
                    lanes[lane, values[np.uintp(12 * i + lane)]] += np.int32(1)
            for lane in range(12):
                total = counts[f, lane % channels]
                for level in range(256):
                    total[level] += lanes[lane, level]
            done = len(values) // 12 * 12
        for c in range(channels):
            total = counts[f, c]
            for i in range(done + c, len(values), channels):
                total[values[np.uintp(i)]] += np.int32(1)


@compiled
def average(frames: Array, means: Array) -> None:
    """Write the mean of each channel of `frames`, of shape (F, H, W * C), to `means`, of shape (F, C)."""
    _, height, length = frames.shape
    channels = means.shape[1]
    columns, totals = np.empty(length, np.uint16), np.empty(channels, np.int64)
    for f in range(len(frames)):
        totals[:] = 0
        for top in range(0, height, _ROWS_THAT_FIT_UINT16):
            columns[:] = 0
            for y in range(top, min(top + _ROWS_THAT_FIT_UINT16, height)):
                row = frames[f, y]
                for i in range(length):
                    columns[i] += row[i]
            for c in range(channels):
                totals[c] += columns[c::channels].sum()
        for c in range(channels):
            means[f, c] = totals[c] * channels / (height * length)
