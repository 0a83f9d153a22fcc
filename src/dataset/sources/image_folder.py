"""Images in a folder that has one subfolder for each class."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..._core import checks
from ..._core.files import PathLike
from .. import arguments
from ..rows import Row
from ..samples import Samples
from .base import Indices, Source
from .image_files import ImageFiles
from .listing import files_below, image_endings, visible
from .packed import Strings


class ImageFolderDataset(Source):
    """Rows of `image` (the file's bytes, as a uint8 vector) and `label` (int32).

    The classes are the subfolders, sorted by name and numbered from 0. Their files, at any depth, are
    sorted too. Hidden files and folders, and files directly in `dataset_dir`, are left out.

    Args:
        dataset_dir: The folder.
        num_samples: The most rows in an epoch. No sample is drawn twice.
        num_parallel_workers: The number of threads.
        shuffle: Whether each epoch has a new order. By default it has, unless there is a `sampler`.
        sampler: The indices of the samples to use. Each repeat of an index gets draws of its own.
            An object whose `__iter__` gives them is asked once at the start, and again for each pass.
            A `WeightedSampler`, `BalancedSampler` or `RepeatedSampler` draws them anew in each epoch.
        extensions: The endings of the files to read, in any letter case. By default, those of images.
        class_indexing: The label of each subfolder. Those that it does not name are left out.
        decode: Give (H, W, 3) RGB images. A `Decode` at the start of a `map` is faster before a crop.
        num_shards: Split each epoch into this many equally long parts, repeating samples if need be.
        shard_id: The part to give.
        seed: Fixes the order and the draws of every epoch. Without it they follow `set_seed`. All
            shards need the same seed, or none, to agree on the order.
    """

    def __init__(
        self,
        dataset_dir: PathLike,
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        sampler: Indices | None = None,
        extensions: Sequence[str] | None = None,
        class_indexing: Mapping[str, int] | None = None,
        decode: bool = False,
        num_shards: int | None = None,
        shard_id: int | None = None,
        *,
        seed: int | None = None,
    ) -> None:
        root, endings = arguments.folder("dataset_dir", dataset_dir), image_endings(extensions)
        classes = _classes(root, class_indexing)
        samples = _Samples(root, classes, endings, decode)
        if not len(samples):
            raise ValueError(
                f"dataset_dir {root} has no subfolder with files ending in {', '.join(endings)}. "
                "Images belong in one subfolder for each class, such as photos/cat/1.jpg"
            )
        order = num_samples, shuffle, sampler, num_shards, shard_id
        self._open(samples, ("image", "label"), order, num_parallel_workers, seed, classes)


class _Samples(Samples):
    def __init__(self, root: Path, classes: dict[str, int], endings: tuple[str, ...], decode: bool) -> None:
        self._images, counts = ImageFiles(root, Strings(), decode), []
        for name in classes:
            found = sorted(files_below(root / name, endings, name))
            counts.append(len(found))
            for path in found:
                self._images.names.append(path)
        self._labels = np.repeat(np.array(list(classes.values()), np.int32), counts)

    def __len__(self) -> int:
        return len(self._labels)

    def read(self, index: int) -> Row:
        return self._images.read(index), np.array(self._labels[index])

    def describe(self, index: int) -> str:
        return self._images.path(index)

    def files(self, index: int) -> list[str]:
        return [self._images.path(index)]

    def column(self, name: str) -> Any:
        return self._labels if name == "label" else super().column(name)


def _classes(root: Path, class_indexing: Mapping[str, int] | None) -> dict[str, int]:
    if class_indexing in (None, {}):
        names = sorted(entry.name for entry in visible(root) if entry.is_dir())
        return {name: label for label, name in enumerate(names)}
    if not isinstance(class_indexing, Mapping):
        raise TypeError(
            f"class_indexing must be a dict from folder name to label, got {class_indexing!r:.80}"
        )
    for name, label in class_indexing.items():
        checks.integer(f"class_indexing[{name!r}]", label, -checks.INT32_MAX)
        if not (root / checks.text("a key of class_indexing", name)).is_dir():
            raise ValueError(f"class_indexing names {name!r}, which is not a folder in {root}")
    return dict(sorted(class_indexing.items()))
