"""Keep our work out of the sight of `torch.compile`, which would freeze a draw and traces NumPy calls too."""

from collections.abc import Callable
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any, TypeVar

from .late_imports import when_imported

Function = TypeVar("Function", bound=Callable[..., Any])


def uncompiled(function: Function) -> Function:
    """Have compiled code leave its graph to call `function`, and compile nothing that this calls.

    The mark is on the function's code, so it costs a call nothing, and holds for a method that was bound
    before the compiler was imported. The public `torch.compiler.disable` can do neither.
    """

    def mark(dynamo: ModuleType) -> None:
        assert isinstance(function, FunctionType)
        with suppress(AttributeError):  # A later torch that lacks these must still import.
            skip = dynamo.types.FrameAction.SKIP
            dynamo.eval_frame.set_code_exec_strategy(
                function.__code__, dynamo.types.FrameExecStrategy(skip, skip)
            )
        vars(function)["_torchdynamo_disable"] = True

    when_imported("torch._dynamo", mark)
    return function
