"""Loops over bytes: look them up, count them and average them."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from ...._core.arrays import Array
from ..loops import compiled

_LANES = 64
_ROWS_THAT_FIT_UINT16 = 257


def _look_up_vectors(typing_context: Any, source: Any, table: Any, channels: Any, out: Any) -> Any:
    """Look up 64 bytes at a time, for a constant number of channels, and return how many were done.

    AVX-512 VBMI indexes 128 bytes of registers in one instruction. Without it, none are done.
    """
    if not isinstance(channels, numba.types.IntegerLiteral):
        return None
    count = channels.literal_value

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        number = context.get_value_type(numba.intp)
        if "+avx512vbmi" not in context.codegen().magic_tuple()[2].split(","):
            return number(0)
        vector = ir.VectorType(ir.IntType(8), _LANES)
        permute = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector] * 3), "llvm.x86.avx512.vpermi2var.qi.512"
        )
        source, table, out = (
            context.make_array(signature.args[i])(context, builder, arguments[i]) for i in (0, 1, 3)
        )

        def address(array: Any, offset: Any) -> Any:
            return builder.bitcast(builder.gep(array.data, [offset]), vector.as_pointer())

        def load(array: Any, offset: Any) -> Any:
            return builder.load(address(array, offset), align=1)

        quarters = [[load(table, number((4 * c + q) * _LANES)) for q in range(4)] for c in range(count)]
        rounds = builder.sdiv(source.nitems, number(count * _LANES))
        with cgutils.for_range(builder, rounds) as loop:
            for start in range(0, count * _LANES, _LANES):
                offset = builder.add(builder.mul(loop.index, number(count * _LANES)), number(start))
                values = result = load(source, offset)
                is_upper = builder.icmp_signed("<", values, vector(None))
                for c, (first, second, third, fourth) in enumerate(quarters):
                    lower = builder.call(permute, [first, values, second])
                    upper = builder.call(permute, [third, values, fourth])
                    is_own = is_upper.type([c == 0 or (start + i) % count == c for i in range(_LANES)])
                    result = builder.select(is_own, builder.select(is_upper, upper, lower), result)
                builder.store(result, address(out, offset), align=1)
        return builder.mul(rounds, number(count * _LANES))

    return numba.intp(source, table, channels, out), generate


look_up_vectors = intrinsic(prefer_literal=True)(_look_up_vectors)


@compiled
def look_up(samples: Array, tables: Array, out: Array) -> None:
    """Map each row of `samples` through its own table of shape (C, 256)."""
    channels = tables.shape[1]
    for s in range(len(samples)):
        source, table, target = samples[s], tables[s], out[s]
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
