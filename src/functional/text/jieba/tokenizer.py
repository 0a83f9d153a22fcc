"""The tokenizer, and the data that it works from."""

import math
import warnings
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar

from ...._core import checks
from ...._core.enums import JiebaMode
from ...._core.files import PathLike, as_path
from ...._core.lines import check_encoding, read_lines
from ...primitives.text.segmenting import SEPARATORS, Markov, segment
from ...primitives.text.trie import Trie
from ...stages import Stage, transform
from ..file_cache import read_once
from ..saved import saved_fields
from ..strings import Text, code_points
from ..tokens import Spans, Tokens, tokenizing
from ..tries import build_trie
from .dictionary import Dictionary, check_count, check_entries, check_word, parse_dictionary
from .markov import parse_markov, restored_markov, saved_markov

__all__ = ["jieba_tokenizer"]

T = TypeVar("T")


class Lexicon:
    """A Markov model and a dictionary, each None for the built-in one, and the words added since."""

    def __init__(self, model: Markov | None, dictionary: Dictionary | None) -> None:
        self._model, self._dictionary = model, dictionary
        self._added: dict[str, int] = {}
        self._added_trie: tuple[int, Trie] | None = None
        self._revision = 0

    @classmethod
    def from_files(cls, hmm_path: PathLike | None, mp_path: PathLike | None, encoding: str | None) -> Self:
        if encoding is not None:
            check_encoding("encoding", encoding)
        return cls(
            None if hmm_path is None else read_once(_read_markov, as_path("hmm_path", hmm_path), encoding),
            None if mp_path is None else read_once(_read_dictionary, as_path("mp_path", mp_path), encoding),
        )

    def add(self, entries: dict[str, int]) -> None:
        if cut := [word for word in entries if word[1:] and not set(map(ord, word)).isdisjoint(SEPARATORS)]:
            warnings.warn(
                f"{len(cut)} added word(s), such as {cut[0]!r}, will never be found: text is first cut at "
                "spaces, tabs, line ends and Chinese commas and full stops",
                stacklevel=3,
            )
        self._added.update(entries)
        self._revision += 1

    def locate(self, text: str, mode: JiebaMode) -> Spans:
        model = self._model or _built_in("markov.txt.xz", parse_markov)
        words = self._dictionary or _built_in("dictionary.txt.xz", parse_dictionary)
        by_words, by_model = mode is not JiebaMode.HMM, mode is not JiebaMode.MP
        edges = segment(
            code_points(text), words.trie, self._trie(words), words.floor, model, by_words, by_model
        )
        return Spans.cut(text, edges[:-1], edges[1:])

    def _trie(self, dictionary: Dictionary) -> Trie:
        """The added words. It is built late, so that adding them one by one takes linear time."""
        built, revision = self._added_trie, self._revision
        if built is None or built[0] != revision:
            added = dict(self._added)
            trie = build_trie(list(added), list(map(dictionary.weight, added.values())), math.nan)
            built = self._added_trie = revision, trie
        return built[1]

    def saved(self) -> dict[str, Any]:
        return {
            "model": self._model and saved_markov(self._model),
            "dictionary": self._dictionary and self._dictionary.saved(),
            "added": dict(self._added),
        }

    @classmethod
    def restored(cls, model: Any, dictionary: Any, added: Any) -> Self:
        if dictionary is not None:
            words, counts = saved_fields(Dictionary, dictionary, "words", "counts")
            words = checks.sequence("words", words, check_word)
            counts = checks.sequence("counts", counts, lambda name, n: check_count(name, n, 1), (len(words),))
            dictionary = Dictionary(list(words), list(counts))
        lexicon = cls(None if model is None else restored_markov(model), dictionary)
        lexicon._added = check_entries("added", added)
        return lexicon

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._model, self._dictionary), {"_added": dict(self._added)}


def _read_markov(path: Path, encoding: str | None) -> Markov:
    return parse_markov(path, read_lines(path, encoding))


def _read_dictionary(path: Path, encoding: str | None) -> Dictionary:
    return parse_dictionary(path, read_lines(path, encoding))


@cache
def _built_in(name: str, parse: Callable[[Path, Iterable[tuple[int, str]]], T]) -> T:
    import lzma

    path = Path(__file__).with_name("data") / name
    return parse(path, enumerate(lzma.decompress(path.read_bytes()).decode().split("\n"), start=1))


@transform
def jieba_tokenizer(
    text: Text,
    hmm_path: PathLike | None = None,
    mp_path: PathLike | None = None,
    mode: JiebaMode = JiebaMode.MIX,
    with_offsets: bool = False,
    *,
    encoding: str | None = None,
) -> Tokens:
    """Split one string of Chinese into words. Nothing is dropped, so spaces are tokens too.

    The class can also learn words, through `add_word` and `add_dict`.

    Args:
        hmm_path: A hidden Markov model in cppjieba's format. By default, jieba's own.
        mp_path: A dictionary with lines of `word count [tag]`. By default, jieba's own.
        with_offsets: Give (tokens, starts, ends), counted in UTF-8 bytes.
        encoding: That of both files. By default UTF-8, or UTF-16 after its byte order mark.

    >>> F.jieba_tokenizer("他来到了网易杭研大厦").tolist()
    ['他', '来到', '了', '网易', '杭研', '大厦']
    """
    return segmenting(Lexicon.from_files(hmm_path, mp_path, encoding), mode, with_offsets)(text)


def segmenting(lexicon: Lexicon, mode: JiebaMode, with_offsets: bool) -> Stage:
    checks.member("mode", mode, JiebaMode)
    return tokenizing(lambda text: lexicon.locate(text, mode), with_offsets)
