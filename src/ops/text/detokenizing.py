"""From ids back to text."""

from collections.abc import Sequence
from dataclasses import KW_ONLY

from ...functional.text import detokenizing
from ...functional.text.vocab import Vocab
from ..base import Transform

__all__ = ["IdsToText"]


class IdsToText(Transform, function=detokenizing.ids_to_text):
    vocab: Vocab
    scheme: str = "wordpiece"
    _: KW_ONLY
    skip_tokens: Sequence[str] | None = None
