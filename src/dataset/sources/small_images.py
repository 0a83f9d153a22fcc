"""CIFAR (Krizhevsky, 2009) and MNIST (LeCun, Cortes and Burges), from their binary files."""

import gzip
import math
import zlib
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ..._core.files import PathLike
from ..._core.lines import read_lines
from .. import arguments
from ..rows import Names
from .base import Indices, Source
from .in_memory import Slices

_CIFAR_SHAPE = (3, 32, 32)


class _SmallImages(Source):
    _columns: ClassVar[Names] = ("image", "label")
    _patterns: ClassVar[dict[str, str]]
    _class_file: ClassVar[str] = ""

    def __init__(
        self,
        dataset_dir: PathLike,
        usage: str | None = None,
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        sampler: Indices | None = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        *,
        seed: int | None = None,
    ) -> None:
        root = arguments.folder("dataset_dir", dataset_dir)
        if usage not in (None, "all", *self._patterns):
            raise ValueError(f"usage must be 'train', 'test' or 'all', got {usage!r}")
        patterns = [pattern for name, pattern in self._patterns.items() if usage in (None, "all", name)]
        paths = self._listed(root, patterns)
        images, *labels = (np.concatenate(parts) for parts in zip(*map(self._read, paths), strict=True))
        samples = Slices(self._columns, [images, *(column.astype(np.uint32) for column in labels)])
        names = paths[0].with_name(self._class_file) if self._class_file else None
        found = (
            [line.strip() for _, line in read_lines(names) if line.strip()]
            if names and names.is_file()
            else []
        )
        classes = {
            name: label for label, name in enumerate(found or map(str, range(int(labels[-1].max()) + 1)))
        }
        order = num_samples, shuffle, sampler, num_shards, shard_id
        self._open(samples, self._columns, order, num_parallel_workers, seed, classes)

    def _listed(self, root: Path, patterns: list[str]) -> list[Path]:
        if not (paths := sorted(path for pattern in patterns for path in root.glob(pattern))):
            raise ValueError(
                f"dataset_dir {root} has no file named {' or '.join(patterns)}. It must be the "
                "unpacked binary "
                "version; that for Python consists of pickles, which are not read"
            )
        return paths

    def _read(self, path: Path) -> tuple[NDArray[Any], ...]:
        """Each record is a byte for each label, and then the planes of red, green and blue."""
        data, labels = np.fromfile(path, np.uint8), len(self._columns) - 1
        size = labels + math.prod(_CIFAR_SHAPE)
        if not len(data) or len(data) % size:
            raise ValueError(
                f"{path} is cut short or of another format: it holds no whole records of {size} bytes"
            )
        records = data.reshape(-1, size)
        images = records[:, labels:].reshape(-1, *_CIFAR_SHAPE).transpose(0, 2, 3, 1)
        return np.ascontiguousarray(images), *records[:, :labels].T


class Cifar10Dataset(_SmallImages):
    """Rows of `image`, (32, 32, 3) uint8, and `label` (uint32), from `data_batch_*.bin` and `test_batch.bin`.

    `usage` is "train", "test" or, by default, "all". The other arguments are those of `ImageFolderDataset`.
    """

    _patterns: ClassVar[dict[str, str]] = {"train": "data_batch*.bin", "test": "test_batch*.bin"}
    _class_file = "batches.meta.txt"


class Cifar100Dataset(_SmallImages):
    """Rows of `image`, `coarse_label` and `fine_label`, from `train.bin` and `test.bin`.

    The arguments are those of `Cifar10Dataset`.
    """

    _columns = ("image", "coarse_label", "fine_label")
    _patterns: ClassVar[dict[str, str]] = {"train": "train*.bin", "test": "test.bin"}
    _class_file = "fine_label_names.txt"


class MnistDataset(_SmallImages):
    """Rows of `image`, (28, 28, 1) uint8, and `label`, from IDX files, gzipped or not. See `Cifar10Dataset`.

    The files are named like `train-images-idx3-ubyte` and `t10k-labels-idx1-ubyte`, as are Fashion-MNIST's.
    """

    _patterns: ClassVar[dict[str, str]] = {
        "train": "train-images?idx3-ubyte",
        "test": "t10k-images?idx3-ubyte",
    }

    def _listed(self, root: Path, patterns: list[str]) -> list[Path]:
        if not (paths := sorted(path for pattern in patterns if (path := _plain_or_packed(root, pattern)))):
            raise ValueError(
                f"dataset_dir {root} has no file named {' or '.join(patterns).replace('?', '-')}"
            )
        return paths

    def _read(self, path: Path) -> tuple[NDArray[Any], ...]:
        pattern = f"{path.name.partition('-')[0]}-labels?idx1-ubyte"
        if not (label_path := _plain_or_packed(path.parent, pattern)):
            raise ValueError(f"there is no {pattern.replace('?', '-')} beside {path}")
        images, labels = _idx(path, 3), _idx(label_path, 1)
        if len(images) != len(labels):
            raise ValueError(f"{path} holds {len(images)} images, but {label_path} {len(labels)} labels")
        return images[..., None], labels


def _plain_or_packed(folder: Path, pattern: str) -> Path | None:
    found = (path for ending in ("", ".gz") for path in sorted(folder.glob(pattern + ending)))
    return next((path for path in found if path.is_file()), None)


def _idx(path: Path, rank: int) -> NDArray[np.uint8]:
    """Four bytes give the type and rank, and four more each axis. The values follow."""
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{path} is damaged or cut short: {error}") from None
    start = 4 + 4 * rank
    if data[:4] != bytes([0, 0, 8, rank]) or len(data) < start:
        raise ValueError(f"{path} is not an IDX file of bytes with {rank} axes")
    shape = tuple(np.frombuffer(data, ">u4", rank, 4).tolist())
    if not 0 < math.prod(shape) == len(data) - start:
        raise ValueError(f"{path} holds {len(data) - start} values, where its header says {shape}")
    return np.frombuffer(data, np.uint8, offset=start).reshape(shape)
