"""Read the lines of a user's text file, however it was saved."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import checks


def check_encoding(name: str, value: Any) -> str:
    try:
        "".encode(checks.text(name, value))
    except LookupError:
        raise ValueError(f"{name} must be a text encoding such as 'utf-8', got {value!r}") from None
    return str(value)


def read_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line's number, from 1, and its text without the line end or a byte order mark.

    Only LF, CRLF and CR end a line. The encoding defaults to UTF-8, or to UTF-16 after its byte order mark.
    """
    with path.open("rb") as binary:
        name = _default_encoding(path, binary.peek(4)[:4]) if encoding is None else encoding
        number = 0
        try:
            with io.TextIOWrapper(binary, check_encoding("encoding", name)) as file:
                for number, line in enumerate(file, start=1):
                    yield number, (line.removeprefix("\ufeff") if number == 1 else line).removesuffix("\n")
        except UnicodeDecodeError as error:
            # The text is decoded a block ahead of the lines that were handed out.
            ahead = error.object[: error.start].decode(error.encoding, "replace")
            raise _not_in(name, path, number + 1 + len(re.findall(r"\r\n?|\n", ahead))) from None
        except UnicodeError:  # Such as "utf-16" for a file without a byte order mark.
            raise _not_in(name, path, number + 1) from None


def bad_line(path: Path, number: int, problem: str, line: str) -> ValueError:
    return ValueError(f"{path}, line {number}: {problem}: {line!r:.120}")


def _default_encoding(path: Path, start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-32" if start == codecs.BOM_UTF32_LE else "utf-16"
    if b"\0\0" in (start[::2], start[1::2]):  # Unmarked UTF-16 would pass for UTF-8 that is full of zeros.
        raise _not_in("utf-8", path, 1)
    return "utf-8"


def _not_in(encoding: str, path: Path, number: int) -> ValueError:
    return ValueError(f"{path}, line {number}: the text is not {encoding}; pass the file's encoding=")
