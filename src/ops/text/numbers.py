"""From strings to ids, vectors and numbers."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.dtypes import DTypeLike
from ...functional.text import converting, ids, vectors
from ...functional.text.vectors import Vectors
from ...functional.text.vocab import Vocab
from ..base import Transform

__all__ = ["Lookup", "ToNumber", "ToPaddedIds", "ToVectors"]


class Lookup(Transform, function=ids.lookup):
    vocab: Vocab
    unknown_token: str | None = None
    data_type: DTypeLike = "int32"


class ToPaddedIds(Transform, function=ids.to_padded_ids):
    vocab: Vocab
    length: int
    start_token: str | None = field(default="[CLS]", kw_only=True)
    end_token: str | None = field(default="[SEP]", kw_only=True)
    pad_token: str = field(default="[PAD]", kw_only=True)
    unknown_token: str | None = field(default="[UNK]", kw_only=True)
    middle_tokens: Sequence[str] | None = field(default=None, kw_only=True)
    truncation: str = field(default="longest_first", kw_only=True)


class ToVectors(Transform, function=vectors.to_vectors):
    vectors: Vectors
    unk_init: Sequence[float] | None = None
    lower_case_backup: bool = False


class ToNumber(Transform, function=converting.to_number):
    data_type: DTypeLike
