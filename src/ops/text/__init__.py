"""Text transforms, with the enums and utilities that `mindspore.dataset.text` has."""

from ..._core.enums import (
    JiebaMode,
    NormalizeForm,
    SentencePieceModel,
    SPieceTokenizerLoadType,
    SPieceTokenizerOutType,
)
from ...functional.text import (
    CharNGram,
    FastText,
    GloVe,
    SentencePieceVocab,
    Vectors,
    Vocab,
    to_bytes,
    to_str,
)
from .bert import BasicTokenizer, BertTokenizer, WordpieceTokenizer
from .cleaning import CaseFold, FilterWikipediaXML, NormalizeUTF8, RegexReplace
from .jieba import JiebaTokenizer
from .numbers import Lookup, ToNumber, ToPaddedIds, ToVectors
from .sentence_pieces import SentencePieceTokenizer
from .sequences import AddToken, Ngram, SlidingWindow, Truncate, TruncateSequencePair
from .splitting import (
    PythonTokenizer,
    RegexTokenizer,
    UnicodeCharTokenizer,
    UnicodeScriptTokenizer,
    WhitespaceTokenizer,
)

__all__ = [
    "AddToken",
    "BasicTokenizer",
    "BertTokenizer",
    "CaseFold",
    "CharNGram",
    "FastText",
    "FilterWikipediaXML",
    "GloVe",
    "JiebaMode",
    "JiebaTokenizer",
    "Lookup",
    "Ngram",
    "NormalizeForm",
    "NormalizeUTF8",
    "PythonTokenizer",
    "RegexReplace",
    "RegexTokenizer",
    "SPieceTokenizerLoadType",
    "SPieceTokenizerOutType",
    "SentencePieceModel",
    "SentencePieceTokenizer",
    "SentencePieceVocab",
    "SlidingWindow",
    "ToNumber",
    "ToPaddedIds",
    "ToVectors",
    "Truncate",
    "TruncateSequencePair",
    "UnicodeCharTokenizer",
    "UnicodeScriptTokenizer",
    "Vectors",
    "Vocab",
    "WhitespaceTokenizer",
    "WordpieceTokenizer",
    "to_bytes",
    "to_str",
]
