"""What flows through a pipeline: jobs, each of which computes one row."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from .._core.arrays import as_array
from .seeds import Identity, Seeds

if TYPE_CHECKING:
    from .filtering import Verdicts
    from .pool import Pool

Row: TypeAlias = tuple[Any, ...]
Names: TypeAlias = tuple[str, ...]

_PLAIN_VALUES = (int, float, complex, str, bytes, list, tuple, np.generic)


class DatasetError(RuntimeError):
    """A step failed on a sample. The message names both, and `__cause__` is the original error."""


class Epoch(NamedTuple):
    """One pass over a dataset.

    Attributes:
        order: Keys the shuffles.
        draws: Keys the transforms.
        verdicts: Which rows each filter has dropped so far.
        samples: If given, the identities that the source lists in place of its own order.
        quiet: The pass only looks at the dataset, so it reports nothing.
        skipping: A later step leaves out the jobs that fail, so a filter should pass them on.
    """

    order: Seeds
    draws: Seeds
    pool: "Pool"
    verdicts: dict[str, "Verdicts"]
    samples: Sequence[int] | None = None
    quiet: bool = False
    skipping: bool = False

    def branch(self, number: int) -> "Epoch":
        """For one lap of a repeat, or one of several parents."""
        return self._replace(order=self.order.branch(number), draws=self.draws.branch(number))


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


class Node(ABC):
    """A source, or a step over other nodes. Listing jobs is cheap; the work is in running them.

    Attributes:
        size: The rows in an epoch: a number, infinity, or None if only a run can tell.
        same_samples: Whether every epoch holds the same samples, whatever their order.
        row_by_row: Whether each row is made from one sample of an indexed source, whatever the others are.
        depth: How many steps lie between it and its furthest source.
        label: Its name, and the settings that decide its rows. Saved states hold it, so it must not change.
    """

    columns: Names
    label: str
    size: float | None
    same_samples = False
    row_by_row = False
    depth = 0
    parents: tuple["Node", ...] = ()

    @abstractmethod
    def jobs(self, epoch: Epoch) -> Iterator[Job]: ...

    def outline(self) -> str:
        """The labels from the sources on, which tell pipelines apart in all but their functions."""
        before = [parent.outline() for parent in self.parents]
        return " > ".join([f"({'; '.join(before)})", self.label] if before[1:] else [*before, self.label])


class Step(Node):
    """A node with parents. It starts with the columns and size of the first."""

    def __init__(self, *parents: Node) -> None:
        self.parents, self.parent = parents, parents[0]
        self.columns, self.size = self.parent.columns, self.parent.size
        self.depth = 1 + max(parent.depth for parent in parents)


class RowStep(Step):
    """A step that treats each row alone."""

    def __init__(self, parent: Node) -> None:
        super().__init__(parent)
        self.same_samples, self.row_by_row = parent.same_samples, parent.row_by_row

    def each(self, epoch: Epoch, function: Callable[[Job], Row]) -> Iterator[Job]:
        return (job.then(function) for job in self.parent.jobs(epoch))


def _raise(error: DatasetError) -> Row:
    raise error


def numbered(index: int) -> str:
    return f"sample {index}"


def as_cell(value: Any) -> Any:
    """Python's numbers, strings and lists as arrays. Anything else, such as a dict, stays what it is."""
    return value if type(value) is np.ndarray or not isinstance(value, _PLAIN_VALUES) else as_array(value)


def failure(step: str, origin: str, error: Exception) -> DatasetError:
    details = "; ".join([f"{type(error).__name__}: {error}", *getattr(error, "__notes__", ())])
    return DatasetError(f"{step} failed on {origin}: {details}")
