"""The tree that a pipeline is: nodes, each of which lists the jobs of an epoch."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from numpy.typing import NDArray

from .pool import Pool
from .rows import Job, Names, Row
from .samples import Origins
from .seeds import Seeds
from .verdicts import Verdicts


class Epoch(NamedTuple):
    """One pass over a dataset.

    Attributes:
        order: Keys the shuffles.
        draws: Keys the transforms.
        verdicts: Which rows each filter has dropped so far.
        samples: If given, the identities that the source lists in place of its own order.
        quiet: The pass only looks at the dataset, so it reports nothing.
        skipping: A later step leaves out the jobs that fail, so a filter should pass them on.
        rerunning: A later step may run a job more than once, so no job may hand out one row again.
        cached: If a cache follows, says whether it holds the row of a job.
    """

    order: Seeds
    draws: Seeds
    pool: Pool
    verdicts: dict[str, Verdicts]
    samples: NDArray[Any] | None = None
    quiet: bool = False
    skipping: bool = False
    rerunning: bool = False
    cached: Callable[["Epoch", Job], bool] | None = None

    def branch(self, number: int) -> "Epoch":
        """For one lap of a repeat, or one of several parents."""
        return self._replace(order=self.order.branch(number), draws=self.draws.branch(number))


class Node(ABC):
    """A source, or a step over other nodes. Listing jobs is cheap; the work is in running them.

    Attributes:
        size: The rows in an epoch: a number, infinity, or None if only a run can tell.
        same_samples: Whether every epoch holds the same samples, whatever their order.
        row_by_row: Whether each row is made from one sample of an indexed source, whatever the others are.
        generated: Whether a user's iterator lies before it. Passing over its rows then means reading them.
        spreads: Its name in errors, if one sample may go into several of its rows.
        lends: Whether it has `lent_jobs`.
        samples: Those of a source that numbers them.
        depth: How many steps lie between it and its furthest source.
        label: Its name, and the settings that decide its rows. Saved states hold it, so it must not change.
    """

    columns: Names
    label: str
    size: float | None
    same_samples = False
    row_by_row = False
    generated = False
    spreads = ""
    lends = False
    samples: Origins | None = None
    depth = 0
    parents: tuple["Node", ...] = ()

    @abstractmethod
    def jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        """Those from row `start` on. If the rows before can be counted, they are not listed."""

    def lent_jobs(self, epoch: Epoch, start: int = 0) -> Iterator[Job]:
        """As `jobs`, for a step that only reads. Their rows may hold read-only views in place of copies."""
        return self.jobs(epoch, start)

    def count(self, epoch: Epoch) -> float | None:
        """The rows in this pass, if that is known without listing them. Saved verdicts may tell it."""
        return None if self.generated else self.size

    def name_in(self, epoch: Epoch) -> str:
        """Under which it keeps its verdicts."""
        return " ".join(map(str, [self.label, self.depth, *epoch.draws.route]))

    def recipe(self) -> Any:
        """What decides the values of its rows, apart from its parents. A cache goes by it."""
        return None

    def upstream(self) -> list["Node"]:
        """It, and all that lie before it."""
        return [self, *(earlier for parent in self.parents for earlier in parent.upstream())]

    def outline(self) -> str:
        """The labels from the sources on, which tell pipelines apart in all but their functions."""
        before = [parent.outline() for parent in self.parents]
        return " > ".join([f"({'; '.join(before)})", self.label] if before[1:] else [*before, self.label])


class DerivedNode(Node):
    """A node with parents. It starts with the columns and size of the first."""

    def __init__(self, *parents: Node) -> None:
        self.parents, self.parent = parents, parents[0]
        self.columns, self.size = self.parent.columns, self.parent.size
        self.depth = 1 + max(parent.depth for parent in parents)
        self.generated = any(parent.generated for parent in parents)


class RowNode(DerivedNode):
    """A step that treats each row alone."""

    def __init__(self, parent: Node) -> None:
        super().__init__(parent)
        self.same_samples, self.row_by_row = parent.same_samples, parent.row_by_row

    def count(self, epoch: Epoch) -> float | None:
        return self.parent.count(epoch)

    def each(self, epoch: Epoch, start: int, function: Callable[[Job], Row]) -> Iterator[Job]:
        return (job.then(function) for job in self.parent.jobs(epoch, start))
