"""Text transforms. Strings stay on the host, and come back as NumPy arrays of `StringDType`."""

from .bert import basic_tokenizer, bert_tokenizer
from .cleaning import case_fold, normalize_utf8, regex_replace
from .converting import to_bytes, to_number, to_str
from .ids import lookup, to_padded_ids
from .jieba.tokenizer import jieba_tokenizer
from .sentence_pieces import SentencePieceVocab, sentence_piece_tokenizer
from .sequences import add_token, ngram, sliding_window, truncate, truncate_sequence_pair
from .splitting import (
    python_tokenizer,
    regex_tokenizer,
    unicode_char_tokenizer,
    unicode_script_tokenizer,
    whitespace_tokenizer,
)
from .tokens import char_offsets
from .vectors import CharNGram, FastText, GloVe, Vectors, to_vectors
from .vocab import Vocab
from .wikipedia import filter_wikipedia_xml
from .wordpiece import wordpiece_tokenizer

__all__ = [
    "CharNGram",
    "FastText",
    "GloVe",
    "SentencePieceVocab",
    "Vectors",
    "Vocab",
    "add_token",
    "basic_tokenizer",
    "bert_tokenizer",
    "case_fold",
    "char_offsets",
    "filter_wikipedia_xml",
    "jieba_tokenizer",
    "lookup",
    "ngram",
    "normalize_utf8",
    "python_tokenizer",
    "regex_replace",
    "regex_tokenizer",
    "sentence_piece_tokenizer",
    "sliding_window",
    "to_bytes",
    "to_number",
    "to_padded_ids",
    "to_str",
    "to_vectors",
    "truncate",
    "truncate_sequence_pair",
    "unicode_char_tokenizer",
    "unicode_script_tokenizer",
    "whitespace_tokenizer",
    "wordpiece_tokenizer",
]
