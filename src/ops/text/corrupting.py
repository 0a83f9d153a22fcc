"""Hide tokens for a masked language model (Devlin and others, 2019)."""

from collections.abc import Sequence
from dataclasses import KW_ONLY

from ..._core.varying import Varying
from ...functional.text import corrupting
from ...functional.text.vocab import Vocab
from ..base import Transform

__all__ = ["MaskTokens"]


class MaskTokens(Transform, function=corrupting.mask_tokens):
    vocab: Vocab
    prob: Varying = 0.15
    _: KW_ONLY
    mask_token: str = "[MASK]"
    special_tokens: Sequence[str] = ()
    whole_words: str | None = None
    mask_share: float = 0.8
    random_share: float = 0.1
