"""Tokenizers that cut text and change none of it."""

from collections.abc import Callable, Iterable
from dataclasses import field

from ...functional.text import splitting
from ..base import Transform

__all__ = [
    "PythonTokenizer",
    "RegexTokenizer",
    "UnicodeCharTokenizer",
    "UnicodeScriptTokenizer",
    "WhitespaceTokenizer",
]


class WhitespaceTokenizer(Transform, function=splitting.whitespace_tokenizer):
    with_offsets: bool = False


class UnicodeCharTokenizer(Transform, function=splitting.unicode_char_tokenizer):
    with_offsets: bool = False


class UnicodeScriptTokenizer(Transform, function=splitting.unicode_script_tokenizer):
    keep_whitespace: bool = False
    with_offsets: bool = False


class RegexTokenizer(Transform, function=splitting.regex_tokenizer):
    delim_pattern: str
    keep_delim_pattern: str = ""
    with_offsets: bool = False
    timeout: float = field(default=5.0, kw_only=True)


class PythonTokenizer(Transform, function=splitting.python_tokenizer):
    tokenizer: Callable[[str], Iterable[str]]
