"""The rows of CSV, TSV, JSON Lines and Parquet files."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..._core import checks
from ..._core.dtypes import DTypeLike
from ..._core.files import PathLike
from ...functional import read_file
from ...ops.vision import Decode
from .. import arguments
from ..arguments import Columns
from ..rows import Names, Row
from ..samples import Samples, possible_paths
from .base import Indices, Source
from .listing import Patterns, matching
from .table_cells import is_embedded_file
from .table_files import TextOptions
from .table_parts import Table


class TableDataset(Source):
    """A row for each row of one or more tables, whose columns keep their names. It needs the `tables` extra.

    Numbers, strings and lists become arrays, structs become dicts, and binary values become uint8 vectors,
    as do Hugging Face's images and audio. A missing float is NaN; any other missing value is an error of its
    row. The other arguments are those of `ImageFolderDataset`.

    Args:
        files: A path or a pattern such as "data/*.parquet", or a list of them. The files are sorted. The
            ending gives the format: .csv, .tsv, .jsonl or .parquet. Text may be compressed, as in .csv.gz.
        columns: Those to read, in order; by default all.
        path_columns: These name files, and give those files' bytes.
        root: What those paths are relative to. By default, the folder of their table.
        decode: Give (H, W, 3) RGB images for `path_columns` and Hugging Face's images.
        defaults: For some columns, what stands in for a missing value.
        column_types: For some columns, a dtype or `str` in place of what their values suggest.
        column_names: For CSV and TSV files without a header.
        delimiter: Makes the files CSV with this separator, whatever their ending.
        encoding: Of text files.
        buffer_bytes: The memory for Parquet's row groups. If they do not all fit, a shuffled epoch takes them
            in a random order, and mixes the rows of as many as fit.

    >>> _ = Path("scores.csv").write_text("name,score\\nada,1.5\\nbo,2\\n")
    >>> ap.dataset.TableDataset("scores.csv")[1]
    [array('bo', dtype='<U2'), array(2.)]
    """

    def __init__(
        self,
        files: Patterns,
        columns: Columns | None = None,
        *,
        path_columns: Columns | None = None,
        root: PathLike | None = None,
        decode: bool = False,
        defaults: Mapping[str, Any] | None = None,
        column_types: Mapping[str, DTypeLike] | None = None,
        column_names: Sequence[str] | None = None,
        delimiter: str | None = None,
        encoding: str = "utf-8",
        buffer_bytes: int = 2**30,
        num_samples: int | None = None,
        num_parallel_workers: int | None = None,
        shuffle: bool | None = None,
        sampler: Indices | None = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        seed: int | None = None,
    ) -> None:
        paths = () if path_columns is None else arguments.names("path_columns", path_columns)
        types = dict.fromkeys(paths, str) | _by_column("column_types", column_types)
        options = TextOptions.checked(delimiter, encoding, column_names)
        budget = checks.integer("buffer_bytes", buffer_bytes, 1, 2**62)
        table = Table(
            matching("files", files), options, columns, types, _by_column("defaults", defaults), budget
        )
        folder = None if root is None else str(arguments.folder("root", root))
        samples = TableRows(
            table, paths and arguments.existing("path_columns", paths, table.columns), folder, decode
        )
        order = num_samples, shuffle, sampler, num_shards, shard_id
        self._open(samples, table.columns, order, num_parallel_workers, seed, table.classes)


class TableRows(Samples):
    def __init__(
        self, table: Table, paths: Names = (), root: str | None = None, decode: bool = False
    ) -> None:
        self._table, self._root, self.blocks = table, root, table.blocks
        # The place of each column of files, and whether it is decoded.
        self._files = {
            place: checks.flag("decode", decode) and name not in table.audio_columns
            for place, name in enumerate(table.columns)
            if name in paths or is_embedded_file(table.schema.field(name).type)
        }
        if checks.flag("decode", decode) and not any(self._files.values()):
            raise ValueError("decode needs a column of images; name the columns of paths in path_columns")
        self._decode = Decode()

    def __len__(self) -> int:
        return len(self._table)

    def read(self, index: int) -> Row:
        row = self._table.row(index)
        for place, is_decoded in self._files.items():
            path = self._path(index, row[place])
            try:
                data = row[place]["bytes"] if path is None else read_file(path)
                row[place] = self._decode(data) if is_decoded else data
            except ValueError as error:
                error.add_note(f"in {path or f'column {self._table.columns[place]!r}'}")
                raise
        return tuple(row)

    def describe(self, index: int) -> str:
        path, number = self._table.place(index)
        return f"{path}, row {number}"

    def column(self, name: str) -> Any:
        return self._table.column(name)

    def recipe(self) -> Any:
        return self._table.recipe(), self._root, self._files

    def files(self, index: int) -> list[str]:
        row = self._table.row(index)
        named = [path for place in self._files if (path := self._path(index, row[place]))]
        return [*self._table.lazily_read(index), *named, *possible_paths(row)]

    def _path(self, index: int, cell: Any) -> str | None:
        """That of the file which a cell names, unless the cell holds its bytes."""
        if isinstance(cell, dict):
            if cell["bytes"] is not None:
                return None
            cell = cell["path"]
        if cell is None or not (name := np.asarray(cell).item()):
            raise ValueError("a column of files holds no path")
        folder = self._root or os.path.dirname(self._table.place(index)[0])
        return os.path.join(folder, name.replace("\\", "/"))


def _by_column(argument: str, given: Mapping[str, Any] | None) -> dict[str, Any]:
    if not isinstance(given, Mapping | None):
        raise TypeError(f"{argument} must be a dict by column name, got {given!r:.80}")
    return dict(given or {})
