"""Chinese word segmentation."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any, Self

from ..._core.enums import JiebaMode
from ..._core.files import PathLike, as_path
from ...functional.stages import Stage
from ...functional.text.jieba import dictionary, tokenizer
from ...functional.text.saved import saved_fields
from ..base import Transform

__all__ = ["JiebaTokenizer"]


class JiebaTokenizer(Transform, function=tokenizer.jieba_tokenizer):
    hmm_path: PathLike | None = None
    mp_path: PathLike | None = None
    mode: JiebaMode = JiebaMode.MIX
    with_offsets: bool = False
    encoding: str | None = field(default=None, kw_only=True)

    def add_word(self, word: str, freq: int | None = None) -> Self:
        """Add a word to this tokenizer, also where a container already holds it, and return the tokenizer.

        Text is first cut at spaces, so a word that holds one is never found.

        Args:
            freq: Its count, on the scale of the dictionary's. None and 0 mean the median.
        """
        count = 0 if freq is None else dictionary.check_count("freq", freq)
        self._lexicon().add({dictionary.check_word("word", word): count})
        return self

    def add_dict(self, user_dict: Mapping[str, int] | PathLike, *, encoding: str | None = None) -> Self:
        """`add_word` for each entry of a dict, or for each line `word [count] [tag]` of a file.

        Other lines are skipped, with a warning.
        """
        if isinstance(user_dict, Mapping):
            self._lexicon().add(dictionary.check_entries("user_dict", user_dict))
        else:
            self._lexicon().add(dictionary.read_user_words(as_path("user_dict", user_dict), encoding))
        return self

    def _build(self) -> Stage:
        return tokenizer.segmenting(self._lexicon(), self.mode, self.with_offsets)

    def _lexicon(self) -> tokenizer.Lexicon:
        if "_loaded" not in vars(self):
            vars(self)["_loaded"] = tokenizer.Lexicon.from_files(self.hmm_path, self.mp_path, self.encoding)
        lexicon: tokenizer.Lexicon = vars(self)["_loaded"]
        return lexicon

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_loaded": self._lexicon().saved()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        loaded = state["_loaded"]  # Some pickles hold the lexicon itself.
        lexicon = tokenizer.Lexicon.restored(**loaded) if isinstance(loaded, dict) else loaded
        super().__setstate__(state | {"_loaded": lexicon})

    def _saved(self) -> dict[str, Any]:
        return {"mode": self.mode, "with_offsets": self.with_offsets} | self._lexicon().saved()

    @classmethod
    def _restored(cls, state: dict[str, Any]) -> Self:
        mode, with_offsets, *data = saved_fields(
            cls, state, "mode", "with_offsets", "model", "dictionary", "added"
        )
        op = cls(mode=mode, with_offsets=with_offsets)
        op.__setstate__(op.__getstate__() | {"_loaded": tokenizer.Lexicon.restored(*data)})
        return op
