"""BERT's tokenizers."""

from dataclasses import field

from ..._core.enums import NormalizeForm
from ...functional.text import bert, wordpiece
from ...functional.text.vocab import Vocab
from ..base import Transform

__all__ = ["BasicTokenizer", "BertTokenizer", "WordpieceTokenizer"]


class BasicTokenizer(Transform, function=bert.basic_tokenizer):
    lower_case: bool = False
    keep_whitespace: bool = False
    normalization_form: NormalizeForm = NormalizeForm.NONE
    preserve_unused_token: bool = True
    with_offsets: bool = False
    original_rules: bool = field(default=False, kw_only=True)


class WordpieceTokenizer(Transform, function=wordpiece.wordpiece_tokenizer):
    vocab: Vocab
    suffix_indicator: str = "##"
    max_bytes_per_token: int = 100
    unknown_token: str = "[UNK]"
    with_offsets: bool = False


class BertTokenizer(Transform, function=bert.bert_tokenizer):
    vocab: Vocab
    suffix_indicator: str = "##"
    max_bytes_per_token: int = 100
    unknown_token: str = "[UNK]"
    lower_case: bool = False
    keep_whitespace: bool = False
    normalization_form: NormalizeForm = NormalizeForm.NONE
    preserve_unused_token: bool = True
    with_offsets: bool = False
    original_rules: bool = field(default=False, kw_only=True)
