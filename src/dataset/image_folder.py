"""Images in a folder that has one subfolder for each class."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .._core import checks
from .._core.keys import Key
from ..functional.vision.decoding import prepare_decode
from .base import Dataset, Settings, checked_workers
from .rows import Epoch, Job, failure
from .sampling import Sampler

_IMAGE_EXTENSIONS = (
    ".jpg",
    ".jpeg",
    ".jpe",
    ".jfif",
    ".png",
    ".webp",
    ".bmp",
    ".gif",
    ".tif",
    ".tiff",
    ".ppm",
    ".pgm",
    ".pbm",
)
# Photos that `Decode` cannot read. They are listed, to fail loudly rather than go missing.
_OTHER_PHOTO_EXTENSIONS = (".heic", ".heif", ".avif", ".jxl")
_SYSTEM_FOLDERS = ("__MACOSX", "@eaDir")


class ImageFolderDataset(Dataset):
    """Rows of `image` (the file's bytes, as a uint8 vector) and `label` (int32).

    The classes are the subfolders, sorted by name and numbered from 0. Their files, at any depth, are
    sorted too. Hidden files and folders, and files directly in `dataset_dir`, are left out.

    Args:
        dataset_dir: The folder.
        num_samples: The most rows in an epoch. No sample is drawn twice.
        num_parallel_workers: The number of threads.
        shuffle: Whether each epoch has a new order. By default it has, unless there is a `sampler`.
        sampler: The indices of the samples to use. Each repeat of an index gets draws of its own.
        extensions: The endings of the files to read, in any letter case. By default, those of images.
        class_indexing: The label of each subfolder. Those that it does not name are left out.
        decode: Give (H, W, 3) RGB images. A `Decode` at the start of a `map` is faster before a crop.
        num_shards: Split each epoch into this many equally long parts, repeating samples if need be.
        shard_id: The part to give.
        seed: Fixes the order and the draws of every epoch. Without it they follow `set_seed`, but for
            the order of a sharded dataset: processes often differ in that seed, and shards must agree.
    """

    def __init__(
        self,
        dataset_dir: str | os.PathLike[str],
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        sampler: Sequence[int] | None = None,
        extensions: Sequence[str] | None = None,
        class_indexing: Mapping[str, int] | None = None,
        decode: bool = False,
        num_shards: int | None = None,
        shard_id: int | None = None,
        *,
        seed: int | None = None,
    ) -> None:
        if not isinstance(dataset_dir, str | os.PathLike):
            raise TypeError(f"dataset_dir must be a path, got {dataset_dir!r}")
        root = Path(dataset_dir).expanduser().absolute()
        key = None if seed is None else Key.from_seed(checks.seed("seed", seed))
        endings = _endings(extensions)
        classes = _classes(root, class_indexing)
        paths, labels = [], []
        for name, label in classes.items():
            found = sorted(_files(root / name, endings, ()))
            paths += found
            labels += [label] * len(found)
        if not paths:
            raise ValueError(
                f"dataset_dir {root} has no subfolder with files ending in {', '.join(endings)}. "
                "Images belong in one subfolder for each class, such as photos/cat/1.jpg"
            )
        order = Sampler(len(paths), num_samples, shuffle, sampler, num_shards, shard_id, key)
        files = _Files(paths, labels, order, checks.flag("decode", decode))
        super().__init__(files, Settings(key, checked_workers(num_parallel_workers), classes))


class _Files:
    columns = ("image", "label")

    def __init__(self, paths: list[str], labels: list[int], sampler: Sampler, decode: bool) -> None:
        self._paths, self._labels, self._sampler = paths, np.array(labels, np.int32), sampler
        self._decode = prepare_decode(to_pil=False, exif_transpose=False) if decode else None

    def __len__(self) -> int:
        return len(self._sampler)

    def jobs(self, epoch: Epoch) -> Iterator[Job]:
        for index, identity in self._sampler.order(epoch):
            origin = f"sample {index} ({self._paths[index]})"
            yield Job(partial(self._read, index, origin), identity, origin)

    def _read(self, index: int, origin: str) -> tuple[Any, ...]:
        try:
            with open(self._paths[index], "rb", buffering=0) as file:
                data = np.frombuffer(bytearray(file.readall()), np.uint8)
            return self._decode(data) if self._decode else data, np.array(self._labels[index])
        except (OSError, ValueError) as error:
            raise failure("reading", origin, error) from error


def _endings(extensions: Sequence[str] | None) -> tuple[str, ...]:
    if extensions is None:
        return _IMAGE_EXTENSIONS + _OTHER_PHOTO_EXTENSIONS
    return tuple(
        f".{e.lower().lstrip('.')}" for e in checks.one_or_more("extensions", extensions, checks.text)
    )


def _classes(root: Path, class_indexing: Mapping[str, int] | None) -> dict[str, int]:
    if not root.is_dir():
        raise ValueError(f"dataset_dir {root} is not a folder")
    if class_indexing is None:
        names = sorted(entry.name for entry in _visible(root) if entry.is_dir())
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


def _files(folder: Path, endings: tuple[str, ...], ancestors: tuple[Path, ...]) -> Iterator[str]:
    real = folder.resolve()
    if real in ancestors:  # A link that leads back up.
        return
    for entry in _visible(folder):
        if entry.is_dir():
            yield from _files(Path(entry.path), endings, (*ancestors, real))
        elif entry.name.lower().endswith(endings):
            yield entry.path


def _visible(folder: Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return [e for e in entries if not e.name.startswith(".") and e.name not in _SYSTEM_FOLDERS]
