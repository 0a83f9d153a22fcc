"""The only things that a file can ask for: this library's classes, and what the user has registered."""

import dataclasses
import difflib
from collections.abc import Mapping
from enum import Enum
from functools import cache
from typing import Any, TypeVar

from .. import ops, random, targets
from .._core import checks, enums
from .._core.distributions import Distribution

T = TypeVar("T")

REGISTERED: dict[str, Any] = {}


def saveable(item: T, name: str | None = None) -> T:
    """Let a function or dataclass of yours be part of a saved pipeline. It also works as a decorator.

    The file holds only its name and, for a dataclass, its fields. The program that loads the file must
    register it too, and should expect any values in those fields.

    Args:
        name: What the file calls it; by default its `__name__`.

    >>> @ap.saveable
    ... def double(x):
    ...     return 2 * x
    >>> ap.save(ops.Compose([ops.Fill(3), double]), "steps.json")
    >>> ap.load("steps.json")([0, 0])
    array([6, 6])
    """
    if not callable(item) or (isinstance(item, type) and not dataclasses.is_dataclass(item)):
        raise TypeError(f"saveable takes a function or a dataclass, got {item!r:.80}")
    if name is None:
        name = getattr(item, "__name__", "")
        if not name.isidentifier():
            raise ValueError(f"{item!r:.80} has no name of its own, so saveable needs one")
    earlier = REGISTERED.get(checks.text("name", name), item)
    # A notebook's cell that runs again defines the same function anew.
    if earlier is not item and (_home(earlier) != _home(item) or not _home(item)[1].isidentifier()):
        raise ValueError(f"the name {name!r} is taken by {earlier!r:.80}; pass another name")
    REGISTERED[name] = item
    return item


@cache
def classes() -> dict[str, type]:
    """The ops, and the values such as distributions and vocabularies that they take."""
    exported = {name: getattr(module, name) for module in (ops, random) for name in module.__all__}
    # A rule's name is qualified, since an op is called Mask too.
    rules = {f"targets.{name}": getattr(targets, name) for name in targets.__all__}
    return rules | {
        name: kind
        for name, kind in exported.items()
        if isinstance(kind, type)
        and (issubclass(kind, ops.Transform | Distribution) or hasattr(kind, "_restored"))
    }


@cache
def members() -> dict[str, Enum]:
    kinds = [getattr(enums, name) for name in enums.__all__]
    return {f"{kind.__name__}.{name}": member for kind in kinds for name, member in kind.__members__.items()}


def look_up(what: str, name: Any, known: Mapping[str, T], advice: str = "") -> T:
    if checks.text(f"the name of the {what}", name) not in known:
        close = difflib.get_close_matches(name[:80], list(known), 1, 0.8)
        raise ValueError(
            f"unknown {what} {name!r:.80}" + (f"; did you mean {close[0]!r}?" if close else advice)
        )
    return known[name]


def _home(item: Any) -> tuple[str, str]:
    return getattr(item, "__module__", ""), getattr(item, "__name__", "")
