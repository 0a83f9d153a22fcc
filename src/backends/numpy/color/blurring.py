"""A separable blur, a row at a time: in 16-bit fixed point if the weights are uint16, and else in float32."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from ...._core.arrays import Array
from ..loops import compiled
from ..vector_ir import FLOAT, INT, arrays, constant, load, prefetch, rounded, spread, store

_LANES = 64
_FEW_LANES = 8
_FRACTION_BITS = 7  # The sum of two blurred bytes then fits in uint16.


def _filter_row(typing_context: Any, source: Any, starts: Any, weights: Any, lanes: Any, target: Any) -> Any:
    """Fill `target` with a weighted sum of the runs of `source` that begin at `starts`.

    Weights go from the middle run outwards. `lanes` is a constant no greater than the target's length.
    """
    if not isinstance(lanes, numba.types.IntegerLiteral):
        return None
    count = lanes.literal_value

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        source, starts, weights, target = arrays(context, builder, signature, arguments, 0, 1, 2, 4)
        given, work, wanted = (context.get_data_type(signature.args[i].dtype) for i in (0, 2, 4))
        number, add = target.nitems.type, builder.fadd if work == FLOAT else builder.add
        middle, last = builder.sub(weights.nitems, number(1)), builder.sub(target.nitems, number(count))

        def start(run: Any) -> Any:
            return builder.load(builder.gep(starts.data, [run]))

        def read(run: Any, offset: Any) -> Any:
            return _to_work(
                builder, load(builder, source.data, builder.add(start(run), offset), given, count), work
            )

        def weigh(values: Any, distance: Any) -> Any:
            return _times(
                builder, values, spread(builder, builder.load(builder.gep(weights.data, [distance])), count)
            )

        total = cgutils.alloca_once(builder, ir.VectorType(work, count))
        with cgutils.for_range_slice(builder, number(0), target.nitems, number(count)) as (offset, _):
            # The last vector overlaps the one before it.
            offset = builder.select(builder.icmp_signed("<", offset, last), offset, last)
            prefetch(
                builder, source.data, builder.add(start(builder.add(middle, middle)), offset), writing=False
            )
            prefetch(builder, target.data, offset, writing=True)
            builder.store(weigh(read(middle, offset), number(0)), total)
            with cgutils.for_range(builder, weights.nitems, start=number(1)) as tap:
                before, after = builder.sub(middle, tap.index), builder.add(middle, tap.index)
                pair = add(read(before, offset), read(after, offset))
                builder.store(add(builder.load(total), weigh(pair, tap.index)), total)
            store(builder, _from_work(builder, builder.load(total), wanted), target.data, offset)

    return numba.void(source, starts, weights, lanes, target), generate


filter_row = intrinsic(prefer_literal=True)(_filter_row)


def _to_work(builder: Any, values: Any, work: Any) -> Any:
    kind = ir.VectorType(work, values.type.count)
    if values.type == kind:
        return values
    if work == FLOAT:
        return builder.uitofp(values, kind)
    wide = builder.zext(values, kind)
    return builder.shl(wide, constant(wide, _FRACTION_BITS))


def _times(builder: Any, values: Any, weights: Any) -> Any:
    if values.type.element == FLOAT:
        return builder.fmul(values, weights)
    if values.type.count == 1:  # LLVM 15, in Numba 0.61, aborts on such a product of vectors with one lane.
        value, weight = (builder.zext(builder.extract_element(x, INT(0)), INT) for x in (values, weights))
        high = builder.lshr(builder.mul(value, weight), INT(16))
        return spread(builder, builder.trunc(high, values.type.element), 1)
    wide = ir.VectorType(INT, values.type.count)
    product = builder.mul(builder.zext(values, wide), builder.zext(weights, wide))
    return builder.trunc(builder.lshr(product, constant(product, 16)), values.type)


def _from_work(builder: Any, values: Any, wanted: Any) -> Any:
    kind = ir.VectorType(wanted, values.type.count)
    if values.type == kind:
        return values
    if values.type.element == FLOAT:
        return builder.trunc(rounded(builder, values, wanted.width), kind)
    half_up = builder.add(values, constant(values, 1 << _FRACTION_BITS - 1))
    return builder.trunc(builder.lshr(half_up, constant(values, _FRACTION_BITS)), kind)


@compiled
def filter_any_row(source: Array, starts: Array, weights: Array, target: Array) -> None:
    if len(target) >= _LANES:
        filter_row(source, starts, weights, _LANES, target)
    elif len(target) >= _FEW_LANES:
        filter_row(source, starts, weights, _FEW_LANES, target)
    else:
        filter_row(source, starts, weights, 1, target)


@compiled
def blur(
    frames: Array, channels: int, rows: Array, down: Array, columns: Array, across: Array, out: Array
) -> None:
    """Frames are (F, H, W * C). `rows` and `columns` give the source of each position of a padded axis."""
    _, height, length = frames.shape
    reach = len(across) - 1
    line = np.empty(len(columns) * channels, down.dtype)
    inner = line[reach * channels : reach * channels + length]
    row_starts, column_starts = np.empty(len(rows), np.intp), np.empty(2 * reach + 1, np.intp)
    for y in range(len(rows)):
        row_starts[y] = rows[y] * length
    for x in range(len(column_starts)):
        column_starts[x] = x * channels
    for f in range(len(frames)):
        frame = frames[f]
        for y in range(height):
            filter_any_row(frame, row_starts[y:], down, inner)
            for t in range(reach):
                for x in (t, len(columns) - 1 - t):
                    for c in range(channels):
                        line[x * channels + c] = inner[columns[x] * channels + c]
            filter_any_row(line, column_starts, across, out[f, y])
