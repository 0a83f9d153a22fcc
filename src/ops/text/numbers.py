"""From strings to ids, vectors and numbers."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.dtypes import DTypeLike
from ...functional.stages import Stage
from ...functional.text import converting, ids, vectors
from ...functional.text.vectors import Vectors
from ...functional.text.vocab import Vocab
from ..base import Transform


class Lookup(Transform, function=ids.lookup):
    vocab: Vocab
    unknown_token: str | None = None
    data_type: DTypeLike = "int32"

    def _prepare(self) -> Stage:
        return ids.prepare_lookup(self.vocab, self.unknown_token, self.data_type)


class ToPaddedIds(Transform, function=ids.to_padded_ids):
    vocab: Vocab
    length: int
    start_token: str | None = field(default="[CLS]", kw_only=True)
    end_token: str | None = field(default="[SEP]", kw_only=True)
    pad_token: str = field(default="[PAD]", kw_only=True)
    unknown_token: str | None = field(default="[UNK]", kw_only=True)

    def _prepare(self) -> Stage:
        return ids.prepare_to_padded_ids(
            self.vocab, self.length, self.start_token, self.end_token, self.pad_token, self.unknown_token
        )


class ToVectors(Transform, function=vectors.to_vectors):
    vectors: Vectors
    unk_init: Sequence[float] | None = None
    lower_case_backup: bool = False

    def _prepare(self) -> Stage:
        return vectors.prepare_to_vectors(self.vectors, self.unk_init, self.lower_case_backup)


class ToNumber(Transform, function=converting.to_number):
    data_type: DTypeLike

    def _prepare(self) -> Stage:
        return converting.prepare_to_number(self.data_type)
