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
_OPEN_QUOTE = re.compile(r'"(?:[^"]|"")*')
_LINES_THAT_SHOW_A_HEADER = 20
_MOST_LINES_IN_TOKEN = 100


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
    lines = _records(lines, delimiter) if delimiter else lines
    top = list(itertools.islice(lines, _LINES_THAT_SHOW_A_HEADER))
    if delimiter:
        top = top[1:] if top[:1] == [(1, f"sep={delimiter}")] else top  # Excel's note to itself.
        _check_delimiter(path, top, delimiter)
    if header:  # It is the first line that is not blank.
        del top[: next((i + 1 for i, (_, line) in enumerate(top) if line.replace(delimiter, "")), 0)]
    elif header is None and delimiter:
        del top[: _header_lines(path, top, delimiter)]
    has_columns = bool(delimiter) and any(delimiter in line for _, line in top)
    line_of: dict[str, int] = {}
    tokens: list[str | None] = []
    blanks: list[int] = []
    for number, line in itertools.chain(top, lines):
        cells = _cells(line, delimiter) if delimiter else [line]
        if not any(cells) or (has_columns and line.isspace() and len(cells) == 1):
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


def _records(lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[tuple[int, str]]:
    """The lines, with those of a quoted token joined. A line that ends in its count is a row by itself."""

    def goes_on(text: str) -> bool:
        _, found, last = text.rpartition(delimiter)
        return bool(_OPEN_QUOTE.fullmatch(text)) and not (found and _NUMBER.fullmatch(last))

    unused: list[tuple[int, str]] = []
    while first := (unused.pop() if unused else next(lines, None)):
        (number, text), taken = first, list[tuple[int, str]]()
        while goes_on(text) and len(taken) < _MOST_LINES_IN_TOKEN:
            if not (following := unused.pop() if unused else next(lines, None)):
                break
            taken.append(following)
            text += "\n" + following[1]
        quoted = _QUOTED.match(text) if taken else None
        if quoted and not text[quoted.end() :].partition(delimiter)[0] and "\n" not in text[quoted.end() :]:
            yield number, text
        else:  # The quote was part of a token.
            unused += reversed(taken)
            yield first


def _cells(line: str, delimiter: str) -> list[str]:
    # Spreadsheets put quotes around a token that holds the delimiter, a quote or a line break.
    if (delimiter in (",", ";") or "\n" in line) and (quoted := _QUOTED.match(line)):
        after, *others = line[quoted.end() :].split(delimiter)
        if not after:
            return [quoted[1].replace('""', '"'), *others]
    return line.split(delimiter)


def _header_lines(path: Path, top: list[tuple[int, str]], delimiter: str) -> int:
    """How many lines a header like `token,count` takes, with any title above it."""
    rows = [[cell.strip('"') for cell in [*_cells(line, delimiter), ""][:2]] for _, line in top]
    for i, (first, second) in enumerate(rows):
        if _NUMBER.fullmatch(second):
            break
        named = [bool(_COLUMN_NAME.search(cell)) for cell in (first, second)]
        below = [row for row in rows[i + 1 :] if "".join(row).strip()]
        is_top = not any(map(any, rows[:i]))
        if second and (all(named) or (is_top and any(named))):
            if not below or _mostly_numbers([row[1] for row in below]):
                return i + 1
            if named[1] and _mostly_numbers([row[0] for row in below]):
                raise bad_line(path, top[i][0], "the tokens must be in the first column", top[i][1])
    return 0


def _mostly_numbers(cells: list[str]) -> bool:
    return 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > len(cells)


def _check_delimiter(path: Path, top: list[tuple[int, str]], delimiter: str) -> None:
    filled = [line for _, line in top if line]
    if filled and not any(delimiter in line for line in filled):
        for other in "\t;,":
            if all(other in line for line in filled):
                raise bad_line(path, top[0][0], f"the delimiter seems to be {other!r}", filled[0])
