"""What tokenizers share: the form of their result, and offsets."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._core import checks
from ..._core.arrays import Array
from ..stages import Stage
from .strings import OnPair, Text, code_points, one_string, string_array

__all__ = ["char_offsets"]

# The tokens, or with offsets (tokens, starts, ends).
Tokens: TypeAlias = Any
Positions: TypeAlias = NDArray[np.intp]


class Spans(NamedTuple):
    """Tokens, and where in the text each starts and ends, in characters."""

    tokens: list[str]
    starts: Positions
    ends: Positions

    @classmethod
    def cut(cls, text: str, starts: Positions, ends: Positions) -> "Spans":
        return cls([text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)], starts, ends)


def lengths_of(strings: Sequence[str]) -> Positions:
    return np.fromiter(map(len, strings), np.intp, len(strings))


def tokenizing(
    locate: Callable[[str], Spans], with_offsets: bool, split: Callable[[str], list[str]] | None = None
) -> Stage:
    """A tokenizer's stage. `split` is a quicker way to the tokens alone."""

    def tokens_alone(x: Text) -> Tokens:
        text = one_string(x)
        return as_tokens(split(text) if split else locate(text).tokens)

    def tokens_and_offsets(x: Text) -> Tokens:
        text = one_string(x)
        tokens, starts, ends = locate(text)
        return as_tokens_with_offsets(tokens, *in_bytes(text, starts, ends))

    return OnPair(tokens_and_offsets if checks.flag("with_offsets", with_offsets) else tokens_alone)


def as_tokens(tokens: list[str]) -> Array:
    return string_array(tokens or [""])  # As in MindSpore, no tokens is one empty token.


def as_tokens_with_offsets(tokens: list[str], starts: Any, ends: Any) -> Tokens:
    if not tokens:
        starts = ends = [0]
    elif ends[-1] >= 2**32:
        raise ValueError("offsets are uint32, so the text must be under 4 GiB")
    return as_tokens(tokens), np.array(starts, np.uint32), np.array(ends, np.uint32)


def in_bytes(text: str, *positions: Positions) -> Sequence[Positions]:
    return positions if text.isascii() else list(map(_byte_offsets(text).take, positions))


def _byte_offsets(text: str) -> Positions:
    """Where each character starts in UTF-8, and where the last one ends."""
    encoded = np.frombuffer(text.encode() + b"\0", np.int8)
    return (encoded >= -64).nonzero()[0]  # Continuation bytes are 0x80 to 0xBF.


def char_offsets(text: Text, offsets: Array) -> Array:
    """Turn a tokenizer's offsets, which count UTF-8 bytes, into indices of the Python string.

    >>> tokens, starts, ends = F.whitespace_tokenizer("été ok", with_offsets=True)
    >>> starts.tolist(), F.char_offsets("été ok", starts).tolist()
    ([0, 6], [0, 4])
    """
    known, wanted = _byte_offsets(one_string(text)), np.asarray(offsets)
    if wanted.size and wanted.dtype.kind not in "iu":
        raise TypeError(f"offsets must be integers, got dtype {wanted.dtype}")
    found = np.searchsorted(known, wanted)
    if (wrong := wanted[known.take(found, mode="clip") != wanted]).size:
        raise ValueError(f"offset {wrong[0]} is not at the edge of a character of this text")
    return found.astype(np.uint32)


class CharClasses:
    """A number above 0 for each character, worked out when the character is first seen."""

    def __init__(self, classify: Callable[[str], int], dtype: str = "uint8") -> None:
        self._classify = classify
        self._table = np.zeros(0x110000, dtype)

    def __call__(self, text: str) -> Array:
        codes = code_points(text)
        classes = self._table.take(codes)
        if np.count_nonzero(classes) < len(classes):
            for code in np.unique(codes[classes == 0]).tolist():
                self._table[code] = self._classify(chr(code))
            classes = self._table.take(codes)
        return classes


def runs(
    classes: NDArray[np.uint8], *, drop: int | None, alone: int | None = None
) -> tuple[Positions, Positions]:
    """The edges of the runs of each class but `drop`. A character of the class `alone` is a run by itself."""
    is_edge = np.ones(len(classes) + 1, bool)
    np.not_equal(classes[1:], classes[:-1], out=is_edge[1:-1])
    if alone is not None:
        is_edge[:-1] |= classes == alone
    edges = is_edge.nonzero()[0]
    starts, ends = edges[:-1], edges[1:]
    if drop is not None:
        [kept] = (classes.take(starts) != drop).nonzero()
        starts, ends = starts.take(kept), ends.take(kept)
    return starts, ends
