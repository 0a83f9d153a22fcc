"""What flows through a pipeline: jobs, each of which computes one row."""

import threading
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from .._core.keys import Key


class DatasetError(RuntimeError):
    """A step failed on a sample. The message names both, and `__cause__` is the original error."""


class Epoch(NamedTuple):
    """One pass over a dataset."""

    number: int
    key: Key
    abandoned: threading.Event


class Job(NamedTuple):
    """The work for one row. `identity` keys its draws, and `origin` describes it in an error."""

    run: Callable[[], tuple[Any, ...]]
    identity: int
    origin: str


class Node(Protocol):
    """A source, or a step over another node. Listing jobs is cheap; the work is in running them."""

    @property
    def columns(self) -> tuple[str, ...]: ...

    def __len__(self) -> int: ...

    def jobs(self, epoch: Epoch) -> Iterator[Job]: ...


def failure(step: str, origin: str, error: Exception) -> DatasetError:
    details = "; ".join([f"{type(error).__name__}: {error}", *getattr(error, "__notes__", ())])
    return DatasetError(f"{step} failed on {origin}: {details}")
