"""Ops as JAX's pytrees: the JAX arrays in their `Varying` arguments are leaves, and the rest is static."""

from collections.abc import Sequence
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from .._core.dispatch import library_of
from .._core.varying import leaves, map_leaves
from ..functional.stages.callables import Op, batch_owner
from ..functional.stages.functions import definition_of

_HOLE = object()


class _Structure:
    """An op with holes where its children were. Two are equal if their ops are, children aside."""

    def __init__(self, op: Any, template: dict[str, Any]) -> None:
        self.kind, self.seed, self.stream, self.template = type(op), op.seed, op._stream, template
        # JAX keeps structures in its caches, where they must not keep children, which may be tracers, alive.
        self.whole = None if any(leaf is _HOLE for leaf in leaves(template)) else op
        self._value = self.kind, self.seed, _as_value(template)
        self._hash = hash(self._value)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Structure) and self._value == other._value

    def __repr__(self) -> str:
        return repr(self.whole) if self.whole else f"{self.kind.__name__}({self.template})"


class _Flat(NamedTuple):
    children: Sequence[Any]
    structure: _Structure


def register_pytree(kind: type, jax: ModuleType) -> None:
    jax.tree_util.register_pytree_node(kind, _flatten, _unflatten)


def _flatten(op: Any) -> _Flat:
    if "_flat" not in vars(op):
        varying, children = definition_of(type(op)._function).varying, []

        def cut(name: str, value: Any) -> Any:
            is_child = (
                _flatten(value).children
                if isinstance(value, Op)
                else name in varying and library_of(value) == "jax"
            )
            if is_child:
                children.append(value)
            return _HOLE if is_child else value

        template = {name: map_leaves(partial(cut, name), value) for name, value in op._arguments().items()}
        vars(op)["_flat"] = _Flat(children, _Structure(op, template))
    flat: _Flat = vars(op)["_flat"]
    return flat


def _unflatten(structure: _Structure, children: Sequence[Any]) -> Any:
    if not children:
        return structure.whole
    op, rest = object.__new__(structure.kind), iter(children)
    arguments = map_leaves(lambda value: next(rest) if value is _HOLE else value, structure.template)
    vars(op).update(
        arguments, seed=structure.seed, _stream=structure.stream, _flat=_Flat(children, structure)
    )
    return op


def _as_value(x: Any) -> object:
    """What tells one static argument from another."""
    if isinstance(x, dict | list | tuple):
        return type(x), *map(_as_value, x.items() if isinstance(x, dict) else x)
    if isinstance(x, Op):
        return _flatten(x).structure
    if (op := batch_owner(x)) is not None and not _flatten(op).children:
        return "batch", _flatten(op).structure
    if isinstance(x, np.ndarray) and not x.dtype.hasobject:
        return x.dtype, x.shape, x.tobytes()
    if hasattr(x, "shape") and not isinstance(x, type):
        return _as_value(x.tolist()) if hasattr(x, "tolist") else id(x)
    if isinstance(x, float | slice):  # NaN equals nothing, and -0.0 equals 0.0.
        return (repr(x),)
    try:
        return type(x), hash(x), x
    except TypeError:
        return id(x)
