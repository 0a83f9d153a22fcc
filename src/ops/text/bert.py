"""BERT's tokenizers."""

from dataclasses import field

from ..._core.enums import NormalizeForm
from ...functional.stages import Stage
from ...functional.text import bert, wordpiece
from ...functional.text.vocab import Vocab
from ..base import Transform


class BasicTokenizer(Transform, function=bert.basic_tokenizer):
    lower_case: bool = False
    keep_whitespace: bool = False
    normalization_form: NormalizeForm = NormalizeForm.NONE
    preserve_unused_token: bool = True
    with_offsets: bool = False
    original_rules: bool = field(default=False, kw_only=True)

    def _prepare(self) -> Stage:
        return bert.prepare_basic_tokenizer(
            self.lower_case,
            self.keep_whitespace,
            self.normalization_form,
            self.preserve_unused_token,
            self.with_offsets,
            self.original_rules,
        )


class WordpieceTokenizer(Transform, function=wordpiece.wordpiece_tokenizer):
    vocab: Vocab
    suffix_indicator: str = "##"
    max_bytes_per_token: int = 100
    unknown_token: str = "[UNK]"
    with_offsets: bool = False

    def _prepare(self) -> Stage:
        return wordpiece.prepare_wordpiece_tokenizer(
            self.vocab, self.suffix_indicator, self.max_bytes_per_token, self.unknown_token, self.with_offsets
        )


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

    def _prepare(self) -> Stage:
        return bert.prepare_bert_tokenizer(
            self.vocab,
            self.suffix_indicator,
            self.max_bytes_per_token,
            self.unknown_token,
            self.lower_case,
            self.keep_whitespace,
            self.normalization_form,
            self.preserve_unused_token,
            self.with_offsets,
            self.original_rules,
        )
