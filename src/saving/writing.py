"""Describe a pipeline in the values that JSON has. Any other value is a dict that says what it is."""

import math
from enum import Enum
from functools import partial
from types import EllipsisType
from typing import Any

import numpy as np

from .._core import checks, limits
from .._core.arrays import is_traced, namespace, to_host
from .._core.dtypes import NUMBERS, TEXT, parse_dtype
from .._core.errors import locate
from ..functional.stages.callables import batch_owner
from ..ops.base import Transform, in_call_order
from . import names
from .arrays import write_array, write_bytes


def write(value: Any, depth: int = 0) -> Any:
    if value is None or type(value) in (bool, int, str):
        return value
    limits.check_nesting(depth)
    inner = partial(write, depth=depth + 1)
    match value:
        case Enum() if checks.spelled(value) in names.members():
            return {"enum": checks.spelled(value)}
        case np.generic():
            return {"scalar": write_array(np.asarray(value), inner)}
        case np.ndarray():
            return {"array": write_array(value, inner)}
        case float():
            return value if math.isfinite(value) else {"float": str(value)}
        case complex():
            return {"complex": inner([value.real, value.imag])}
        case bytes():
            return {"bytes": write_bytes(value)}
        case list():
            return list(map(inner, value))
        case tuple():
            return {"tuple": list(map(inner, value))}
        case dict():
            return {"dict": {checks.text("a key of a dict", key): inner(item) for key, item in value.items()}}
        case slice():
            return {"slice": inner([value.start, value.stop, value.step])}
        case EllipsisType():
            return {"ellipsis": None}
    return _write_object(value, inner)


def _write_object(value: Any, inner: Any) -> dict[str, Any]:
    kind = type(value)
    if (op := batch_owner(value)) is not None:
        return {"batch": inner(op)}
    if names.classes().get(kind.__name__) is kind:
        return {"op" if callable(value) else "value": kind.__name__, "args": _arguments(value, inner)}
    if names.classes().get(rule := f"targets.{kind.__name__}") is kind:
        return {"value": rule, "args": _arguments(value, inner)}
    for name, item in names.REGISTERED.items():
        if item is kind:
            return {"registered": name, "args": _arguments(value, inner)}
        if item is value and not isinstance(item, type):
            return {"registered": name}
    if (dtype := _dtype_name(value)) is not None:
        return {"dtype": dtype}
    if namespace(value) is not None:
        if is_traced(value):
            raise TypeError("a tracer has no value to save; save the op outside jit")
        return inner(to_host(value.detach() if hasattr(value, "detach") else value))  # type: ignore[no-any-return]
    if callable(value):
        raise TypeError(
            f"{getattr(value, '__name__', kind.__name__)} is not one of arrayprep's ops, and a file holds no "
            "code. Register it with arrayprep.saveable, here and where the file is loaded"
        )
    raise TypeError(f"a {kind.__name__} cannot be saved: {value!r:.80}")


def _arguments(value: Any, inner: Any) -> dict[str, Any]:
    """Defaults are written too, so that a file says all that it does."""
    if hasattr(value, "_saved"):
        given = value._saved()
    else:
        given = {field.name: getattr(value, field.name) for field in in_call_order(value) if field.init}
        if isinstance(value, Transform) and value.seed is None and not value._stage.random:
            del given["seed"]
    written = {}
    for name, item in given.items():
        try:
            written[name] = inner(item)
        except TypeError as error:
            locate(error, f"{type(value).__name__}'s {name}")
            raise
    return written


def _dtype_name(value: Any) -> str | None:
    try:
        return parse_dtype("", value, NUMBERS | TEXT)
    except TypeError:
        return None
