"""Vectors as values in compiled code, for loops that the compiler will not vectorise by itself.

LLVM maps them to whatever the processor has. Offsets count items, and nothing checks bounds.
"""

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from . import vector_ir
from .formulas import Lanes
from .vector_ir import INT, call, constant, has_feature, pick, spread

HAS_AVX2 = has_feature("avx2")
HIGH_BYTE_CLEAR = -(2**15)


class Vector(numba.types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Vector({dtype}, {count})")

    @property
    def llvm(self) -> Any:
        floats = {numba.float32: ir.FloatType(), numba.float64: ir.DoubleType()}
        return ir.VectorType(floats.get(self.dtype) or ir.IntType(self.dtype.bitwidth), self.count)


register_model(Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm))


def _instruction(typed: Callable[..., Any]) -> Any:
    """`typed(context, *types)` gives the result's type, the arguments' types, and `emit(builder, *values)`.

    An array reaches `emit` as a pointer to its data.
    """

    def typing(*types: Any) -> Any:
        result, wanted, emit = typed(*types)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, numba.types.Array)
                else value
                for kind, value in zip(wanted, arguments, strict=True)
            ]
            return emit(builder, *values)

        return result(*wanted), generate

    return intrinsic(prefer_literal=True)(functools.wraps(typed)(typing))


def _read(builder: Any, data: Any, offset: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(data, [offset]), kind.as_pointer()), align=1)


def _resized(builder: Any, value: Any, old: Vector, new: Vector) -> Any:
    if new == old:
        return value
    if new.dtype.bitwidth < old.dtype.bitwidth:
        return builder.trunc(value, new.llvm)
    return (builder.sext if old.dtype.signed else builder.zext)(value, new.llvm)


@_instruction
def load(_: Any, array: Any, offset: Any, count: Any) -> Any:
    """`count`, a constant, is the number of items."""
    kind = Vector(array.dtype, count.literal_value)
    return kind, (array, numba.intp, count), lambda builder, data, at, _: _read(builder, data, at, kind.llvm)


@_instruction
def item(_: Any, array: Any, offset: Any) -> Any:
    """One item, without the test for a negative index."""
    return array.dtype, (array, numba.intp), lambda builder, data, at: builder.load(builder.gep(data, [at]))


@_instruction
def put(_: Any, array: Any, offset: Any, value: Any) -> Any:
    """Likewise, to write one."""

    def emit(builder: Any, data: Any, at: Any, value: Any) -> None:
        builder.store(value, builder.gep(data, [at]))

    return numba.void, (array, numba.intp, array.dtype), emit


@_instruction
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    """The lanes are cut to the array's dtype."""

    def emit(builder: Any, data: Any, at: Any, value: Any) -> None:
        value = _resized(builder, value, vector, Vector(array.dtype, vector.count))
        vector_ir.store(builder, value, data, at)

    return numba.void, (array, numba.intp, vector), emit


@_instruction
def gather(_: Any, array: Any, start: Any, offsets: Any, first: Any) -> Any:
    """Eight bytes from each of the four places `start + offsets[first : first + 4]`."""
    word, kind = ir.IntType(64), Vector(numba.uint8, 32)

    def emit(builder: Any, data: Any, start: Any, offsets: Any, first: Any) -> Any:
        words, base = ir.VectorType(word, 4)(None), builder.gep(data, [start])
        for lane in range(4):
            offset = builder.load(builder.gep(offsets, [builder.add(first, first.type(lane))]))
            words = builder.insert_element(words, _read(builder, base, offset, word), INT(lane))
        return builder.bitcast(words, kind.llvm)

    return kind, (array, numba.intp, offsets, numba.intp), emit


@_instruction
def pick_bytes(_: Any, array: Any, first: Any, second: Any, places: Any) -> Any:
    """As int16, the bytes at eight `places` from `first`, and at eight more from `second`.

    Sixteen bytes are read at each. A place is below 16, plus `HIGH_BYTE_CLEAR`. It needs `HAS_AVX2`.
    """
    byte = ir.IntType(8)

    def emit(builder: Any, data: Any, first: Any, second: Any, lanes: Any) -> Any:
        if not HAS_AVX2:
            return lanes
        low, high = (vector_ir.load(builder, data, start, byte, 16) for start in (first, second))
        both = pick(builder, low, range(32), high)
        picked = call(builder, "llvm.x86.avx2.pshuf.b", both.type, both, builder.bitcast(lanes, both.type))
        return builder.bitcast(picked, places.llvm)

    return places, (array, numba.intp, numba.intp, places), emit


@_instruction
def pack(_: Any, a: Any, b: Any) -> Any:
    """Eight int32 lanes of each as int16, taking four from them in turn. The values must fit."""
    kind = Vector(numba.int16, 16)

    def emit(builder: Any, x: Any, y: Any) -> Any:
        if HAS_AVX2:
            return call(builder, "llvm.x86.avx2.packssdw", kind.llvm, x, y)
        return builder.trunc(pick(builder, x, (i + k for i in (0, 8, 4, 12) for k in range(4)), y), kind.llvm)

    return kind, (a, b), emit


@_instruction
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Ask for the bytes at `offset`, which may lie outside the array."""
    return numba.void, (array, numba.intp), functools.partial(vector_ir.prefetch, writing=False, ahead=0)


@_instruction
def copy_bytes(_: Any, target: Any, to: Any, source: Any, start: Any, count: Any) -> Any:
    """Copy between arrays of bytes. A small constant `count` becomes a plain move."""

    def emit(builder: Any, target: Any, to: Any, source: Any, start: Any, count: Any) -> None:
        cgutils.raw_memcpy(builder, builder.gep(target, [to]), builder.gep(source, [start]), count, 1)

    return numba.void, (target, numba.intp, source, numba.intp, numba.intp), emit


@_instruction
def repeated(_: Any, value: Any, count: Any) -> Any:
    """`count`, a constant, int32 lanes that hold `value`."""
    kind = Vector(numba.int32, count.literal_value)
    return kind, (numba.int32, count), lambda builder, value, _: spread(builder, value, kind.count)


@_instruction
def add_pair_products(_: Any, total: Any, a: Any, b: Any) -> Any:
    """`total[i] + a[2i] b[2i] + a[2i + 1] b[2i + 1]`, which most processors do in one step."""
    wide, places = Vector(total.dtype, a.count), list(range(a.count))

    def emit(builder: Any, before: Any, x: Any, y: Any) -> Any:
        if HAS_AVX2 and a == b == Vector(numba.int16, 16):  # Left to itself, LLVM widens one of them.
            return builder.add(before, call(builder, "llvm.x86.avx2.pmadd.wd", total.llvm, x, y))
        products = builder.mul(_resized(builder, x, a, wide), _resized(builder, y, b, wide))
        even, odd = (pick(builder, products, places[k::2], products) for k in (0, 1))
        return builder.add(before, builder.add(even, odd))

    return total, (total, a, b), emit


@_instruction
def add_high_products(_: Any, a: Any, first: Any, b: Any, second: Any) -> Any:
    """`(a * first >> 16) + (b * second >> 16)`, for sixteen lanes and factors, all read as uint16."""
    narrow, wide = Vector(numba.uint16, a.count), Vector(numba.uint32, a.count)

    def high_product(builder: Any, lanes: Any, factor: Any) -> Any:
        factors = lanes, spread(builder, factor, a.count)
        if HAS_AVX2:  # Left to itself, LLVM widens the lanes.
            return call(builder, "llvm.x86.avx2.pmulhu.w", narrow.llvm, *factors)
        product = builder.mul(*(builder.zext(x, wide.llvm) for x in factors))
        return builder.trunc(builder.lshr(product, constant(product, 16)), narrow.llvm)

    def emit(builder: Any, *values: Any) -> Any:
        return builder.add(high_product(builder, *values[:2]), high_product(builder, *values[2:]))

    return narrow, (a, numba.uint16, b, numba.uint16), emit


@_instruction
def round_off(_: Any, vector: Any, bits: Any) -> Any:
    """Drop a constant number of `bits` from unsigned lanes. Ties go to even."""

    def emit(builder: Any, value: Any, _: Any) -> Any:
        shift = constant(value, bits.literal_value)
        is_odd = builder.and_(builder.lshr(value, shift), constant(value, 1))
        nearly_half = constant(value, 2 ** (bits.literal_value - 1) - 1)
        return builder.lshr(builder.add(builder.add(value, nearly_half), is_odd), shift)

    return vector, (vector, bits), emit


@_instruction
def shift_down(_: Any, vector: Any, bits: Any) -> Any:
    return (
        vector,
        (vector, vector.dtype),
        lambda builder, value, bits: builder.ashr(value, spread(builder, bits, vector.count)),
    )


@_instruction
def all_equal(_: Any, vector: Any, value: Any) -> Any:
    def emit(builder: Any, lanes: Any, value: Any) -> Any:
        differing = builder.icmp_signed("!=", lanes, spread(builder, value, vector.count))
        bits = builder.bitcast(differing, ir.IntType(vector.count))
        return builder.icmp_unsigned("==", bits, bits.type(0))

    return numba.boolean, (vector, vector.dtype), emit


@_instruction
def clip_to_bytes(_: Any, vector: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        for comparison, bound in ((">", 0), ("<", 255)):
            limit = constant(value, bound)
            value = builder.select(builder.icmp_signed(comparison, value, limit), value, limit)
        return value

    return vector, (vector,), emit


def on_floats(formula: Callable[..., Lanes]) -> Any:
    """`formula` for compiled code. The first argument is a vector of floats; the others may be numbers."""

    @functools.wraps(formula)
    def typed(_: Any, vector: Any, *others: Any) -> Any:
        kinds = (vector, *(vector if other == vector else vector.dtype for other in others))

        def emit(builder: Any, *values: Any) -> Any:
            lanes = [x if x.type == vector.llvm else spread(builder, x, vector.count) for x in values]
            return formula(*(Lanes(builder, x) for x in lanes)).value

        return vector, kinds, emit

    # Numba reads the signature, and takes its first parameter for the context.
    own = inspect.signature(formula)
    context = inspect.Parameter("_", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    vars(typed)["__signature__"] = own.replace(parameters=[context, *own.parameters.values()])
    return _instruction(typed)


def shuffler(places: Iterable[int]) -> Any:
    """`shuffle(a, b)` for compiled code, which gives the lanes at `places` of `a` followed by `b`."""
    order = list(places)

    def shuffle(_: Any, a: Any, b: Any) -> Any:
        return Vector(a.dtype, len(order)), (a, b), lambda builder, a, b: pick(builder, a, order, b)

    return _instruction(shuffle)


def widener(places: Iterable[int]) -> Any:
    """`widen(bytes)` for compiled code, which gives those at `places` as little-endian int16."""
    order = list(places)
    kind = Vector(numba.int16, len(order))

    def widen(_: Any, vector: Any) -> Any:
        with_zeros = [k for place in order for k in (place, vector.count)]
        return kind, (vector,), lambda builder, x: builder.bitcast(pick(builder, x, with_zeros), kind.llvm)

    return _instruction(widen)
