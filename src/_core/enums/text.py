"""The enums of the text transforms."""

from enum import IntEnum

__all__ = [
    "JiebaMode",
    "NormalizeForm",
    "SPieceTokenizerLoadType",
    "SPieceTokenizerOutType",
    "SentencePieceModel",
]


class JiebaMode(IntEnum):
    """How `JiebaTokenizer` finds words.

    - `MP`: the most probable split into dictionary words.
    - `HMM`: a hidden Markov model of characters, which needs no dictionary.
    - `MIX`: `MP`, and then `HMM` on each run of single characters that it left.
    """

    MIX = 0
    MP = 1
    HMM = 2


class NormalizeForm(IntEnum):
    """A Unicode normalisation form, or none."""

    NONE = 0
    NFC = 1
    NFKC = 2
    NFD = 3
    NFKD = 4


class SentencePieceModel(IntEnum):
    """The kind of model that `SentencePieceVocab` trains."""

    UNIGRAM = 0
    BPE = 1
    CHAR = 2
    WORD = 3


class SPieceTokenizerLoadType(IntEnum):
    """Where a SentencePiece model comes from. No op takes it, since the model's type already tells."""

    FILE = 0
    MODEL = 1


class SPieceTokenizerOutType(IntEnum):
    """Whether `SentencePieceTokenizer` gives pieces or their ids."""

    STRING = 0
    INT = 1
