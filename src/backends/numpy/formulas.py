"""Write arithmetic on vectors of floats with Python's operators.

A formula is called once, while compiling, with values that record what is done to them. LLVM maps the result
to whatever vectors the processor has.
"""

from collections.abc import Callable
from types import ModuleType
from typing import Any

from .vector_ir import call, constant


def _operator(emit: Callable[[Any, Any, Any], Any]) -> Callable[["Lanes", Any], "Lanes"]:
    return lambda self, other: self._with(emit(self.builder, self.value, self.lift(other)))


class Lanes:
    """A vector of floats, or of the truth values that came of comparing floats `like` those."""

    def __init__(self, builder: Any, value: Any, like: Any = None) -> None:
        self.builder, self.value, self._like = builder, value, value if like is None else like

    def lift(self, other: Any) -> Any:
        return other.value if isinstance(other, Lanes) else constant(self._like, float(other))

    def where(self, yes: Any, no: Any) -> "Lanes":
        return self._with(self.builder.select(self.value, self.lift(yes), self.lift(no)))

    def __abs__(self) -> "Lanes":
        kind = self.value.type
        name = f"llvm.fabs.v{kind.count}{kind.element.intrinsic_name}"
        return self._with(call(self.builder, name, kind, self.value))

    def __array_namespace__(self, api_version: str | None = None) -> Any:
        return _NAMESPACE

    def _with(self, value: Any) -> "Lanes":
        return Lanes(self.builder, value, self._like)

    __add__ = __radd__ = _operator(lambda builder, a, b: builder.fadd(a, b, flags=["contract"]))
    __sub__ = _operator(lambda builder, a, b: builder.fsub(a, b, flags=["contract"]))
    __rsub__ = _operator(lambda builder, a, b: builder.fsub(b, a, flags=["contract"]))
    __mul__ = __rmul__ = _operator(lambda builder, a, b: builder.fmul(a, b, flags=["contract"]))
    __truediv__ = _operator(lambda builder, a, b: builder.fdiv(a, b))
    __lt__ = _operator(lambda builder, a, b: builder.fcmp_ordered("<", a, b))
    __gt__ = _operator(lambda builder, a, b: builder.fcmp_ordered(">", a, b))
    __eq__: Any = _operator(lambda builder, a, b: builder.fcmp_ordered("==", a, b))


_NAMESPACE: Any = ModuleType("lanes")
vars(_NAMESPACE).update(
    abs=abs,
    where=Lanes.where,
    maximum=lambda a, b: (a > b).where(a, b),
    minimum=lambda a, b: (a < b).where(a, b),
)
