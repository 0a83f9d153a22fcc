"""Apply a SentencePiece model."""

from collections.abc import Sequence
from dataclasses import field
from typing import Any, Self

from ..._core.enums import SPieceTokenizerOutType
from ..._core.files import PathLike
from ...functional.stages import Stage
from ...functional.text import sentence_pieces
from ...functional.text.saved import saved_fields
from ...functional.text.sentence_pieces import SentencePieceVocab
from ..base import Transform

__all__ = ["SentencePieceTokenizer"]


class SentencePieceTokenizer(Transform, function=sentence_pieces.sentence_piece_tokenizer):
    mode: SentencePieceVocab | PathLike
    out_type: SPieceTokenizerOutType
    special_tokens: Sequence[str] = field(default=(), kw_only=True)

    def _build(self) -> Stage:
        # The model takes the place of its path, so that a copy of the op does not need the file.
        vars(self)["mode"] = sentence_pieces.as_model(self.mode)
        return super()._build()

    def _saved(self) -> dict[str, Any]:
        special = {"special_tokens": self.special_tokens} if len(self.special_tokens) else {}
        return {"mode": self.mode, "out_type": self.out_type, **special}

    @classmethod
    def _restored(cls, state: dict[str, Any]) -> Self:
        mode, out_type, special = saved_fields(
            cls, {"special_tokens": ()} | state, "mode", "out_type", "special_tokens"
        )
        if not isinstance(mode, SentencePieceVocab):  # A stranger's file must not name a local one to read.
            raise TypeError(f"a saved mode must be the model itself, got {mode!r:.80}")
        return cls(mode, out_type, special_tokens=special)
