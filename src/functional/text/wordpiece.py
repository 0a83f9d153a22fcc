"""Split words into the longest pieces that a vocabulary holds (Schuster and Nakajima, 2012)."""

from functools import lru_cache

from ..._core import checks
from ..stages import Stage
from .strings import OnSample, Text, flat_strings
from .tokens import Tokens, as_tokens, as_tokens_with_offsets
from .vocab import Vocab, check_vocab

_CACHED_WORDS = 2**15


class WordSplitter:
    def __init__(
        self, vocab: Vocab, suffix: str, max_length: int, unknown: str, *, count_bytes: bool = True
    ) -> None:
        self._vocab = check_vocab(vocab)
        self._suffix = checks.text("suffix_indicator", suffix)
        self._max_length = checks.integer("max_bytes_per_token", max_length, 0, 2**32 - 1)
        self._unknown = checks.text("unknown_token", unknown)
        self._count_bytes = count_bytes
        self._remembered = lru_cache(_CACHED_WORDS)(self._pieces)

    def split(self, words: list[str]) -> list[str]:
        ids, surely_short = self._vocab._ids, min(self._max_length // 4, 64)
        tokens: list[str] = []
        for word in words:
            if len(word) > surely_short:
                tokens += self._pieces(word)
            elif word in ids:
                tokens.append(word)
            else:
                tokens += self._remembered(word)
        return tokens

    def locate(self, words: list[str]) -> tuple[list[str], list[int]]:
        """The tokens, and how many characters of its word each covers."""
        tokens: list[str] = []
        lengths: list[int] = []
        for word in words:
            pieces = self._remembered(word) if len(word) <= 64 else self._pieces(word)
            tokens += pieces
            if len(pieces) == 1:
                lengths.append(len(word))
            else:
                lengths.append(len(pieces[0]))
                lengths += [len(piece) - len(self._suffix) for piece in pieces[1:]]
        return tokens, lengths

    def _pieces(self, word: str) -> tuple[str, ...]:
        if len(word.encode() if self._count_bytes else word) > self._max_length:
            return (self._unknown or word,)
        ids, longest = self._vocab._ids, self._vocab._longest
        pieces, start, mark = [], 0, ""
        while start < len(word):
            piece = mark + word[start : start + longest]
            while piece not in ids:
                piece = piece[:-1]
                if len(piece) == len(mark):
                    return (self._unknown or word,)
            pieces.append(piece)
            start += len(piece) - len(mark)
            mark = self._suffix
        return tuple(pieces)


def wordpiece_tokenizer(
    words: Text,
    vocab: Vocab,
    suffix_indicator: str = "##",
    max_bytes_per_token: int = 100,
    unknown_token: str = "[UNK]",
    with_offsets: bool = False,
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
    return prepare_wordpiece_tokenizer(
        vocab, suffix_indicator, max_bytes_per_token, unknown_token, with_offsets
    )(words)


def prepare_wordpiece_tokenizer(
    vocab: Vocab, suffix_indicator: str, max_bytes_per_token: int, unknown_token: str, with_offsets: bool
) -> Stage:
    splitter = WordSplitter(vocab, suffix_indicator, max_bytes_per_token, unknown_token)

    def tokens_and_offsets(x: Text) -> Tokens:
        words = _words(x)
        tokens, lengths = splitter.locate(words)
        starts, ends, remaining = [], [], iter(lengths)
        for word in words:
            position = offset = 0
            while position < len(word):
                length = next(remaining)
                starts.append(offset)
                offset += len(word[position : position + length].encode())
                ends.append(offset)
                position += length
        return as_tokens_with_offsets(tokens, starts, ends)

    if checks.flag("with_offsets", with_offsets):
        return OnSample(tokens_and_offsets)
    return OnSample(lambda x: as_tokens(splitter.split(_words(x))))


def _words(x: Text) -> list[str]:
    words, shape = flat_strings(x)
    if len(shape) > 1:
        raise ValueError(f"expected a word or a vector of words, of rank 0 or 1, got shape {shape}")
    return list(filter(None, words))
