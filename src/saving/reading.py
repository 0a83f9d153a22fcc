"""Build a pipeline from its description, which may come from anyone. No name in it is imported or run."""

import dataclasses
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from .. import ops
from .._core import limits
from .._core.dtypes import NUMBERS, TEXT
from .._core.errors import locate
from . import names
from .arrays import read_array, read_bytes

_NEWER = ". The file may come from a later version of arrayprep"
_DTYPES = {name: name for name in NUMBERS | TEXT}
_FLOATS = {name: float(name) for name in ("nan", "inf", "-inf")}


def read(entry: Any, depth: int = 0) -> Any:
    if not isinstance(entry, list | dict):
        return entry
    limits.check_nesting(depth)
    inner = partial(read, depth=depth + 1)
    if isinstance(entry, list):
        return list(map(inner, entry))
    tags = list(entry.keys() - {"args"})
    if len(tags) != 1 or ("args" in entry and tags[0] not in ("op", "value", "registered")):
        raise ValueError(f'expected an entry such as {{"op": ..., "args": ...}}, got {entry!r:.80}')
    match tags[0], entry[tags[0]]:
        case ("op" | "value") as tag, name:
            return _build(names.look_up(tag, name, names.classes(), _NEWER), entry.get("args", {}), inner)
        case "registered", name:
            advice = ". Register it with arrayprep.saveable before loading"
            item = names.look_up("function or class", name, names.REGISTERED, advice)
            if isinstance(item, type):
                return _build(item, entry.get("args", {}), inner)
            if "args" not in entry:
                return item
        case "batch", {"op": _} as op:
            return inner(op).batch
        case "enum", name:
            return names.look_up("enum member", name, names.members(), _NEWER)
        case "dtype", name:
            return names.look_up("dtype", name, _DTYPES)
        case "float", name:
            return names.look_up("float", name, _FLOATS)
        case "array", array:
            return read_array(array, inner)
        case "scalar", {"shape": []} as array:
            return read_array(array, inner)[()]
        case "complex", [real, imaginary]:
            return complex(inner(real), inner(imaginary))
        case "bytes", text:
            return read_bytes(text)
        case "tuple", list(items):
            return tuple(map(inner, items))
        case "dict", dict(items):
            return {key: inner(item) for key, item in items.items()}
        case "slice", [_, _, _] as bounds:
            return slice(*inner(bounds))
        case "ellipsis", None:
            return ...
    raise ValueError(f"cannot read the entry {entry!r:.80}")


def _build(kind: Any, written: Any, inner: Callable[[Any], Any]) -> Any:
    try:
        if not isinstance(written, dict):
            raise TypeError(f"args must map names to values, got {written!r:.80}")
        if hasattr(kind, "_restored"):
            return kind._restored({name: inner(item) for name, item in written.items()})
        known = {field.name: field for field in dataclasses.fields(kind) if field.init}
        for name in written:
            names.look_up("argument", name, known, f"; it takes {', '.join(known) or 'none'}{_NEWER}")
        arguments = {name: inner(item) for name, item in written.items()}
        if kind is ops.Slice:
            return kind(*arguments.pop("slices", ()), **arguments)
        inspect.signature(kind).bind(**arguments)
        return kind(**arguments)
    except (TypeError, ValueError) as error:
        locate(error, kind.__name__)
        raise
