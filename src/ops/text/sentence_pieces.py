"""Apply a SentencePiece model."""

from ..._core.enums import SPieceTokenizerOutType
from ..._core.files import PathLike
from ...functional.stages import Stage
from ...functional.text import sentence_pieces
from ...functional.text.sentence_pieces import SentencePieceVocab
from ..base import Transform


class SentencePieceTokenizer(Transform, function=sentence_pieces.sentence_piece_tokenizer):
    mode: SentencePieceVocab | PathLike
    out_type: SPieceTokenizerOutType

    def _prepare(self) -> Stage:
        # The model takes the place of its path, so that a copy of the op does not need the file.
        vars(self)["mode"] = model = sentence_pieces.as_model(self.mode)
        return sentence_pieces.prepare_sentence_piece_tokenizer(model, self.out_type)
