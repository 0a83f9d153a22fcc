"""Cut, extend and regroup sequences."""

from collections.abc import Sequence

from ...functional.stages import Stage
from ...functional.text import sequences
from ..base import Transform


class Truncate(Transform, function=sequences.truncate):
    max_seq_len: int

    def _prepare(self) -> Stage:
        return sequences.prepare_truncate(self.max_seq_len)


class TruncateSequencePair(Transform, function=sequences.truncate_sequence_pair):
    max_length: int

    def _prepare(self) -> Stage:
        return sequences.prepare_truncate_sequence_pair(self.max_length)


class AddToken(Transform, function=sequences.add_token):
    token: str | int
    begin: bool = True

    def _prepare(self) -> Stage:
        return sequences.prepare_add_token(self.token, self.begin)


class SlidingWindow(Transform, function=sequences.sliding_window):
    width: int
    axis: int = 0

    def _prepare(self) -> Stage:
        return sequences.prepare_sliding_window(self.width, self.axis)


class Ngram(Transform, function=sequences.ngram):
    n: int | Sequence[int]
    left_pad: tuple[str, int] = ("", 0)
    right_pad: tuple[str, int] = ("", 0)
    separator: str = " "

    def _prepare(self) -> Stage:
        return sequences.prepare_ngram(self.n, self.left_pad, self.right_pad, self.separator)
