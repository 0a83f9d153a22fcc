"""What the sources share."""

from collections.abc import Iterable
from typing import Any

from ..._core import checks
from .. import arguments
from ..base import Dataset
from ..rows import Names
from ..running import Settings
from ..samplers import DrawnSampler
from ..samples import Samples
from ..sampling import Indexed, Sampler
from ..seeds import seed_key

Indices = Iterable[int] | DrawnSampler


class Source(Dataset):
    """A dataset as it is stored. Indexing makes it a source for torch's `DataLoader` or Grain as well."""

    def __getitem__(self, position: int) -> list[Any]:
        """The row at a position of the unshuffled order."""
        node = self._node
        if not isinstance(node, Indexed):
            raise TypeError("a dataset that streams from a generator or from text files cannot be indexed")
        if not checks.is_integer(position):
            raise TypeError(f"a dataset's index must be an int, got {position!r}")
        if not -len(self) <= position < len(self):
            raise IndexError(f"index {position} is out of range for {len(self)} rows")
        return list(node.read(None, node.sampler.unshuffled(position % len(self))))

    def _open(
        self,
        samples: Samples,
        columns: Names,
        order: tuple[int | None, bool | None, Indices | None, int | None, int | None],
        workers: int | None,
        seed: int | None,
        classes: dict[str, Any] | None = None,
        targets: bool = False,
    ) -> None:
        """`order` is num_samples, shuffle, sampler, num_shards and shard_id."""
        key = seed_key(seed)
        settings = Settings(key, arguments.worker_count(workers), classes or {}, targets=targets)
        Dataset.__init__(self, Indexed(samples, columns, Sampler(samples, *order, key)), settings)
