"""What the package promises: each exported name and signature, as `surface.txt` lists them.

After adding to it, rewrite the list with `python tests/test_surface.py`. A line that is there should stay.
"""

import dataclasses
import inspect
import pkgutil
import textwrap
from enum import Enum
from importlib import import_module
from pathlib import Path
from typing import Annotated, get_origin

import numpy as np

from arrayprep import compat, ops
from arrayprep.ops.base import readable

PINNED = Path(__file__).with_name("surface.txt")
# A name is described in the first of these that exports it.
MODULES = [
    "arrayprep",
    *(
        f"arrayprep.{name}"
        for name in ("random", "targets", "extend", "backends", "functional", "ops", "dataset", "dataset.ray")
    ),
    *(f"arrayprep.ops.{name}" for name in ("transforms", "vision", "audio", "text")),
    "arrayprep.compat",
    *(m.name for m in pkgutil.walk_packages(compat.__path__, "arrayprep.compat.") if "._" not in m.name),
]
AGAIN = "as above: "
PROTOCOLS = {"__call__", "__getitem__", "__iter__", "__next__", "__len__", "__contains__", "__add__"}


class Verbatim(str):
    __repr__ = str.__str__


def signature(function):
    """Names, kinds and defaults. How annotations print differs between versions of Python."""
    parameters = inspect.signature(function).parameters.values()
    plain = [
        p.replace(
            annotation=p.empty, default=p.empty if p.default is p.empty else Verbatim(readable(p.default))
        )
        for p in parameters
    ]
    return str(inspect.Signature(plain))


def members(kind, described):
    """The public attributes of a class, but for those that it inherits from an exported one."""
    own = [base for base in kind.__mro__ if base.__module__.startswith("arrayprep.")]
    exported = [base for base in own[1:] if id(base) in described]
    fields = {f.name for f in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else set()
    for name in sorted({name for base in own for name in vars(base)} - fields):
        found = inspect.getattr_static(kind, name)
        inherited = any(inspect.getattr_static(base, name, None) is found for base in exported)
        if not inherited and (name in PROTOCOLS or not name.startswith("_")):
            value = getattr(kind, name)
            yield name + (signature(value) if callable(value) else "")


def describe(name, value, exported):
    if inspect.ismodule(value):
        yield f"{name}: module"
    elif isinstance(value, type) and issubclass(value, Enum):
        yield from (f"{name}.{key} = {member.value!r}" for key, member in value.__members__.items())
    elif isinstance(value, type) and not issubclass(value, np.generic):
        bases = [b.__name__ for b in value.__mro__[1:] if id(b) in exported or b.__module__ == "builtins"]
        built_for_users = name in ("BatchInfo", "Dataset") or issubclass(value, Exception)
        constructor = "" if built_for_users else signature(value)
        yield f"{name}{constructor}: {'class' if bases[0] == 'object' else bases[0]}"
        yield from (f"{name}.{member}" for member in members(value, exported))
    elif get_origin(value) is Annotated:
        yield f"{name}: annotation"
    elif inspect.isroutine(value):
        yield name + signature(value)
    else:
        yield f"{name} = {readable(value)}"


def exports(module_name):
    module = import_module(module_name)
    # Without `__all__`, a module is a second path to what it takes by `import *`.
    names = getattr(module, "__all__", None) or [
        name
        for name, value in vars(module).items()
        if not name.startswith("_")
        and (name in ops.__all__ or getattr(value, "__module__", "").startswith("arrayprep.compat"))
    ]
    return {name: getattr(module, name) for name in sorted(names)}


def surface():
    exported = {id(value) for module in MODULES for value in exports(module).values()}
    described, lines = set(), []
    for module in MODULES:
        lines.append(f"[{module}]")
        again = []
        for name, value in exports(module).items():
            if (name, id(value)) in described:
                again.append(name)
            else:
                described.add((name, id(value)))
                lines += describe(name, value, exported)
        lines += textwrap.wrap(" ".join(again), 110, initial_indent=AGAIN, subsequent_indent=AGAIN)
        lines.append("")
    return "\n".join(lines)


def by_module(text):
    sections = [section.splitlines() for section in text.split("\n\n")]
    return {
        f"{heading} {entry}"
        for heading, *lines in sections
        for line in lines
        for entry in (line.removeprefix(AGAIN).split() if line.startswith(AGAIN) else [line])
    }


def test_the_surface_is_as_pinned():
    pinned, found = by_module(PINNED.read_text(encoding="utf-8")), by_module(surface())
    assert sorted(pinned - found) == [], "these were promised, and are gone or changed"
    assert sorted(found - pinned) == [], "to promise these too, run: python tests/test_surface.py"


if __name__ == "__main__":
    PINNED.write_text(surface(), encoding="utf-8", newline="\n")
