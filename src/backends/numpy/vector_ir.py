"""Pieces for writing LLVM's vector instructions, which it maps to whatever the processor has."""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

INT, FLOAT = ir.IntType(32), ir.FloatType()
_BYTES_AHEAD = 1024


def arrays(context: Any, builder: Any, signature: Any, arguments: Any, *places: int) -> list[Any]:
    """The arguments of an intrinsic at `places`, as arrays with `data` and `nitems`."""
    return [context.make_array(signature.args[i])(context, builder, arguments[i]) for i in places]


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def has_feature(name: str) -> bool:
    """Whether the code is for a processor with what LLVM knows by that name, such as "avx2"."""
    return f"+{name}" in cpu_target.target_context.codegen().magic_tuple()[2].split(",")


def load(builder: Any, data: Any, offset: Any, item: Any, count: int) -> Any:
    address = builder.bitcast(builder.gep(data, [offset]), ir.VectorType(item, count).as_pointer())
    return builder.load(address, align=1)


def store(builder: Any, vector: Any, data: Any, offset: Any) -> None:
    builder.store(vector, builder.bitcast(builder.gep(data, [offset]), vector.type.as_pointer()), align=1)


def prefetch(builder: Any, data: Any, offset: Any, *, writing: bool, ahead: int = _BYTES_AHEAD) -> None:
    """Ask for the memory some way further on. That it may lie outside the array does no harm."""
    here = builder.bitcast(builder.gep(data, [offset]), cgutils.voidptr_t)
    place = builder.gep(here, [INT(ahead)])
    call(builder, "llvm.prefetch.p0", ir.VoidType(), place, INT(int(writing)), INT(3), INT(1))


def pick(builder: Any, first: Any, places: Iterable[int], second: Any = None) -> Any:
    """The lanes at `places` of `first` followed by `second`, which is zero by default."""
    mask = list(places)
    second = first.type(None) if second is None else second
    return builder.shuffle_vector(first, second, ir.VectorType(INT, len(mask))(mask))


def spread(builder: Any, scalar: Any, count: int) -> Any:
    return pick(
        builder, builder.insert_element(ir.VectorType(scalar.type, count)(None), scalar, INT(0)), [0] * count
    )


def constant(like: Any, value: float) -> Any:
    return like.type([value] * like.type.count)


def rounded(builder: Any, floats: Any, bits: int) -> Any:
    """Integers of 32 bits, of which the low `bits` hold the floats, clipped and rounded with ties to even."""
    for comparison, bound in ((">", 0.0), ("<", 2.0**bits - 1)):
        limit = constant(floats, bound)
        floats = builder.select(builder.fcmp_ordered(comparison, floats, limit), floats, limit)
    # From 2**23 up, a float32 has no fraction, and its low bits count in ones.
    shifted = builder.fadd(floats, constant(floats, 2.0**23))
    return builder.bitcast(shifted, ir.VectorType(INT, floats.type.count))
