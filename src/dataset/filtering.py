"""Steps that must run a row to know whether to keep it."""

import base64
import logging
import zlib
from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from .calls import Caller
from .processes import WorkerError
from .rows import DatasetError, Epoch, Job, Names, Node, Row, RowStep, failure

_log = logging.getLogger("arrayprep")


class Verdicts:
    """A bit for each row that a step has judged, so that a resumed epoch need not run those rows again."""

    def __init__(self, count: int = 0, packed: str = "") -> None:
        self.count = count
        self._dropped = bytearray(zlib.decompress(base64.b64decode(packed)) if packed else b"")

    def append(self, dropped: bool) -> None:
        if dropped:
            byte, bit = divmod(self.count, 8)
            self._dropped.extend(bytes(byte + 1 - len(self._dropped)))
            self._dropped[byte] |= 1 << bit
        self.count += 1

    def is_dropped(self, position: int) -> bool:
        byte, bit = divmod(position, 8)
        return byte < len(self._dropped) and bool(self._dropped[byte] >> bit & 1)

    def total_dropped(self) -> int:
        return int.from_bytes(self._dropped).bit_count()

    def saved(self) -> list[Any]:
        count = self.count  # Another thread may be adding more.
        bits = int.from_bytes(self._dropped, "little") & ((1 << count) - 1)
        packed = zlib.compress(bits.to_bytes((bits.bit_length() + 7) // 8, "little"))
        return [count, base64.b64encode(packed).decode()]


class _Sieve(RowStep):
    def __init__(self, parent: Node) -> None:
        super().__init__(parent)
        self.size = None

    def jobs(self, epoch: Epoch) -> Iterator[Job]:
        verdicts = epoch.verdicts.setdefault(self._name(epoch), Verdicts())
        jobs = self.parent.jobs(epoch)
        for position, job in enumerate(islice(jobs, verdicts.count)):
            if not verdicts.is_dropped(position):
                yield job
        attempt = partial(self._try, epoch)
        for job, row, error in epoch.pool.run(job.then(attempt) for job in jobs):
            verdicts.append(row is None)
            if row is not None:
                yield job.done(row)
            elif error:
                self._note(error, verdicts, epoch)

    def _name(self, epoch: Epoch) -> str:
        return " ".join(map(str, [type(self).__name__, self.depth, *epoch.draws.route]))

    @abstractmethod
    def _try(self, epoch: Epoch, job: Job) -> tuple[Job, Row | None, DatasetError | None]:
        """The job, its row if that is kept, and the error if that is why it is not."""

    def _note(self, error: DatasetError, verdicts: Verdicts, epoch: Epoch) -> None:
        raise error


class Filter(_Sieve):
    def __init__(self, parent: Node, predicate: Caller, inputs: Names) -> None:
        super().__init__(parent)
        self._predicate, self._inputs = predicate, [parent.columns.index(name) for name in inputs]

    def _try(self, epoch: Epoch, job: Job) -> tuple[Job, Row | None, None]:
        row = job.run()
        try:
            keep = self._predicate(epoch, job.identity, *[row[i] for i in self._inputs])
            if keep is None:
                raise TypeError("the predicate returned None; it must return True or False")
            return job, row if keep else None, None
        except Exception as error:
            raise failure("filter", job.origin(), error) from error


class SkipErrors(_Sieve):
    def __init__(self, parent: Node, limit: int | None) -> None:
        super().__init__(parent)
        self._limit = limit

    def _try(self, epoch: Epoch, job: Job) -> tuple[Job, Row | None, DatasetError | None]:
        try:
            return job, job.run(), None
        except DatasetError as error:
            if isinstance(
                error.__cause__, WorkerError | MemoryError | ImportError
            ):  # No fault of the sample.
                raise
            return job, None, error

    def _note(self, error: DatasetError, verdicts: Verdicts, epoch: Epoch) -> None:
        if self._limit is not None and verdicts.total_dropped() > self._limit:
            raise DatasetError(
                f"more than {self._limit} samples failed. The last: {error}"
            ) from error.__cause__
        if not epoch.quiet:
            _log.warning("Skipped a sample: %s", error)


def total_skipped(verdicts: dict[str, Verdicts]) -> int:
    return sum(
        v.total_dropped() for name, v in list(verdicts.items()) if name.startswith(SkipErrors.__name__)
    )
