"""The first half of BERT's tokenizer: normalise the text, and split it at whitespace and punctuation."""

import re
import string
from collections.abc import Callable
from functools import partial

import numpy as np

from ..._core import checks
from ..._core.enums import NormalizeForm
from .normal_forms import fold_apart, normalize, sources, without_accents
from .patterns import unicode_pattern
from .tokens import CharClasses, Positions, Spans, lengths_of, runs

_SPECIAL_TOKEN = re.compile(r"(\[(?:CLS|SEP|UNK|PAD|MASK|unused\d+)\])")
_ORIGINAL_SPECIAL_TOKEN = re.compile(r"(\[(?:CLS|SEP|UNK|PAD|MASK)\])")
_IDEOGRAPHS = (
    r"\u4e00-\u9fff\u3400-\u4dbf\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002ceaf\U0002f800-\U0002fa1f"
)
_CONTROLS = r"[\p{Cc}\p{Cf}]"
_DELETED_BY_ORIGINAL = r"[[\p{Cc}\p{Cf}\p{Co}\ufffd]--[\t\n\r]]+"
_ASCII_WORD = re.compile(rf"[0-9A-Za-z]+|[{re.escape(string.punctuation)}]")
_SPACE, _ALONE, _LETTER = 1, 2, 3


def _classify(char: str) -> int:
    if char.isspace() or unicode_pattern(_CONTROLS).match(char):
        return _SPACE
    is_alone = char in string.punctuation or unicode_pattern(rf"[\p{{P}}{_IDEOGRAPHS}]").match(char)
    return _ALONE if is_alone else _LETTER


_classes = CharClasses(_classify)


class WordFinder:
    def __init__(
        self, lower_case: bool, keep_whitespace: bool, form: NormalizeForm, keep_special: bool, original: bool
    ) -> None:
        self._keep_whitespace = checks.flag("keep_whitespace", keep_whitespace)
        self._original = checks.flag("original_rules", original)
        special = _ORIGINAL_SPECIAL_TOKEN if original else _SPECIAL_TOKEN
        self._special = special if checks.flag("preserve_unused_token", keep_special) else None
        checks.member("normalization_form", form, NormalizeForm)
        self._normalize: Callable[[str], str] = str
        if checks.flag("lower_case", lower_case):
            self._normalize = _lowered if original else _folded
        elif form is not NormalizeForm.NONE:
            self._normalize = partial(normalize, form.name)

    def split(self, text: str) -> list[str]:
        text = self._rewrite_around_special(text)
        if self._keep_whitespace or not text.isascii() or self._parts(text)[1:]:
            return self._words_of(text).tokens
        return _ASCII_WORD.findall(text)

    def locate(self, text: str) -> tuple[Spans, Positions, Positions]:
        """The words of the normalised text, and where each of its characters starts and ends in `text`."""
        parts, rewritten, starts, ends, offset = self._parts(text), [], [], [], 0
        for i, part in enumerate(parts):
            rewritten.append(part if i % 2 else self._rewrite(part))
            first, last = sources(part, rewritten[-1], self._rewrite)
            starts.append(first + offset)
            ends.append(last + offset)
            offset += len(part)
        return self._words_of("".join(rewritten)), np.concatenate(starts), np.concatenate(ends)

    def _parts(self, text: str) -> list[str]:
        """Plain text and special tokens, in turn."""
        return self._special.split(text) if self._special and "[" in text else [text]

    def _rewrite(self, text: str) -> str:
        if self._original and not (text.isascii() and text.isprintable()):
            text = unicode_pattern(_DELETED_BY_ORIGINAL).sub("", text)
        return self._normalize(text)

    def _rewrite_around_special(self, text: str) -> str:
        parts = self._parts(text)
        parts[::2] = map(self._rewrite, parts[::2])
        return "".join(parts)

    def _words_of(self, text: str) -> Spans:
        if self._keep_whitespace:
            text = unicode_pattern(_CONTROLS).sub(" ", text)
        classes = _classes(text)
        if len(parts := self._parts(text)) > 1:
            # Two classes that no character has, in turn, keep neighbouring special tokens apart.
            marks = np.zeros(len(parts), np.uint8)
            marks[1::4], marks[3::4] = _LETTER + 1, _LETTER + 2
            classes = np.maximum(classes, marks.repeat(lengths_of(parts)))
        return runs(text, classes, drop=None if self._keep_whitespace else _SPACE, alone=_ALONE)


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else without_accents(fold_apart(text))


def _lowered(text: str) -> str:
    if text.isascii():
        return text.lower()
    # Letter by letter, as the models' own tokenizers do it: a capital sigma never becomes a final one.
    return without_accents(normalize("NFD", text)).replace("\u03a3", "\u03c3").lower()
