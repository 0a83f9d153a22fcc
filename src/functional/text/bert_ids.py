"""BERT's tokenizer fused with the step that looks up its tokens. Making the strings is most of the work."""

import itertools

import numpy as np

from ..._core.arrays import Array
from ..stages import Sample, Stage
from ..stages.base import Values
from ..stages.columns import collate
from .ids import FromIds
from .strings import OnPair, Text, one_string
from .tokens import lengths_of
from .wordpiece import WordSplitter
from .words import WordFinder

_TEXTS_AT_ONCE = 128  # The working arrays then stay in the cache.


class Fusable(Stage):
    def __init__(self, tokenizer: Stage, finder: WordFinder, splitter: WordSplitter) -> None:
        self._tokenizer, self._finder, self._splitter = tokenizer, finder, splitter

    def run(self, sample: Sample, key: None) -> Sample:
        return self._tokenizer.run(sample, key)

    def then(self, following: Stage) -> Stage | None:
        if not isinstance(following, FromIds) or not (tokens := self._splitter.all_tokens()):
            return None
        try:
            ids = following.find(tokens)
            following.finish(ids[:0])
        except ValueError:  # Some text would make that step fail, and the error should name it.
            return None
        return _ToIds(self._finder, self._splitter, ids, following)


class _ToIds(OnPair):
    def __init__(self, finder: WordFinder, splitter: WordSplitter, ids: Array, following: FromIds) -> None:
        super().__init__(self._encode)
        self._finder, self._splitter, self._ids, self._finish = finder, splitter, ids, following.finish

    def apply(self, inputs: Values, key: None, batch_axes: int) -> Values:
        return self._finish(*super().apply(inputs, key, batch_axes))

    def run(self, sample: Sample, key: None) -> Sample:
        if sample.names or len(sample.values) > 2:
            return super().run(sample, key)
        if not sample.batch_axes:
            return Sample(self._finish(*map(self._encode, sample.values)))
        columns = [x.tolist() if isinstance(x, np.ndarray) else x for x in sample.values]
        if any(type(texts) is not list or set(map(type, texts)) != {str} for texts in columns):
            return super().run(sample, key)
        results: list[Values] = []
        for start in range(0, sample.size, _TEXTS_AT_ONCE):
            found = [self._encode_together(texts[start : start + _TEXTS_AT_ONCE]) for texts in columns]
            try:
                results += map(self._finish, *found)
            except ValueError:  # One at a time, the error names its sample.
                return super().run(sample, key)
        return Sample(tuple(map(collate, zip(*results, strict=True))), 1)

    def _encode(self, x: Text) -> Array:
        text = self._finder.normalized(one_string(x))
        return self._ids.take(self._splitter.pieces(text, *self._finder.classes(text))[0])

    def _encode_together(self, texts: list[str]) -> list[Array]:
        """As one text, which spares the cost of many small array operations."""
        normalized = list(map(self._finder.normalized, texts))
        text, breaks = " ".join(normalized) + " ", (lengths_of(normalized) + 1).cumsum() - 1
        places, starts, _ = self._splitter.pieces(text, *self._finder.classes(text, breaks))
        ids, edges = self._ids.take(places), [0, *starts.searchsorted(breaks).tolist()]
        return [ids[start:end] for start, end in itertools.pairwise(edges)]
