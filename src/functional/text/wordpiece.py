"""Split words into the longest pieces that a vocabulary holds (Schuster and Nakajima, 2012)."""

import numpy as np

from ..._core import checks
from ..._core.arrays import Array
from ..._core.keys import KeyLike
from ..primitives.text.pieces import word_pieces
from ..primitives.text.trie import child
from ..stages import transform
from .strings import OnSample, Text, code_points, flat_strings
from .tokens import Spans, Tokens, as_tokens, as_tokens_with_offsets, in_bytes, lengths_of
from .vocab import Vocab, check_vocab

__all__ = ["wordpiece_tokenizer"]


class WordSplitter:
    def __init__(
        self, vocab: Vocab, suffix: str, max_length: int, unknown: str, *, count_bytes: bool = True
    ) -> None:
        self._trie, self._tokens = check_vocab(vocab)._search
        self._suffix_node = 0
        for char in checks.text("suffix_indicator", suffix):
            self._suffix_node = child(self._trie, self._suffix_node, ord(char))
        self._max_length = checks.integer("max_bytes_per_token", max_length, 0, 2**32 - 1)
        self._unknown = checks.text("unknown_token", unknown)
        self._count_bytes = count_bytes

    def pieces(self, text: str, classes: Array, dropped: int) -> Array:
        """Three rows: each piece's place in `all_tokens`, its start and its end."""
        limit = self._max_length, self._count_bytes
        return word_pieces(code_points(text), classes, dropped, self._trie, self._suffix_node, *limit)

    def all_tokens(self) -> list[str] | None:
        """Every token that it can give, unless it gives unknown words as they are."""
        return [*self._tokens[:-1].tolist(), self._unknown] if self._unknown else None

    def split(self, text: str, classes: Array, dropped: int) -> Spans:
        pieces = self.pieces(text, classes, dropped)
        places, starts, ends = pieces[0], pieces[1], pieces[2]  # Unpacking an array is slow.
        tokens = self._tokens.take(places).tolist()
        if not all(tokens):
            for i in (places < 0).nonzero()[0].tolist():
                tokens[i] = self._unknown or text[starts[i] : ends[i]]
        return Spans(tokens, starts, ends)


@transform
def wordpiece_tokenizer(
    words: Text,
    vocab: Vocab,
    suffix_indicator: str = "##",
    max_bytes_per_token: int = 100,
    unknown_token: str = "[UNK]",
    with_offsets: bool = False,
    *,
    key: KeyLike = None,
) -> Tokens:
    """Split a word, or a vector of words, into pieces from `vocab`, always taking the longest first.

    Args:
        suffix_indicator: What marks the pieces that do not start a word.
        max_bytes_per_token: A word of more UTF-8 bytes is unknown.
        unknown_token: Stands for a word that cannot be split. With '', the word itself does.
        with_offsets: Give (tokens, starts, ends), counted in UTF-8 bytes from the start of each word.

    >>> vocab = F.Vocab.from_list(["walk", "##ing", "home"])
    >>> F.wordpiece_tokenizer(["walking", "far"], vocab).tolist()
    ['walk', '##ing', '[UNK]']
    """
    splitter = WordSplitter(vocab, suffix_indicator, max_bytes_per_token, unknown_token)
    checks.flag("with_offsets", with_offsets)

    def tokenize(x: Text) -> Tokens:
        words, shape = flat_strings(x)
        if len(shape) > 1:
            raise ValueError(f"expected a word or a vector of words, of rank 0 or 1, got shape {shape}")
        text, lengths = "".join(words), lengths_of(words)
        in_turn = (lengths > 0).cumsum(dtype=np.uint8) & 1  # Two classes keep neighbouring words apart.
        tokens, starts, ends = splitter.split(text, in_turn.repeat(lengths), -1)
        if not with_offsets:
            return as_tokens(tokens)
        word_ends = lengths.cumsum()
        word_starts = word_ends - lengths
        origins, starts, ends = in_bytes(text, word_starts[word_ends.searchsorted(ends)], starts, ends)
        return as_tokens_with_offsets(tokens, starts - origins, ends - origins)

    return OnSample(tokenize)(words, key=key)
