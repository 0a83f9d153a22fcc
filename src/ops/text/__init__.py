"""Text transforms, with the enums and utilities that `mindspore.dataset.text` has."""

from ..._core.enums import (
    JiebaMode as JiebaMode,
    NormalizeForm as NormalizeForm,
    SentencePieceModel as SentencePieceModel,
    SPieceTokenizerLoadType as SPieceTokenizerLoadType,
    SPieceTokenizerOutType as SPieceTokenizerOutType,
)
from ..._core.exports import export_imports
from ...functional.text import (
    CharNGram as CharNGram,
    FastText as FastText,
    GloVe as GloVe,
    SentencePieceVocab as SentencePieceVocab,
    Vectors as Vectors,
    Vocab as Vocab,
    to_bytes as to_bytes,
    to_str as to_str,
)
from .bert import *
from .cleaning import *
from .corrupting import *
from .detokenizing import *
from .jieba import *
from .joining import *
from .numbers import *
from .packing import *
from .sentence_pieces import *
from .sequences import *
from .splitting import *

export_imports(__name__)
