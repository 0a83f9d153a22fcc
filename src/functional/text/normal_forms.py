"""Unicode normalisation in linear time, and the way back from normalised text to its source."""

import itertools
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np

from .patterns import unicode_pattern
from .tokens import CharClasses, Positions, lengths_of

# The two half-width voicing marks are letters that decompose to marks.
_MARK = r"[\p{M}\uff9e\uff9f]"
_LONG = 1024
_EXPANDS, _INTERACTS = 2**21, 2**22


def normalize(form: Any, text: str) -> str:
    if len(text) > _LONG and not text.isascii():
        # unicodedata sorts marks by insertion, which takes hours for a megabyte of them. A sample of the
        # characters is enough to notice a long run.
        sample = text[:: _LONG // 4]
        if unicode_pattern(_MARK + "{4}").search(sample):
            text = unicode_pattern(_MARK + "{32,}").sub(lambda run: _sorted_marks(form, run[0]), text)
    return unicodedata.normalize(form, text)


def _sorted_marks(form: str, marks: str) -> str:
    apart = "".join([unicodedata.normalize("NFKD" if "K" in form else "NFD", mark) for mark in marks])
    groups = itertools.groupby(apart, lambda mark: unicodedata.combining(mark) > 0)
    return "".join(["".join(sorted(group, key=unicodedata.combining)) for _, group in groups])


def fold_apart(text: str) -> str:
    """Unicode's NFKC_Casefold, short of composing the result again."""
    folded = normalize("NFKD", text.casefold()).casefold()
    return normalize("NFD", unicode_pattern(r"\p{Default_Ignorable_Code_Point}+").sub("", folded))


def by_table(rewrite: Callable[[str], str]) -> Callable[[str], str]:
    """A quicker `rewrite`, a normalisation, for long text in which no character affects its neighbours."""

    def entry(char: str) -> int:
        """One more than the code point that it becomes, or than its own plus _EXPANDS; or _INTERACTS."""
        result = rewrite(char)
        if not unicode_pattern(r"[\p{NFC_QC=Y}&&\p{ccc=0}]*").fullmatch(result):
            return _INTERACTS
        return 1 + (ord(result) if len(result) == 1 else ord(char) + _EXPANDS)

    entries_of = CharClasses(entry, "<u4")

    def rewrite_quickly(text: str) -> str:
        if len(text) < _LONG or text.isascii() or (entries := entries_of(text)).max() == _INTERACTS:
            return rewrite(text)
        entries -= 1
        expanding = np.unique(entries[entries >= _EXPANDS]) - _EXPANDS
        if len(expanding) > 16:  # Each costs a pass.
            return rewrite(text)
        entries &= _EXPANDS - 1
        text = str(entries.data, "utf-32-le")
        for char in map(chr, expanding):
            text = text.replace(char, rewrite(char))
        return text

    return rewrite_quickly


def without_accents(decomposed: str) -> str:
    return str(unicode_pattern(r"\p{Mn}+").sub("", decomposed))


_marks = CharClasses(lambda char: 2 if unicode_pattern(_MARK).match(char) else 1)


def sources(text: str, result: str, rewrite: Callable[[str], str]) -> tuple[Positions, Positions]:
    """For each character of `result`, which is `rewrite(text)`, the start and end of its source in `text`."""
    if result == text or (text.isascii() and len(result) == len(text)):
        edges = np.arange(len(text) + 1)
        return edges[:-1], edges[1:]
    alone = {char: rewrite(char) for char in set(text)}
    parts = list(map(alone.__getitem__, text))
    if "".join(parts) == result:
        edges = np.arange(len(text) + 1)
    else:
        units, parts = _independent_units(text, alone, rewrite)
        edges = np.concatenate([[0], lengths_of(units).cumsum()])
    counts = lengths_of(parts)
    # A deleted accent still belongs to its letter, so that a slice of the text holds the whole word.
    kept = (counts > 0) | (_marks(text)[edges[:-1]] == 1)
    edges, counts = np.append(edges[:-1][kept], len(text)), counts[kept]
    return edges[:-1].repeat(counts), edges[1:].repeat(counts)


def _independent_units(
    text: str, alone: dict[str, str], rewrite: Callable[[str], str]
) -> tuple[list[str], list[str]]:
    """The text in the smallest units that do not affect one another, and what each becomes."""
    units: list[str] = []
    parts: list[str] = []
    # What is deleted cannot keep the marks after it from the letter before it.
    for cluster in unicode_pattern(rf"(?s)\p{{Cf}}+|.(?:[\p{{Cf}}{_MARK}]*{_MARK})?").findall(text):
        part = alone.get(cluster) or rewrite(cluster)
        # Hangul jamo compose although they are not marks.
        if units and not cluster.isascii() and (joined := rewrite(units[-1] + cluster)) != parts[-1] + part:
            units[-1], parts[-1] = units[-1] + cluster, joined
        elif len(cluster) > 1 and "".join(map(alone.__getitem__, cluster)) == part:
            units += cluster
            parts += map(alone.__getitem__, cluster)
        else:
            units.append(cluster)
            parts.append(part)
    return units, parts
