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


def record(op: str, values: dict[str, Any]) -> None:
    """Report a draw to whoever is listening. Names that begin with an underscore are working values."""
    if (notes := _notes.get()) is None:
        return
    if shown := {name: _plain(value) for name, value in values.items() if not name.startswith("_")}:
        notes.append(Draw(op, shown))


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
