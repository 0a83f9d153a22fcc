"""Make the first call ever shorter, and say why it takes as long as it does."""

import gc
import sys
import time
from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_QUIET_SECONDS = 1.0
_NOTICE = (
    "arrayprep is compiling its CPU kernels, and keeps them for later runs. "
    "`python -m arrayprep compile` does this ahead of time."
)


class LoopCompiler(Compiler):  # type: ignore[misc]
    """Numba's lock lets one thread compile at a time. The compilations of callees nest in their caller's."""

    _seconds = 0.0
    _has_spoken = False

    def compile_extra(self, function: Any) -> Any:
        if LoopCompiler._seconds > _QUIET_SECONDS and not LoopCompiler._has_spoken:
            LoopCompiler._has_spoken = True
            if sys.stderr is not None and sys.stderr.isatty():
                print(_NOTICE, file=sys.stderr)
        collects, before, start = gc.isenabled(), LoopCompiler._seconds, time.monotonic()
        gc.disable()  # It would walk the compiler's many objects again and again.
        try:
            return super().compile_extra(function)
        finally:
            LoopCompiler._seconds = before + time.monotonic() - start
            if collects:
                gc.enable()


class InnerCompiler(LoopCompiler):
    """Callers link an inner function and optimise it again, so its own machine code would never run."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _ForLinking(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _ForLinking(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        self._whole = self._final_module.clone()
        for whole, own in zip(self._whole.functions, self._final_module.functions, strict=True):
            if not own.is_declaration:
                own.linkage = "available_externally"  # For which no code is made.
                if whole.linkage == binding.Linkage.external:
                    whole.linkage = "linkonce_odr"

    def _get_module_for_linking(self) -> Any:
        self._ensure_finalized()
        return self._whole
