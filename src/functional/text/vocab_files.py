"""Read a vocabulary file."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from ..._core.lines import bad_line, read_lines

_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_NUMBER = re.compile(r"\s*[+-]?\d[\d.,eE+-]*\s*")
_COLUMN_NAME = re.compile(
    r"(?<![a-z])(token|word|term|piece|count|freq|frequency|occurrence|id|index|rank|score)s?(?![a-z])", re.I
)
_LINES_THAT_SHOW_A_HEADER = 20


def read_tokens(
    path: Path, delimiter: str, limit: int | None, header: bool | None, encoding: str | None
) -> list[str]:
    lines: Iterator[tuple[int, str]] = read_lines(path, encoding)
    top = list(itertools.islice(lines, _LINES_THAT_SHOW_A_HEADER))
    if delimiter:
        top = top[1:] if top[:1] == [(1, f"sep={delimiter}")] else top  # Excel's note to itself.
        _check_delimiter(path, top, delimiter)
    if header is None:
        header = bool(delimiter) and _starts_with_header([_cells(line, delimiter) for _, line in top if line])
    line_of: dict[str, int] = {}
    blank = None
    for number, line in itertools.chain(top[header:], lines):
        if not line:
            blank = blank or number
            continue
        if blank:  # To skip it and to count it are both common, and give different ids.
            raise bad_line(path, blank, "a blank line leaves the ids after it in doubt; remove it", "")
        token = _cells(line, delimiter)[0] if delimiter else line
        if not token:
            raise bad_line(path, number, f"there is no token before the delimiter {delimiter!r}", line)
        if line_of.setdefault(token, number) != number:
            raise bad_line(path, number, f"the token is a duplicate of line {line_of[token]}", line)
        if len(line_of) == limit:
            break
    if not line_of:
        raise ValueError(f"{path} holds no tokens")
    return list(line_of)


def _cells(line: str, delimiter: str) -> list[str]:
    # Spreadsheets put quotes around a token that holds the delimiter or a quote.
    if delimiter in (",", ";") and (quoted := _QUOTED.match(line)):
        after, *others = line[quoted.end() :].split(delimiter)
        if not after:
            return [quoted[1].replace('""', '"'), *others]
    return line.split(delimiter)


def _starts_with_header(rows: list[list[str]]) -> bool:
    if len(rows) < 2 or any(len(row) < 2 for row in rows):
        return False
    names_columns = any(map(_COLUMN_NAME.search, rows[0][:2])) and not _NUMBER.fullmatch(rows[0][1])
    return names_columns and all(_NUMBER.fullmatch(row[1]) for row in rows[1:])


def _check_delimiter(path: Path, top: list[tuple[int, str]], delimiter: str) -> None:
    filled = [line for _, line in top if line]
    if filled and not any(delimiter in line for line in filled):
        for other in "\t;,":
            if all(other in line for line in filled):
                raise bad_line(path, top[0][0], f"the delimiter seems to be {other!r}", filled[0])
