"""Read a vocabulary file."""

import itertools
import re
import warnings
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
    path: Path,
    delimiter: str,
    limit: int | None,
    header: bool | None,
    count_blanks: bool | None,
    encoding: str | None,
) -> list[str | None]:
    """The tokens in order, with None for each blank line among them that takes an id."""
    lines: Iterator[tuple[int, str]] = read_lines(path, encoding)
    top = list(itertools.islice(lines, _LINES_THAT_SHOW_A_HEADER))
    if delimiter:
        top = top[1:] if top[:1] == [(1, f"sep={delimiter}")] else top  # Excel's note to itself.
        _check_delimiter(path, top, delimiter)
    if header is None and delimiter:
        header = _starts_with_header([row for _, line in top if any(row := _cells(line, delimiter))])
    if header:  # It is the first line that is not blank.
        del top[: next((i + 1 for i, (_, line) in enumerate(top) if line.replace(delimiter, "")), 0)]
    line_of: dict[str, int] = {}
    tokens: list[str | None] = []
    blanks: list[int] = []
    for number, line in itertools.chain(top, lines):
        cells = _cells(line, delimiter) if delimiter else [line]
        if not any(cells):
            blanks.append(number)
            tokens.append(None)
            continue
        if not (token := cells[0]):
            raise bad_line(path, number, f"there is no token before the delimiter {delimiter!r}", line)
        if line_of.setdefault(token, number) != number:
            raise bad_line(path, number, f"the token is a duplicate of line {line_of[token]}", line)
        tokens.append(token)
        if len(line_of) == limit:
            break
    if not line_of:
        raise ValueError(f"{path} holds no tokens")
    while tokens[-1] is None:
        tokens.pop()
    if count_blanks is None and len(tokens) > len(line_of):
        warnings.warn(
            f"{path}, line {blanks[0]}: a blank line is skipped. If the ids must follow the line numbers, as "
            "those of a pretrained model do, pass count_blank_lines=True; False also ends this warning",
            stacklevel=3,
        )
    return tokens if count_blanks else list(line_of)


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
