"""Jieba's dictionaries: words and how often they occur."""

import math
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
    words, counts = [], []
    for number, line in lines:
        word, count = _entry(line)
        if count:
            words.append(word)
            counts.append(count)
        elif line.strip() and (number > 1 or any(map(str.isdecimal, line.split()))):  # Else a header.
            raise bad_line(path, number, "expected a word, a count above 0 and perhaps a tag", line)
    if not words:
        raise ValueError(f"{path} holds no words")
    return Dictionary(words, counts)


def read_user_words(path: Path, encoding: str | None) -> dict[str, int]:
    entries, skipped = {}, []
    for number, line in read_lines(path, encoding):
        word, count = _entry(line)
        if count is not None:
            entries[word] = count
        elif len(fields := line.split()) == 1 and len(fields[0]) <= _MAX_WORD_LENGTH:
            entries[fields[0]] = 0
        elif fields:
            skipped.append((number, line))
    if skipped:
        problem = f"skipped {len(skipped)} line(s) that are not `word [count [tag]]`, the first being"
        warnings.warn(str(bad_line(path, skipped[0][0], problem, skipped[0][1])), stacklevel=3)
    return entries


def _entry(line: str) -> tuple[str, int | None]:
    """The word and the count of a line `word count [tag]`. The count is None if it has another form."""
    fields = line.split()
    if len(fields) > 2 and not fields[-1].isdecimal():
        del fields[-1]
    count = fields.pop() if len(fields) > 1 else ""
    word = " ".join(fields)
    return word, int(count) if count.isdecimal() and len(count) < 16 and len(
        word
    ) <= _MAX_WORD_LENGTH else None
