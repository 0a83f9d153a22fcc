"""Read word vectors from the text format that word2vec, GloVe and fastText share."""

import itertools
import re
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._core.lines import bad_line, read_lines
from ..._core.progress import progress_bar
from ..primitives.text.decimals import parse_decimals

Line: TypeAlias = tuple[int, str]
Parser: TypeAlias = Callable[[tuple[str, ...]], NDArray[np.float32]]

_NUMBERS_PER_BLOCK = 2**17
_NUMBERS_WORTH_A_KERNEL = 2**22  # Fewer are read sooner than Numba is loaded.
_SIZES = re.compile(r" *([0-9]{1,18}) +([0-9]{1,18})")
_NUMBER = re.compile(r"[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|nan|inf)", re.IGNORECASE)


def read_vectors(
    path: Path, limit: int | None, encoding: str | None
) -> tuple[dict[str, int], NDArray[np.float32]]:
    """The row of each token, and the matrix. Only a block of the text is in memory at a time."""
    lines = _data_lines(path, encoding)
    top = list(itertools.islice(lines, 20))
    header = top.pop(0)[1] if top and _is_header(top) else ""
    sizes = _SIZES.fullmatch(header)
    stated_count, stated_dim = map(int, sizes.groups()) if sizes else (0, 0)
    dim = _dimension(path, top, stated_dim)
    most = min(limit or _line_count(path), path.stat().st_size // (2 * dim))
    lines = itertools.islice(itertools.chain(top, lines), limit)
    parser = parse_decimals if most * dim >= _NUMBERS_WORTH_A_KERNEL else parse_decimals.body
    rows: dict[str, int] = {}
    matrix, count = np.empty((most, dim), np.float32), 0
    with progress_bar(f"Reading {path.name}", most, " vectors") as bar:
        while block := list(itertools.islice(lines, 1 + _NUMBERS_PER_BLOCK // dim)):
            tokens, numbers = zip(*(_token_and_numbers(path, line, dim) for line in block), strict=True)
            start, is_new = len(rows), []
            for token in tokens:  # The first line of a repeated token wins.
                is_new.append(token not in rows)
                rows.setdefault(token, len(rows))
            matrix[start : len(rows)] = _parse(parser, path, block, numbers)[is_new]
            count += len(block)
            bar.update(len(block))
    if count < min(stated_count, limit or stated_count):
        problem = f"its header promises {stated_count:,} vectors, but there are {count:,}"
        warnings.warn(f"{path} may be cut short: {problem}", stacklevel=3)
    matrix.resize((len(rows), dim), refcheck=False)
    return rows, matrix


def _data_lines(path: Path, encoding: str | None) -> Iterator[Line]:
    for number, line in read_lines(path, encoding):
        if line := line.replace("\t", " ").rstrip(" "):
            yield number, line


def _line_count(path: Path) -> int:
    """No fewer than the file has, so that the matrix is allocated once. Unused rows are never touched."""
    with path.open("rb") as file:
        return 1 + sum(map(_line_ends, iter(partial(file.read, 2**18), b"")))


def _line_ends(block: bytes) -> int:
    codes = np.frombuffer(block, np.uint8)
    is_end = codes == ord("\n")
    if b"\r" in block:
        is_end[:-1] |= (codes[:-1] == ord("\r")) & ~is_end[1:]
    return int(np.count_nonzero(is_end)) + block.endswith(b"\r")


def _fields(line: str) -> list[str]:
    return list(filter(None, line.split(" ")))


def _trailing_numbers(line: str) -> int:
    return sum(1 for _ in itertools.takewhile(_NUMBER.fullmatch, _fields(line)[:0:-1]))


def _is_header(top: list[Line]) -> bool:
    first, second = top[0][1], top[1][1] if len(top) > 1 else ""
    if len(_fields(first)) == 2:
        return all(map(str.isdigit, _fields(first))) or _trailing_numbers(second) > _trailing_numbers(first)
    return not any(map(_NUMBER.fullmatch, _fields(first.replace(",", ".")))) and _trailing_numbers(second) > 0


def _dimension(path: Path, top: list[Line], stated: int) -> int:
    if not top:
        raise ValueError(f"{path} holds no vectors")
    dim, *others = (_trailing_numbers(line) for _, line in top)
    if 0 < stated == min([dim, *others]):  # The first token ends in a number, as `Windows 7` does.
        dim = stated
    # Were the first line too short, the spare numbers of all the others would pass for parts of tokens.
    if dim == 0 or (len(others) > 1 and min(others) > dim):
        expected = min(others) if dim else "its"
        raise bad_line(path, top[0][0], f"expected a token and {expected} numbers", top[0][1])
    return dim


def _token_and_numbers(path: Path, numbered: Line, dim: int) -> tuple[str, str]:
    number, line = numbered
    token, _, numbers = line.partition(" ")
    if numbers.count(" ") == dim - 1 and numbers:
        return token, numbers
    fields = _fields(line)
    if len(fields) < dim + (line[0] != " "):
        raise bad_line(path, number, f"expected a token and {dim} numbers, got {len(fields) - 1}", line)
    token = line
    for field in fields[: -dim - 1 : -1]:
        token = token.rstrip(" ").removesuffix(field)
    return token.strip(" ") or token[:-1], " ".join(fields[-dim:])


def _parse(parser: Parser, path: Path, block: list[Line], numbers: tuple[str, ...]) -> NDArray[np.float32]:
    try:
        values = parser(numbers)
        if np.isfinite(values).all():
            return values
    except ValueError:
        pass
    if len(block) == 1:
        raise bad_line(path, block[0][0], "the vector is not all finite numbers", block[0][1])
    return np.concatenate(
        [_parse(parser, path, [line], (text,)) for line, text in zip(block, numbers, strict=True)]
    )
