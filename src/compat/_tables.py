"""MindSpore's sources of tables: CSV files with typed columns, and ModelArts manifests."""

import json
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .._core import checks
from .._core.files import PathLike, as_path
from .._core.lines import bad_line, read_lines
from ..dataset import Shuffle
from ..dataset.rows import Row
from ..dataset.samples import Samples
from ..dataset.sources.base import Indices, Source
from ..dataset.sources.image_files import ImageFiles
from ..dataset.sources.listing import Patterns, matching
from ..dataset.sources.packed import Packed, Strings
from ..dataset.sources.table import TableRows
from ..dataset.sources.table_files import TextOptions
from ..dataset.sources.table_parts import Table

_CSV_TYPES = {int: "int32", float: "float32", str: str}
_USAGES = ("train", "eval", "inference")


class CSVSource(Source):
    def __init__(
        self,
        dataset_files: Patterns,
        field_delim: str = ",",
        column_defaults: Sequence[int | float | str] | None = None,
        column_names: Sequence[str] | None = None,
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: Shuffle | bool = Shuffle.GLOBAL,
        num_shards: int | None = None,
        shard_id: int | None = None,
        *,
        encoding: str = "utf-8",
        seed: int | None = None,
    ) -> None:
        if not isinstance(shuffle, Shuffle | bool):
            raise TypeError(f"shuffle must be True, False or a member of Shuffle, got {shuffle!r}")
        paths = matching("dataset_files", dataset_files)
        options = TextOptions.checked(field_delim or ",", encoding, column_names or None)._replace(
            is_text=True
        )
        table = Table(paths, options, None, {}, {})
        if column_defaults:
            values = checks.sequence("column_defaults", column_defaults, _default, (len(table.columns),))
            defaults = dict(zip(table.columns, values, strict=True))
            table = Table(
                paths, options, None, {n: _CSV_TYPES[type(x)] for n, x in defaults.items()}, defaults
            )
        order = num_samples, shuffle not in (False, Shuffle.FALSE), None, num_shards, shard_id
        self._open(TableRows(table), table.columns, order, num_parallel_workers, seed)


class ManifestSource(Source):
    def __init__(
        self,
        dataset_file: PathLike,
        usage: str = "train",
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        sampler: Indices | None = None,
        class_indexing: Mapping[str, int] | None = None,
        decode: bool = False,
        num_shards: int | None = None,
        shard_id: int | None = None,
        *,
        seed: int | None = None,
    ) -> None:
        path, usage = (
            as_path("dataset_file", dataset_file).expanduser().absolute(),
            checks.text("usage", usage).lower(),
        )
        if usage not in _USAGES:
            raise ValueError(f"usage must be one of {', '.join(_USAGES)}, got {usage!r}")
        if not path.is_file():
            raise ValueError(f"dataset_file {path} is not a file")
        classes = _given_classes(class_indexing) if class_indexing else _found_classes(path, usage)
        files, labels = Strings(), Packed("i")
        for own_usage, source, names in _entries(path):
            if own_usage == usage and (known := [classes[name] for name in names if name in classes]):
                # MindSpore goes by the working folder.
                files.append(str(Path(source).absolute()) if Path(source).exists() else source)
                labels.append(known)
        if not len(files):
            raise ValueError(f"dataset_file {path} holds no image with a class for the usage {usage!r}")
        samples = _Labelled(ImageFiles(path.parent, files, decode), labels)
        order = num_samples, shuffle, sampler, num_shards, shard_id
        self._open(samples, ("image", "label"), order, num_parallel_workers, seed, classes)


class _Labelled(Samples):
    def __init__(self, images: ImageFiles, labels: Packed) -> None:
        self._images, self._labels = images, labels

    def __len__(self) -> int:
        return len(self._images)

    def read(self, index: int) -> Row:
        return self._images.read(index), np.array(self._labels[index], np.int32).squeeze()

    def describe(self, index: int) -> str:
        return self._images.path(index)

    def files(self, index: int) -> list[str]:
        return [self._images.path(index)]

    def column(self, name: str) -> Any:
        is_single = len(self._labels.values) == len(self)
        return np.array(self._labels.values) if name == "label" and is_single else super().column(name)


def _default(name: str, value: Any) -> Any:
    if type(value) not in _CSV_TYPES:
        raise TypeError(f"{name} must be an int, a float or a string, got {value!r:.80}")
    return value


def _entries(path: Path) -> Iterator[tuple[str, str, list[str]]]:
    """The usage, the file and the class names of each line."""
    for number, line in read_lines(path):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
            names = [checks.text("name", label["name"]) for label in entry.get("annotation") or ()]
            found = entry["usage"].lower(), checks.text("source", entry["source"]), names
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            problem = f"it must be a JSON object with source, usage and a name in each annotation ({error})"
            raise bad_line(path, number, problem, line) from None
        yield found


def _given_classes(given: Mapping[str, int]) -> dict[str, int]:
    if not isinstance(given, Mapping):
        raise TypeError(f"class_indexing must be a dict from class name to label, got {given!r:.80}")
    return {
        name: checks.integer(f"class_indexing[{name!r}]", n, -checks.INT32_MAX) for name, n in given.items()
    }


def _found_classes(path: Path, usage: str) -> dict[str, int]:
    pairs = {(own_usage, name) for own_usage, _, names in _entries(path) for name in names}
    own, trained = (
        {name: label for label, name in enumerate(sorted(name for used, name in pairs if used == wanted))}
        for wanted in (usage, "train")
    )
    if name := next((name for name in own if trained.get(name, own[name]) != own[name]), None):
        warnings.warn(
            f"{path}: {name!r} has the label {own[name]} for {usage} and {trained[name]} for train, "
            "since each "
            "usage numbers its own classes; give them one class_indexing",
            stacklevel=4,
        )
    return own
