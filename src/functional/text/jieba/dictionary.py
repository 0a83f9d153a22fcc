"""Jieba's dictionaries: words and how often they occur."""

import math
import re
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ...._core import checks
from ...._core.lines import bad_line, read_lines
from ..tokens import lengths_of
from ..tries import build_trie

_MAX_WORD_LENGTH = 512  # It bounds the search at each position.
_MAX_COUNT = 2**53
_TAG = re.compile(r"[a-z]+")
# A row that a spreadsheet saved. A comma between digits is part of a number.
_ROW = re.compile(r"(\S*[^\s\d,;])[,;](\d*)(?:[,;]([A-Za-z]*))?")


class Dictionary:
    """A word's weight is the logarithm of its share of all the counts."""

    def __init__(self, words: list[str], counts: list[int]) -> None:
        # One string takes a tenth of the memory of a list of short ones.
        self._joined, self._lengths = "".join(words), lengths_of(words)
        self._counts = np.array(counts, np.float64)
        self._total = float(self._counts.sum())
        weights = np.log(self._counts / self._total)
        self.floor, self._median = float(weights.min()), float(np.sort(weights)[len(weights) // 2])
        self.trie = build_trie(words, weights, np.nan)

    def weight(self, count: int) -> float:
        """The weight of a word that is added. A count of 0 stands for the median."""
        return math.log(count / self._total) if count else self._median

    def saved(self) -> dict[str, Any]:
        ends = self._lengths.cumsum().tolist()
        words = [self._joined[start:end] for start, end in zip([0, *ends], ends, strict=False)]
        return {"words": words, "counts": self._counts.astype(np.int64).tolist()}


def check_word(name: str, word: Any) -> str:
    if not 0 < len(checks.text(name, word)) <= _MAX_WORD_LENGTH:
        raise ValueError(f"{name} must have from 1 to {_MAX_WORD_LENGTH} characters, got {word!r:.80}")
    return str(word)


def check_count(name: str, count: Any, least: int = 0) -> int:
    return checks.integer(name, count, least, _MAX_COUNT)


def check_entries(name: str, entries: Any) -> dict[str, int]:
    if not isinstance(entries, Mapping):
        raise TypeError(f"{name} must be a dict from words to counts, got {entries!r:.80}")
    return {
        check_word(f"each word in {name}", word): check_count(f"{name}[{word!r}]", 0 if n is None else n)
        for word, n in entries.items()
    }


def parse_dictionary(path: Path, lines: Iterable[tuple[int, str]]) -> Dictionary:
    words: list[str] = []
    counts: list[int] = []
    has_header = False
    for number, line in lines:
        if not (fields := _fields(line)):
            continue
        word, count = _entry(fields)
        if count:
            words.append(word)
            counts.append(count)
        elif not (words or has_header) and _is_header(fields):
            has_header = True
        else:
            raise bad_line(path, number, "expected a word, a count above 0 and perhaps a tag", line)
    if not words:
        raise ValueError(f"{path} holds no words")
    return Dictionary(words, counts)


def read_user_words(path: Path, encoding: str | None) -> dict[str, int]:
    entries, skipped = {}, []
    for number, line in read_lines(path, encoding):
        if fields := _fields(line):
            word, count = _entry(fields)
            if count is not None:
                entries[word] = count
            else:
                skipped.append((number, line))
    if skipped:
        problem = f"skipped {len(skipped)} line(s) that are not `word [count] [tag]`, the first being"
        warnings.warn(str(bad_line(path, skipped[0][0], problem, skipped[0][1])), stacklevel=3)
    return entries


def _fields(line: str) -> list[str]:
    fields = line.split()
    if len(fields) == 1 and (row := _ROW.fullmatch(fields[0])):
        return list(filter(None, row.groups()))
    return [] if len(fields) == 1 and not fields[0].strip(",;") else fields


def _entry(fields: list[str]) -> tuple[str, int | None]:
    """The word and the count of `word [count] [tag]`. A missing count is 0, and that of a bad line None."""
    match fields:
        case [word]:
            count = "0"
        case [word, tag] if _TAG.fullmatch(tag) and not word.isascii():  # Unlike `word count` or `new york`.
            count = "0"
        case [*parts, count] if count.isdecimal():
            word = " ".join(parts)
        case [*parts, count, _] if parts and count.isdecimal():
            word = " ".join(parts)
        case _:
            return "", None
    return word, int(count) if len(count) < 16 and len(word) <= _MAX_WORD_LENGTH else None


def _is_header(fields: list[str]) -> bool:
    if any(char.isdecimal() for field in fields for char in field):
        return False
    return fields[0].isascii() or _entry(fields)[1] is None  # A Chinese word without a count is no header.
