"""Tokenizers that cut text and change none of it."""

import itertools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..._core import checks
from ..._core.arrays import Array
from ..._core.keys import KeyLike
from ..stages import transform
from .patterns import UserPattern
from .scripts import WHITESPACE, scripts_of
from .strings import OnSample, Text, flat_items, flat_strings, string_array
from .tokens import CharClasses, Spans, Tokens, lengths_of, runs, tokenizing

__all__ = [
    "python_tokenizer",
    "regex_tokenizer",
    "unicode_char_tokenizer",
    "unicode_script_tokenizer",
    "whitespace_tokenizer",
]

# `str.split` cuts at these too, although Unicode does not call them whitespace.
_SEPARATOR_CONTROLS = "\x1c\x1d\x1e\x1f"
_spaces = CharClasses(lambda char: WHITESPACE if char.isspace() and char not in _SEPARATOR_CONTROLS else 2)


@transform
def whitespace_tokenizer(text: Text, with_offsets: bool = False) -> Tokens:
    """Split one string at Unicode whitespace. As with most tokenizers, no tokens at all gives `['']`.

    Args:
        with_offsets: Give (tokens, starts, ends). Offsets count UTF-8 bytes; see `char_offsets`.

    >>> F.whitespace_tokenizer("Welcome  to Beijing!").tolist()
    ['Welcome', 'to', 'Beijing!']
    """

    def locate(text: str) -> Spans:
        return Spans.cut(text, *runs(_spaces(text), drop=WHITESPACE))

    def split(text: str) -> list[str]:
        return locate(text).tokens if any(map(text.__contains__, _SEPARATOR_CONTROLS)) else text.split()

    return tokenizing(locate, with_offsets, split)(text)


@transform
def unicode_char_tokenizer(text: Text, with_offsets: bool = False) -> Tokens:
    """Split one string into its code points.

    Args:
        with_offsets: Give (tokens, starts, ends), counted in UTF-8 bytes.

    >>> [part.tolist() for part in F.unicode_char_tokenizer("a月", with_offsets=True)]
    [['a', '月'], [0, 1], [1, 4]]
    """

    def locate(text: str) -> Spans:
        edges = np.arange(len(text) + 1)
        return Spans(list(text), edges[:-1], edges[1:])

    return tokenizing(locate, with_offsets, list)(text)


@transform
def unicode_script_tokenizer(text: Text, keep_whitespace: bool = False, with_offsets: bool = False) -> Tokens:
    """Split one string where the Unicode script changes, and at whitespace.

    Digits, punctuation and emoji share the script Common. Combining marks have one of their own.

    Args:
        keep_whitespace: Make a token of each run of whitespace.
        with_offsets: Give (tokens, starts, ends), counted in UTF-8 bytes.

    >>> F.unicode_script_tokenizer("iPhone15在北京").tolist()
    ['iPhone', '15', '在北京']
    """
    drop = None if checks.flag("keep_whitespace", keep_whitespace) else WHITESPACE
    return tokenizing(lambda text: Spans.cut(text, *runs(scripts_of(text), drop=drop)), with_offsets)(text)


@transform
def regex_tokenizer(
    text: Text,
    delim_pattern: str,
    keep_delim_pattern: str = "",
    with_offsets: bool = False,
    *,
    timeout: float = 5.0,
    key: KeyLike = None,
) -> Tokens:
    r"""Split one string at the matches of a regular expression, in ICU's syntax. Empty pieces are dropped.

    Args:
        keep_delim_pattern: A delimiter that this matches as a whole is a token too.
        with_offsets: Give (tokens, starts, ends), counted in UTF-8 bytes.
        timeout: The seconds that each pattern may take, as in `regex_replace`.

    >>> F.regex_tokenizer("one, two", r"\s|\p{P}", r"\p{P}").tolist()
    ['one', ',', 'two']
    """
    delimiter = UserPattern("delim_pattern", delim_pattern, timeout)
    keeper = UserPattern("keep_delim_pattern", keep_delim_pattern, timeout)

    def locate(text: str) -> Spans:
        parts = delimiter.split(text)
        lengths = lengths_of(parts)
        ends, kept = lengths.cumsum(), lengths > 0
        kept[1::2] &= np.array(keeper.matches(parts[1::2], text), bool)
        return Spans(list(itertools.compress(parts, kept.tolist())), (ends - lengths)[kept], ends[kept])

    def split(text: str) -> list[str]:
        return locate(text).tokens if keep_delim_pattern else list(filter(None, delimiter.split(text)[::2]))

    return tokenizing(locate, with_offsets, split)(text, key=key)


@transform
def python_tokenizer(text: Text, tokenizer: Callable[[str], Iterable[str]]) -> Array:
    """Split with a function from one `str` to its tokens. Bytes are first decoded as UTF-8.

    A vector of strings gives a matrix, so each must yield as many tokens; the op's `batch` has no such rule.

    >>> F.python_tokenizer("a|b", lambda line: line.split("|")).tolist()
    ['a', 'b']
    """
    if not callable(tokenizer):
        raise TypeError(f"tokenizer must be a function from a string to its tokens, got {tokenizer!r:.80}")

    def tokens_of(item: Any) -> list[str]:
        [text], _ = flat_strings(item.decode() if isinstance(item, bytes) else item)
        tokens = tokenizer(text)
        if isinstance(tokens, str) or not isinstance(tokens, Iterable):
            raise TypeError(f"tokenizer must return a list of strings, got {tokens!r:.80}")
        found = list(tokens)
        return found if set(map(type, found)) == {str} else flat_strings(found, "the tokenizer's result")[0]

    def tokenize(x: Text) -> Array:
        items, shape = flat_items(x)
        rows = list(map(tokens_of, items))
        widths = set(map(len, rows)) or {0}
        if len(widths) > 1:
            raise ValueError(
                f"the strings yield from {min(widths)} to {max(widths)} tokens, which make no matrix; "
                "pass them to the op's batch"
            )
        return string_array(rows[0] if len(rows) == 1 else list(itertools.chain(*rows)), (*shape, *widths))

    return OnSample(tokenize)(text)
