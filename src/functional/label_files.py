"""Read labelled ranges, such as the events in a recording, from a text file."""

import csv
import math
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._core import checks
from .._core.lines import read_lines

__all__ = ["read_ranges"]

_COLUMN_WORDS = {
    "start": {"start", "starts", "begin", "onset", "from", "tmin"},
    "end": {"end", "ends", "stop", "finish", "offset", "to", "tmax"},
    "duration": {"duration", "length", "dur"},
    "label": {"label", "labels", "class", "category", "tag", "annotation"},
    "name": {"name", "event", "species", "type", "text"},  # The label, if no column is called that.
}
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


class _Line(NamedTuple):
    number: int
    text: str
    fields: list[str]
    spaced: bool  # Split at spaces, so that one label may fill several fields.


class _BadLineError(Exception):
    def __init__(self, line: _Line, problem: str) -> None:
        super().__init__(f"line {line.number}: {problem}: {line.text!r:.120}")


class _Range(NamedTuple):
    label: str
    start: float
    end: float


def read_ranges(
    path: str | os.PathLike[str],
    labels: str | Iterable[str] | None = None,
    *,
    label_column: Literal["first", "last"] | None = None,
    case_sensitive: bool = False,
    encoding: str | None = None,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Read the starts and ends of labelled ranges, ready for `range_mask`.

    Each line is `label start end` or, as Audacity writes it, `start end label`, separated by spaces, tabs,
    commas or semicolons. A header may name the columns in any order, and `duration` in place of `end`.
    Blank lines and `#` comments are skipped. A bad line is a `ValueError` with the file and line number.

    Args:
        labels: The labels to accept; by default, all.
        label_column: Where the label is. Needed only if all labels are numbers and there is no header.
        case_sensitive: Tell `Frog` from `frog`.
        encoding: By default UTF-8, or UTF-16 if the file starts with its byte order mark.

    >>> _ = Path("calls.txt").write_text("frog 4.0 10.0\\nfrog 20.0 30.0\\ngoat 2.0 20.0\\ncamel 4.0 15.0")
    >>> starts, ends = F.read_ranges("calls.txt", {"frog", "goat"})
    >>> F.range_mask(starts, ends, 50).nonzero()[0][[0, -1]]
    array([ 2, 29])
    """
    if label_column not in (None, "first", "last"):
        raise ValueError(f"label_column must be 'first', 'last' or None, got {label_column!r}")
    fold = str if checks.flag("case_sensitive", case_sensitive) else str.casefold
    accepted = None if labels is None else {fold(label) for label in _as_labels(labels)}
    try:
        ranges = _parse(list(_lines(Path(path), encoding)), label_column)
    except _BadLineError as error:
        raise ValueError(f"{path}, {error}") from None
    if accepted is not None and ranges and not any(r.label for r in ranges):
        raise ValueError(f"{path} has no labels to choose by; pass labels=None to read all its ranges")
    kept = [r for r in ranges if accepted is None or fold(r.label) in accepted]
    return np.array([r.start for r in kept], np.float64), np.array([r.end for r in kept], np.float64)


def _as_labels(labels: str | Iterable[str]) -> list[str]:
    items = list(labels) if isinstance(labels, Iterable) and not isinstance(labels, str) else [labels]
    if not all(isinstance(item, str) for item in items):
        raise TypeError(f"labels must be a string or a collection of strings, got {labels!r:.80}")
    return [_tidy(item) for item in items]


def _lines(path: Path, encoding: str | None) -> Iterator[_Line]:
    for number, raw in read_lines(path, encoding):
        stripped = raw.strip()
        # Audacity puts a label's frequencies on a second line that starts with a backslash.
        if not stripped or stripped.startswith(("\\\t", "sep=")):
            continue
        line = _split(number, stripped)
        # Phonetic transcriptions use a lone # as a label.
        is_range = len(line.fields) == 3 and all(map(_is_number, line.fields[1:]))
        if any(line.fields) and (is_range or not re.match(r"#(\s|#|$)", stripped)):
            yield line


def _split(number: int, text: str) -> _Line:
    """Split at the first separator that sets two numbers apart; a label may hold any of the others."""
    candidates = []
    for separator in "\t;, ":
        if separator in text or separator == " ":
            source = " ".join(text.split()) if separator == " " else text
            try:
                [cells] = csv.reader([source], delimiter=separator, skipinitialspace=True)
            except csv.Error as error:
                raise _BadLineError(_Line(number, text, [], False), str(error)) from None
            candidates.append(_Line(number, text, [_tidy(cell) for cell in cells], separator == " "))
    return next((c for c in candidates if sum(map(_is_number, c.fields)) >= 2), candidates[0])


def _parse(lines: list[_Line], label_column: str | None) -> list[_Range]:
    first_data = next((i for i, line in enumerate(lines) if any(map(_is_number, line.fields))), len(lines))
    for i, line in enumerate(lines):
        if sum(map(_is_number, line.fields)) >= 2:
            break
        if columns := _named_columns(line):  # Whatever stands above a header is a title.
            return [_by_header(row, columns, line) for row in lines[i + 1 :] if row.fields != line.fields]
    data = lines[first_data:]
    label_column = label_column or _find_label_column(data)
    ranges = [_by_position(line, label_column) for line in data]
    known = {r.label.casefold() for r in ranges}
    for i, line in enumerate(lines[:first_data]):  # One header in other words is fine; a broken range is not.
        if i > 0 or not data or any(field.casefold() in known for field in line.fields):
            raise _BadLineError(line, "expected a label, a start and an end")
    return ranges


def _named_columns(line: _Line) -> dict[str, int] | None:
    columns: dict[str, int] = {}
    for position, field in enumerate(line.fields):
        words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])|(?=time)", " ", field).casefold()))
        if role := next((role for role, names in _COLUMN_WORDS.items() if words & names), None):
            columns.setdefault(role, position)
    if "start" not in columns or not columns.keys() & {"end", "duration"}:
        return None
    others = [i for i, field in enumerate(line.fields) if field and i not in columns.values()]
    label = columns.get("label", columns.get("name", others[0] if len(others) == 1 else None))
    if label is None and others:
        raise _BadLineError(line, "cannot tell which column holds the label; name it 'label'")
    return columns if label is None else columns | {"label": label}


def _by_header(line: _Line, columns: dict[str, int], header: _Line) -> _Range:
    fields, width, label = line.fields, len(header.fields), columns.get("label")
    spare = len(fields) - width
    if line.spaced and spare > 0 and label is not None:
        fields = _join_label(line, label, label + spare + 1)
    if any(fields[width:]):
        raise _BadLineError(line, f"the header names {width} columns, but there are {len(fields)}")
    fields = fields + [""] * (width - len(fields))
    start = _number(line, "start", fields[columns["start"]])
    if "end" in columns:
        end = _number(line, "end", fields[columns["end"]])
    else:
        end = start + _number(line, "duration", fields[columns["duration"]])
    return _range(line, "" if label is None else fields[label], start, end)


def _find_label_column(lines: list[_Line]) -> str:
    for line in lines:
        fields = _without_empty_ends(line.fields)
        ends_in_numbers = len(fields) > 2 and all(map(_is_number, fields[-2:]))
        if ends_in_numbers != (len(fields) > 1 and all(map(_is_number, fields[:2]))):
            return "first" if ends_in_numbers else "last"
    for line in lines:
        if sum(map(_is_number, line.fields)) > 2:
            raise _BadLineError(
                line, "cannot tell which number is the label; pass label_column='first' or 'last'"
            )
    return "first"


def _by_position(line: _Line, label_column: str) -> _Range:
    fields = _without_empty_ends(line.fields)
    if line.spaced and len(fields) > 3:
        fields = (
            _join_label(line, 0, len(fields) - 2)
            if label_column == "first"
            else _join_label(line, 2, len(fields))
        )
    if label_column == "last":
        fields = [*(fields[2:] or [""]), *fields[:2]]
    if len(fields) != 3:
        order = "a label, a start and an end" if label_column == "first" else "a start, an end and a label"
        raise _BadLineError(line, f"expected {order}")
    return _range(line, fields[0], _number(line, "start", fields[1]), _number(line, "end", fields[2]))


def _join_label(line: _Line, start: int, stop: int) -> list[str]:
    words = line.fields[start:stop]
    if any(map(_is_number, words)):
        raise _BadLineError(line, "there are too many numbers; put quotes around a label that holds one")
    return [*line.fields[:start], " ".join(words), *line.fields[stop:]]


def _range(line: _Line, label: str, start: float, end: float) -> _Range:
    if end < start:
        raise _BadLineError(line, "the range ends before it starts")
    return _Range(label, start, end)


def _number(line: _Line, role: str, field: str) -> float:
    if _THOUSANDS_OR_DECIMAL.fullmatch(field):
        raise _BadLineError(
            line, f"the comma in {field} could mark decimals or thousands; write a plain number"
        )
    if not _is_number(field) or not math.isfinite(value := float(field.replace(",", "."))):
        raise _BadLineError(line, f"the {role}, {field!r:.40}, is not a finite number")
    return value


def _is_number(field: str) -> bool:
    return _NUMBER.fullmatch(field) is not None


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _without_empty_ends(fields: list[str]) -> list[str]:
    filled = [i for i, field in enumerate(fields) if field]
    return fields[filled[0] : filled[-1] + 1]
