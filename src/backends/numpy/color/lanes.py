"""Run a portable formula for RGB pixels on vector registers.

Left to itself, the compiler spends most of such a loop on taking pixels apart and putting them together.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from ..formulas import Lanes
from ..vector_ir import FLOAT, INT, arrays, load, pick, prefetch, rounded, spread, store

_PIXELS = 16
_LOADED = 4 * _PIXELS  # LLVM is poor at vectors whose length is not a power of two.
_FLOATS = ir.VectorType(FLOAT, _PIXELS)


def pixel_loop(formula: Callable[[Sequence[Lanes], Any], Sequence[Lanes]]) -> Any:
    """`loop(source, factor, target)` for compiled code, from `formula(planes, factor)`, which gives 1 or 3.

    The arrays are flat, contiguous and of one dtype, and may be the same. Integers are rounded and clipped.
    `factor` is a number, or a tuple of float32.
    """

    def typed(typing_context: Any, source: Any, factor: Any, target: Any) -> Any:
        factors = factor if isinstance(factor, numba.types.UniTuple) else numba.float32
        return numba.void(source, factors, target), generate

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        source, target = arrays(context, builder, signature, arguments, 0, 2)
        item, number = context.get_data_type(signature.args[0].dtype), source.nitems.type
        is_one = signature.args[1] == numba.float32
        given = [arguments[1]] if is_one else cgutils.unpack_tuple(builder, arguments[1])
        factors = [Lanes(builder, spread(builder, value, _PIXELS)) for value in given]
        factor = factors[0] if is_one else factors
        channels = number(len(formula([factors[0]] * 3, factor)))

        def convert(reading: Any, start: Any, writing: Any, place: Any) -> None:
            values = load(builder, reading, start, item, _LOADED)
            planes = formula([Lanes(builder, _plane(builder, values, c)) for c in range(3)], factor)
            for offset, vector in _packed(builder, [plane.value for plane in planes], item).items():
                store(builder, vector, writing, builder.add(place, number(offset)))

        spare = builder.bitcast(cgutils.alloca_once(builder, ir.ArrayType(item, _LOADED)), item.as_pointer())
        count = builder.sdiv(source.nitems, number(3))
        with cgutils.for_range_slice(builder, number(0), count, number(_PIXELS)) as (pixel, _):
            start, place = builder.mul(pixel, number(3)), builder.mul(pixel, channels)
            left = builder.sub(count, pixel)
            has_room = builder.icmp_signed(">", left, number(_LOADED // 3))
            with builder.if_else(has_room, likely=True) as (in_the_middle, at_the_end):
                with in_the_middle:
                    prefetch(builder, source.data, start, writing=False)
                    prefetch(builder, target.data, place, writing=True)
                    convert(source.data, start, target.data, place)
                with at_the_end:  # A whole load would run past the array, so the pixels are copied out.
                    left = builder.select(
                        builder.icmp_signed("<", left, number(_PIXELS)), left, number(_PIXELS)
                    )
                    cgutils.memcpy(
                        builder, spare, builder.gep(source.data, [start]), builder.mul(left, number(3))
                    )
                    convert(spare, number(0), spare, number(0))
                    cgutils.memcpy(
                        builder, builder.gep(target.data, [place]), spare, builder.mul(left, channels)
                    )

    return intrinsic(typed)


def _plane(builder: Any, values: Any, channel: int) -> Any:
    places, item = range(channel, 3 * _PIXELS, 3), values.type.element
    if item == FLOAT:
        return pick(builder, values, places)
    # One shuffle that also puts zeros above each value, where a little-endian processor wants them.
    zeros = [_LOADED] * (32 // item.width - 1)
    padded = pick(builder, values, [lane for place in places for lane in (place, *zeros)])
    return builder.sitofp(builder.bitcast(padded, ir.VectorType(INT, _PIXELS)), _FLOATS)


def _packed(builder: Any, planes: list[Any], item: Any) -> dict[int, Any]:
    """The planes interleaved, as vectors by their offsets."""
    if item != FLOAT:
        planes = [rounded(builder, plane, item.width) for plane in planes]
    if len(planes) == 1:
        return {0: planes[0] if item == FLOAT else builder.trunc(planes[0], ir.VectorType(item, _PIXELS))}
    step = 1 if item == FLOAT else 32 // item.width
    red, green, blue = (builder.bitcast(plane, ir.VectorType(item, step * _PIXELS)) for plane in planes)
    lanes = [divmod(min(i, 3 * _PIXELS - 1), 3) for i in range(_LOADED)]
    red_and_green = pick(builder, red, [step * (pixel + _PIXELS * (c == 1)) for pixel, c in lanes], green)
    blues = pick(builder, blue, [step * pixel for pixel, _ in lanes])
    whole = pick(builder, red_and_green, [i + _LOADED * (c == 2) for i, (_, c) in enumerate(lanes)], blues)
    cut = 2 * _PIXELS
    return {0: pick(builder, whole, range(cut)), cut: pick(builder, whole, range(cut, 3 * _PIXELS))}
