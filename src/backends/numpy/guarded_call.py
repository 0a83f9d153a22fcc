"""Call a C function, from compiled code, that reports errors through a callback which must not return.

C programs answer such a callback with `longjmp`, and so does this module. The function's first argument,
which it also hands to the callback, is the address of a block with a `jmp_buf` at `JUMP_BUFFER` bytes.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic

from .loops import compiled

JUMP_BUFFER, BLOCK_BYTES = 1024, 2048
FAILED = -1

_WORD, _INT, _VOID = ir.IntType(64), ir.IntType(32), ir.VoidType()


def _call(typing: Any, function: Any, first: Any, second: Any, third: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = builder.inttoptr(values[0], ir.FunctionType(_INT, [_WORD] * 3).as_pointer())
        return builder.call(pointer, values[1:])

    return types.uint32(*[types.int64] * 4), build


def _set_jump(typing: Any, buffer: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function = get_or_insert_function(builder.module, ir.FunctionType(_INT, [_WORD]), "_setjmp")
        function.attributes.add("returns_twice")
        return builder.call(function, values)

    return types.int32(types.int64), build


def _bail_out(typing: Any) -> Any:
    """The address of the callback `void bail_out(char *block) { _longjmp(block + JUMP_BUFFER, 1); }`."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        module = builder.module
        callback = ir.Function(module, ir.FunctionType(_VOID, [_WORD]), module.get_unique_name("bail_out"))
        callback.linkage = "internal"
        body = ir.IRBuilder(callback.append_basic_block())
        jump = get_or_insert_function(module, ir.FunctionType(_VOID, [_WORD, _INT]), "_longjmp")
        body.call(jump, [body.add(callback.args[0], _WORD(JUMP_BUFFER)), _INT(1)])
        body.unreachable()
        return builder.ptrtoint(callback, _WORD)

    return types.int64(), build


call, set_jump, bail_out = map(intrinsic, (_call, _set_jump, _bail_out))


@compiled
def guarded(function: int, block: int, second: int, third: int) -> Any:
    """The unsigned result of `function(block, second, third)`, or `FAILED` if it called `bail_out`.

    It holds nothing but integers, so a jump leaves no reference behind. Spare arguments do no harm.
    """
    if set_jump(block + JUMP_BUFFER):
        return FAILED
    return np.int64(call(function, block, second, third))
