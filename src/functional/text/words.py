"""The first half of BERT's tokenizer: normalise the text, and split it at whitespace and punctuation."""

import re
import string
from collections.abc import Callable
from functools import partial

import numpy as np

from ..._core import checks
from ..._core.arrays import Array
from ..._core.enums import NormalizeForm
from ..primitives.text.pieces import ALONE
from .normal_forms import fold_apart, normalize, sources, without_accents
from .patterns import unicode_pattern
from .tokens import CharClasses, Positions, lengths_of, runs

_SPECIAL_TOKEN = re.compile(r"(\[(?:CLS|SEP|UNK|PAD|MASK|unused\d+)\])")
_ORIGINAL_SPECIAL_TOKEN = re.compile(r"(\[(?:CLS|SEP|UNK|PAD|MASK)\])")
_IDEOGRAPHS = (
    r"\u4e00-\u9fff\u3400-\u4dbf\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002ceaf\U0002f800-\U0002fa1f"
)
_CONTROLS = r"[\p{Cc}\p{Cf}]"
_DELETED_BY_ORIGINAL = r"[[\p{Cc}\p{Cf}\p{Co}\ufffd]--[\t\n\r]]+"
_ASCII_DELETED_BY_ORIGINAL = bytes({*range(0x20), 0x7F} - set(b"\t\n\r"))
_BREAK, _SPACE, _LETTER, _SPECIAL = 0, 1, 3, 4  # ALONE is 2.


def _classify(char: str) -> int:
    if char.isspace() or unicode_pattern(_CONTROLS).match(char):
        return _SPACE
    is_alone = char in string.punctuation or unicode_pattern(rf"[\p{{P}}{_IDEOGRAPHS}]").match(char)
    return ALONE if is_alone else _LETTER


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

    def normalized(self, text: str) -> str:
        parts = self._parts(text)
        if len(parts) == 1:
            return self._rewrite(text)
        parts[::2] = map(self._rewrite, parts[::2])
        return "".join(parts)

    def normalized_with_sources(self, text: str) -> tuple[str, Positions, Positions]:
        """Also where each character of the result starts and ends in `text`."""
        if text.isascii() and len(result := self.normalized(text)) == len(text):
            return result, *sources(text, result, self._rewrite)
        rewritten, starts, ends, offset = [], [], [], 0
        for i, part in enumerate(self._parts(text)):
            rewritten.append(part if i % 2 else self._rewrite(part))
            first, last = sources(part, rewritten[-1], self._rewrite)
            starts.append(first + offset)
            ends.append(last + offset)
            offset += len(part)
        return "".join(rewritten), np.concatenate(starts), np.concatenate(ends)

    def words(self, normalized: str) -> tuple[Positions, Positions]:
        """The start and end of each word."""
        classes, dropped = self.classes(normalized)
        return runs(classes, drop=dropped, alone=ALONE)

    def classes(self, normalized: str, breaks: Positions | None = None) -> tuple[Array, int]:
        """A class for each character, whose runs are the words, and the class that makes no word.

        `breaks` are the places of spaces that only keep texts apart.
        """
        classes = _classes(normalized)
        if len(parts := self._parts(normalized)) > 1:
            # Two classes that no character has, in turn, keep neighbouring special tokens apart.
            marks = np.zeros(len(parts), np.uint8)
            marks[1::4], marks[3::4] = _SPECIAL, _SPECIAL + 1
            classes = np.maximum(classes, marks.repeat(lengths_of(parts)))
        dropped = _BREAK if self._keep_whitespace else _SPACE
        if breaks is not None:
            classes[breaks] = dropped
        return classes, dropped

    def _parts(self, text: str) -> list[str]:
        """Plain text and special tokens, in turn."""
        return self._special.split(text) if self._special and "[" in text else [text]

    def _rewrite(self, text: str) -> str:
        if self._original:
            text = _without_controls(text)
        text = self._normalize(text)
        return unicode_pattern(_CONTROLS).sub(" ", text) if self._keep_whitespace else text


def _without_controls(text: str) -> str:
    if text.isascii():
        return text.encode().translate(None, _ASCII_DELETED_BY_ORIGINAL).decode()
    return str(unicode_pattern(_DELETED_BY_ORIGINAL).sub("", text))


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else without_accents(fold_apart(text))


def _lowered(text: str) -> str:
    if text.isascii():
        return text.lower()
    # Letter by letter, as the models' own tokenizers do it: a capital sigma never becomes a final one.
    return without_accents(normalize("NFD", text)).replace("\u03a3", "\u03c3").lower()
