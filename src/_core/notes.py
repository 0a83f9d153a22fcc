"""Let a user see what a key drew."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple


class Draw(NamedTuple):
    """The parameters that the op of that class name drew."""

    op: str
    values: dict[str, Any]


_notes: ContextVar[list[Draw] | None] = ContextVar("notes", default=None)


def note(op: str, /, **values: Any) -> None:
    """Report a draw, in the units of the op's arguments, to whoever is listening."""
    if (notes := _notes.get()) is not None:
        notes.append(Draw(op, {name: _plain(value) for name, value in values.items()}))


@contextmanager
def listening() -> Iterator[list[Draw]]:
    notes: list[Draw] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(map(_plain, value))
    return value.tolist() if hasattr(value, "tolist") else value
