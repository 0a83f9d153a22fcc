"""Turn an image into the tokens of a vision transformer, and choose some of them to hide."""

from dataclasses import field

from ..._core.checks import Size
from ..._core.varying import Varying
from ...functional.vision import tokens
from ..base import Transform

__all__ = ["Patchify", "TokenMask"]


class Patchify(Transform, function=tokens.patchify):
    patch_size: Size
    is_hwc: bool = field(default=True, kw_only=True)


class TokenMask(Transform, function=tokens.token_mask):
    patch_size: Size
    ratio: Varying = 0.75
    blocks: bool = field(default=False, kw_only=True)
    is_hwc: bool = field(default=True, kw_only=True)
