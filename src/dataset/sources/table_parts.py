"""Tables in Arrow's memory, by row number. A text file is one part; Parquet's are read as needed."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..._core.dtypes import NUMBERS, TEXT, parse_dtype
from ..._core.forks import Lock
from .. import arguments
from ..arguments import Columns
from ..caching.fingerprints import file_stamp
from ..samples import Blocks
from .table_cells import MissingError, Reader, reader_of
from .table_files import PARQUET, TextOptions, arrow, format_of, read_text


class _Part(NamedTuple):
    """A whole text file, which is `held`, or a row group. `first` counts the rows of its file before it."""

    path: Path
    first: int
    rows: int
    held: Any = None
    group: int = 0


class Table:
    """
    Attributes:
        classes: The numbers of Hugging Face's class names, if one column has them.
        blocks: The row groups, if they do not all fit in memory.
    """

    def __init__(
        self,
        paths: list[Path],
        options: TextOptions,
        columns: Columns | None,
        types: Mapping[str, Any],
        defaults: Mapping[str, Any],
        buffer_bytes: int = 2**62,
    ) -> None:
        kinds = {name: _arrow_type(f"column_types[{name!r}]", kind) for name, kind in types.items()}
        self._stamps = {path: file_stamp(path) for path in paths}
        self._settings, self._defaults = (
            (options, {name: str(kind) for name, kind in kinds.items()}),
            defaults,
        )
        self._parts: list[_Part] = []
        self._footers: dict[Path, Any] = {}
        schemas = {path: self._add(path, options, kinds) for path in paths}
        if not self._parts:
            raise ValueError(f"{paths[0]} holds no rows")
        schemas = {part.path: schemas[part.path] for part in self._parts}
        first = schemas[self._parts[0].path]
        self.columns = arguments.existing("columns", columns, tuple(first.names))
        for argument, given in ("path_columns or column_types", types), ("defaults", defaults):
            arguments.existing(argument, list(given) or None, tuple(first.names))
        self.schema = _common_schema(schemas, self.columns, kinds, is_whole=columns is None)
        self.classes, self.audio_columns = _hugging_face_features(first, self.columns)
        self._ends = list(accumulate(part.rows for part in self._parts))
        sizes = [self._bytes_of(part) for part in self._parts]
        # Workers may still need the last window's groups when others begin the next.
        at_once = max(1, buffer_bytes // (2 * max(1, *sizes)))
        self.blocks = Blocks(np.array(self._ends), at_once) if sum(sizes) > buffer_bytes else None
        self._most_open = 2 * at_once if self.blocks else len(self._parts)
        self._open: dict[int, list[Reader]] = {}
        self._lock = Lock()

    def __len__(self) -> int:
        return self._ends[-1]

    def row(self, index: int) -> list[Any]:
        number = bisect_right(self._ends, index)
        readers = self._open.get(number) or self._opened(number)
        position, row = index - self._ends[number] + self._parts[number].rows, []
        try:
            for reader in readers:
                row.append(reader(position))
        except MissingError:
            raise ValueError(
                f"column {self.columns[len(row)]!r} lacks a value; give it one in defaults=, or leave "
                "it out of columns="
            ) from None
        return row

    def place(self, index: int) -> tuple[Path, int]:
        """The file, and the row in it, counted from 1 without a header."""
        part = self._parts[number := bisect_right(self._ends, index)]
        return part.path, part.first + index - self._ends[number] + part.rows + 1

    def column(self, name: str) -> Any:
        """It need not be among the chosen columns."""
        values = []
        for part in self._parts:
            column = self._load(part, [name])[name]
            if column.null_count:
                row = arrow("compute").index(column.is_null(), True).as_py()
                raise ValueError(f"{part.path}, row {part.first + row + 1}: column {name!r} lacks a value")
            values.append(column.to_numpy())
        return np.concatenate(values)

    def recipe(self) -> Any:
        return self._stamps, self._settings, self.columns, self._defaults

    def lazily_read(self, index: int) -> list[str]:
        path = self.place(index)[0]
        return [str(path)] if path in self._footers else []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_open": {}}

    def _add(self, path: Path, options: TextOptions, kinds: Mapping[str, Any]) -> Any:
        """List the parts of a file, and give its schema."""
        if format_of(path, options) != PARQUET:
            table = read_text(path, options, kinds)
            self._parts += [_Part(path, 0, len(table), table)] if len(table) else []
            return table.schema
        with _naming(path), arrow("parquet").ParquetFile(path) as file:
            footer, first = self._footers.setdefault(path, file.metadata), 0
            for group in range(footer.num_row_groups):
                if rows := footer.row_group(group).num_rows:
                    self._parts.append(_Part(path, first, rows, group=group))
                    first += rows
            return file.schema_arrow

    def _bytes_of(self, part: _Part) -> int:
        """About what a row group takes once it is read. Its stated size is before numbers are unpacked."""
        if part.held is not None:
            return 0
        group = self._footers[part.path].row_group(part.group)
        return sum(
            max(chunk.total_uncompressed_size, 8 * chunk.num_values)
            for chunk in map(group.column, range(group.num_columns))
            if chunk.path_in_schema in self.columns or chunk.path_in_schema.partition(".")[0] in self.columns
        )

    def _opened(self, number: int) -> list[Reader]:
        with self._lock.lock:
            if number not in self._open:
                if len(self._open) >= self._most_open:
                    del self._open[next(iter(self._open))]
                table = self._load(self._parts[number], list(self.columns))
                self._open[number] = [reader_of(table[name]) for name in self.columns]
            return self._open[number]

    def _load(self, part: _Part, names: list[str]) -> dict[str, Any]:
        with _naming(part.path):
            if (table := part.held) is None:
                with arrow("parquet").ParquetFile(part.path) as file:
                    if not file.metadata.equals(self._footers[part.path]):
                        raise ValueError("it has changed since the dataset was made")
                    arguments.existing("the sampler or step", names, tuple(file.schema_arrow.names))
                    table = file.read_row_group(part.group, names, use_threads=False)
            arguments.existing("the sampler or step", names, tuple(table.column_names))
            return {name: self._completed(name, table[name]) for name in names}

    def _completed(self, name: str, column: Any) -> Any:
        if name in self.columns and column.type != (kind := self.schema.field(name).type):
            column = column.cast(kind)
        if name not in self._defaults:
            return column
        if column.type == arrow().null():
            return arrow().chunked_array([arrow().repeat(self._defaults[name], len(column))])
        try:
            default = arrow().scalar(self._defaults[name]).cast(column.type)
        except (ValueError, TypeError, NotImplementedError):
            raise ValueError(
                f"defaults[{name!r}] must be a value of {column.type}, got {self._defaults[name]!r}"
            ) from None
        return column.fill_null(default)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, NotImplementedError) as error:
        raise ValueError(f"{path}: {error}") from None


def _arrow_type(argument: str, kind: Any) -> Any:
    name = parse_dtype(argument, kind, NUMBERS | TEXT)
    return arrow().string() if name in TEXT else arrow().from_numpy_dtype(np.dtype(name))


def _common_schema(
    schemas: dict[Path, Any], columns: tuple[str, ...], kinds: Mapping[str, Any], is_whole: bool
) -> Any:
    """A column of whole numbers in one file may have fractions in the next."""
    pa = arrow()
    common: list[Any] = []
    for path, schema in schemas.items():
        if set(columns) - set(schema.names) or (is_whole and len(schema.names) != len(columns)):
            raise ValueError(
                f"{path} has the columns {schema.names}, where the first file has {list(columns)}"
            )
        own = pa.schema([(name, kinds.get(name, schema.field(name).type)) for name in columns])
        try:
            common = [pa.unify_schemas([*common, own], promote_options="permissive")]
        except (ValueError, TypeError) as error:
            raise ValueError(
                f"{path} differs from the files before it ({error}); pass column_types="
            ) from None
    return common[0]


def _hugging_face_features(schema: Any, columns: tuple[str, ...]) -> tuple[dict[str, int], set[str]]:
    """The class names, and the columns of audio."""
    with suppress(KeyError, TypeError, ValueError, AttributeError):
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        kinds = {name: features[name]["_type"] for name in columns if "_type" in features.get(name, ())}
        labels = [features[name]["names"] for name, kind in kinds.items() if kind == "ClassLabel"]
        classes = {name: number for number, name in enumerate(labels[0])} if len(labels) == 1 else {}
        return classes, {name for name, kind in kinds.items() if kind == "Audio"}
    return {}, set()
