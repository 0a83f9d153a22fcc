"""Cut, extend and regroup sequences."""

from collections.abc import Sequence

from ...functional.text import sequences
from ..base import Transform

__all__ = ["AddToken", "Ngram", "SlidingWindow", "Truncate", "TruncateSequencePair"]


class Truncate(Transform, function=sequences.truncate):
    max_seq_len: int


class TruncateSequencePair(Transform, function=sequences.truncate_sequence_pair):
    max_length: int


class AddToken(Transform, function=sequences.add_token):
    token: str | int
    begin: bool = True


class SlidingWindow(Transform, function=sequences.sliding_window):
    width: int
    axis: int = 0


class Ngram(Transform, function=sequences.ngram):
    n: int | Sequence[int]
    left_pad: tuple[str, int] = ("", 0)
    right_pad: tuple[str, int] = ("", 0)
    separator: str = " "
