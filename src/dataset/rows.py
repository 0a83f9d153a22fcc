"""What flows through a pipeline: jobs, each of which computes one row."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .._core.arrays import as_array, fresh_copy, namespace
from .seeds import Identity

Row: TypeAlias = tuple[Any, ...]
Names: TypeAlias = tuple[str, ...]

_PLAIN_VALUES = (int, float, complex, str, bytes, list, tuple, np.generic)


class DatasetError(RuntimeError):
    """A step failed on a sample. The message names both, and `__cause__` is the original error."""


class Job(NamedTuple):
    """The work for one row. `identity` keys its draws.

    The jobs of a step share their functions. Closures of their own would double the cost of a row, through
    the garbage collector.
    """

    function: Callable[[Any], Row]
    argument: Any
    identity: Identity  # This and what follows describe the sample, and pass from job to job.
    describe: Callable[[Any], str]
    subject: Any

    def run(self) -> Row:
        return self.function(self.argument)

    def origin(self) -> str:
        """Where the row comes from, for an error."""
        return self.describe(self.subject)

    def then(self, function: Callable[["Job"], Row]) -> "Job":
        """The job for the same sample whose row is `function(self)`."""
        return tuple.__new__(Job, (function, self, *self[2:]))  # Quicker than calling the class.

    def done(self, row: Row) -> "Job":
        """The same job, now that its row is known."""
        return tuple.__new__(Job, (tuple, row, *self[2:]))

    def failed(self, error: DatasetError) -> "Job":
        """The same job, now that it is known to fail."""
        return Job(_raise, error, self.identity, self.describe, self.subject)


def _raise(error: DatasetError) -> Row:
    raise error


def numbered(index: int) -> str:
    return f"sample {index}"


def as_cell(value: Any) -> Any:
    """Python's numbers, strings and lists as arrays. Anything else, such as a dict, stays what it is."""
    return value if type(value) is np.ndarray or not isinstance(value, _PLAIN_VALUES) else as_array(value)


def own_cell(value: Any) -> Any:
    """A value for a row, which the steps may change and its source may go on to overwrite."""
    if isinstance(value, (np.ndarray, np.generic)):
        return np.array(value)
    if isinstance(value, dict):
        return {key: own_cell(item) for key, item in value.items()}
    return as_cell(value) if namespace(value) in (np, None) else fresh_copy(value)


def own_row(row: Row) -> Row:
    return tuple(map(own_cell, row))


def writable(row: Row) -> Row:
    return tuple([x.copy() if type(x) is np.ndarray and not x.flags.writeable else x for x in row])


def failure(step: str, origin: str, error: Exception) -> DatasetError:
    details = "; ".join([f"{type(error).__name__}: {error}", *getattr(error, "__notes__", ())])
    return DatasetError(f"{step} failed on {origin}: {details}")
