"""Tokenizers that cut text and change none of it."""

from collections.abc import Callable, Iterable
from dataclasses import field

from ...functional.stages import Stage
from ...functional.text import splitting
from ..base import Transform


class WhitespaceTokenizer(Transform, function=splitting.whitespace_tokenizer):
    with_offsets: bool = False

    def _prepare(self) -> Stage:
        return splitting.prepare_whitespace_tokenizer(self.with_offsets)


class UnicodeCharTokenizer(Transform, function=splitting.unicode_char_tokenizer):
    with_offsets: bool = False

    def _prepare(self) -> Stage:
        return splitting.prepare_unicode_char_tokenizer(self.with_offsets)


class UnicodeScriptTokenizer(Transform, function=splitting.unicode_script_tokenizer):
    keep_whitespace: bool = False
    with_offsets: bool = False

    def _prepare(self) -> Stage:
        return splitting.prepare_unicode_script_tokenizer(self.keep_whitespace, self.with_offsets)


class RegexTokenizer(Transform, function=splitting.regex_tokenizer):
    delim_pattern: str
    keep_delim_pattern: str = ""
    with_offsets: bool = False
    timeout: float = field(default=5.0, kw_only=True)

    def _prepare(self) -> Stage:
        return splitting.prepare_regex_tokenizer(
            self.delim_pattern, self.keep_delim_pattern, self.with_offsets, self.timeout
        )


class PythonTokenizer(Transform, function=splitting.python_tokenizer):
    tokenizer: Callable[[str], Iterable[str]]

    def _prepare(self) -> Stage:
        return splitting.prepare_python_tokenizer(self.tokenizer)
