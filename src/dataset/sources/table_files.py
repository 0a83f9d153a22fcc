"""Read a table of text with pyarrow, and say why if it is not what it should be."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

from ..._core import checks
from ..._core.extras import require
from ..._core.lines import check_encoding
from .. import arguments
from ..rows import Names

PARQUET, _JSON = "parquet", "json"
_FORMATS = {".csv": ",", ".tsv": "\t", ".jsonl": _JSON, ".ndjson": _JSON, ".json": _JSON, ".parquet": PARQUET}
_COMPRESSIONS = (".gz", ".bz2", ".zst", ".lz4")
_SEPARATORS = ",;\t|"
_BLOCK_BYTES = 2**24  # No row may be longer.
_ENCODING_HINT = "the text is not {}; pass the file's encoding="


class TextOptions(NamedTuple):
    """`is_text` reads the columns of a CSV file that have no given type as strings."""

    delimiter: str | None
    encoding: str
    names: Names | None
    is_text: bool = False

    @classmethod
    def checked(cls, delimiter: str | None, encoding: str, names: Sequence[str] | None) -> "TextOptions":
        if delimiter is not None and (
            len(checks.text("delimiter", delimiter).encode()) != 1 or delimiter in '"\r\n'
        ):
            raise ValueError(
                f"delimiter must be one ASCII character, but no quote or line end, got {delimiter!r}"
            )
        given = None if names is None else arguments.names("column_names", names)
        return cls(delimiter, check_encoding("encoding", encoding), given)


def arrow(module: str = "") -> Any:
    return require(f"pyarrow.{module}" if module else "pyarrow", "tables")


def format_of(path: Path, options: TextOptions) -> str:
    """The delimiter, for CSV and its kin."""
    bare = path.with_suffix("") if path.suffix in _COMPRESSIONS else path
    if not (found := options.delimiter or _FORMATS.get(bare.suffix.lower())):
        raise ValueError(
            f"{path}: the ending must be one of {', '.join(_FORMATS)}. For a CSV file by another "
            "name, pass delimiter="
        )
    return found


def read_text(path: Path, options: TextOptions, types: Mapping[str, Any]) -> Any:
    """A pyarrow table. `types` are pyarrow's."""
    form = format_of(path, options)
    try:
        table = _read_json(path, options, types) if form == _JSON else _read_csv(path, form, options, types)
        table.validate(full=True)
    except (ValueError, OSError) as error:
        raise ValueError(f"{path}: {_explained(error, form, options)}") from None
    return table


def _read_json(path: Path, options: TextOptions, types: Mapping[str, Any]) -> Any:
    pa, json = arrow(), arrow("json")
    with pa.input_stream(path) as file:
        table = json.read_json(
            pa.transcoding_input_stream(file, options.encoding, "utf-8"),
            json.ReadOptions(block_size=_BLOCK_BYTES),
            json.ParseOptions(
                pa.schema([(name, kind) for name, kind in types.items() if kind == pa.string()])
            ),
        )
    # A column that was only asked for is not in the file.
    return table.drop_columns(
        [name for name in types if name in table.column_names and _is_empty(table[name])]
    )


def _read_csv(path: Path, delimiter: str, options: TextOptions, types: Mapping[str, Any]) -> Any:
    pa, csv = arrow(), arrow("csv")
    reading = csv.ReadOptions(block_size=_BLOCK_BYTES, encoding=options.encoding, column_names=options.names)
    parsing = csv.ParseOptions(delimiter=delimiter, newlines_in_values=True)
    given = dict(types)
    if types or options.is_text:
        header = csv_header(path, options._replace(delimiter=delimiter))
        rest = pa.string() if options.is_text else None
        given = {raw: kind for raw in header if (kind := types.get(raw.strip(), rest)) is not None}
    table = csv.read_csv(path, reading, parsing, csv.ConvertOptions(column_types=given))
    names = [name.strip() for name in table.column_names]
    if pa.binary() in table.schema.types or any("\0" in name for name in names):
        raise UnicodeError
    if len(names) == 1 and (
        other := next((s for s in _SEPARATORS if s in names[0] and s != delimiter), None)
    ):
        raise ValueError(f"its header {names[0]!r:.80} is one column; pass delimiter={other!r}")
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise ValueError(f"its header names the column {twice[0]!r} twice")
    # Spreadsheets save the empty rows and columns that were ever touched, and pandas an index without a name.
    kept = [i for i, name in enumerate(names) if name or not _is_empty(table[i])]
    table = table.select(kept).rename_columns([names[i] or f"column_{i}" for i in kept])
    compute = arrow("compute")
    blank = reduce(compute.and_, map(_blanks, table.columns)) if kept else None
    return table.filter(compute.invert(blank)) if kept and compute.any(blank).as_py() else table


def csv_header(path: Path, options: TextOptions) -> list[str]:
    """The names as they are written."""
    csv = arrow("csv")
    reading = csv.ReadOptions(block_size=_BLOCK_BYTES, encoding=options.encoding, column_names=options.names)
    with csv.open_csv(
        path, reading, csv.ParseOptions(delimiter=options.delimiter, newlines_in_values=True)
    ) as reader:
        return list(reader.schema.names)


def _blanks(column: Any) -> Any:
    return arrow("compute").equal(column, "") if column.type == arrow().string() else column.is_null()


def _is_empty(column: Any) -> bool:
    return bool(arrow("compute").all(_blanks(column), min_count=0).as_py())


def _explained(error: Exception, form: str, options: TextOptions) -> str:
    text = str(error)
    if isinstance(error, UnicodeError) or "UTF8" in text or "\0" in text:
        return _ENCODING_HINT.format(options.encoding)
    if "Expected" in text and "columns" in text:
        return f"{text:.200}. Is the header the first line, and the delimiter {form!r}?"
    if "JSON parse error" in text:
        return (
            f"{text:.200} (counted from 0). The file must be {options.encoding} with one object on each line"
        )
    return text
