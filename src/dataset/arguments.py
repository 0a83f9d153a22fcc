"""Checks of the arguments that many steps share."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from .._core import checks
from .._core.files import as_path
from .rows import Names

Columns: TypeAlias = str | Sequence[str]

MOST_ROWS = 2**62


def names(argument: str, columns: Columns) -> Names:
    given = checks.one_or_more(argument, columns, checks.text)
    if len(set(given)) < len(given):
        raise ValueError(f"{argument} names a column twice: {list(given)}")
    return given


def existing(argument: str, columns: Columns | None, available: Names) -> Names:
    """The named columns; for None, all."""
    given = available if columns is None else names(argument, columns)
    for name in given:
        if name not in available:
            raise ValueError(f"{argument} names {name!r}, but the columns are {list(available)}")
    return given


def worker_count(workers: int | None) -> int | None:
    return None if workers is None else checks.integer("num_parallel_workers", workers, 1, 1024)


def function(argument: str, value: Any) -> Callable[..., Any]:
    if not callable(value):
        raise TypeError(f"{argument} must be a function, got {value!r:.80}")
    return value  # type: ignore[no-any-return]


def folder(argument: str, value: Any) -> Path:
    path = as_path(argument, value).expanduser().absolute()
    if not path.is_dir():
        raise ValueError(f"{argument} {path} is not a folder")
    return path


def warn_of_other_labels(step: str, ours: dict[str, Any], theirs: dict[str, Any]) -> None:
    """Each folder numbers its own classes, so one that lacks a class shifts the labels of the rest."""
    if name := next((name for name in ours if theirs.get(name, ours[name]) != ours[name]), None):
        warnings.warn(
            f"{step} joins datasets in which {name!r} has the labels {ours[name]} and {theirs[name]}; "
            "give them one class_indexing",
            stacklevel=4,
        )


def count_or_all(count: int | None) -> int | None:
    if count is None or checks.integer("count", count, -1, MOST_ROWS) == -1:
        return None
    return checks.integer("count", count, 1, MOST_ROWS)
