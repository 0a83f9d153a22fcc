"""Kernels for the text primitives. The tokenizers' are compiled from their portable bodies."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ...functional.primitives.text import pieces, segmenting, trie
from ..registry import register
from .deferred import compiled_module


@register("segment", "numpy", requires=["numba"], extra="cpu")
def segment(*arguments: Any) -> Any:
    return _compiled()["segment"](*arguments)


@register("word_pieces", "numpy", requires=["numba"], extra="cpu")
def word_pieces(*arguments: Any) -> Any:
    return _compiled()["word_pieces"](*arguments)


@register("parse_decimals", "numpy", requires=["numba"])
def parse_decimals(lines: Sequence[str]) -> Any:
    out = np.empty((len(lines), lines[0].count(" ") + 1), np.float32)
    text = np.frombuffer("\n".join([*lines, ""]).encode("ascii", "replace"), np.uint8)
    return out if compiled_module("decimal_loops").parse_short_decimals(text, out) else NotImplemented


@cache
def _compiled() -> dict[str, Any]:
    from numba.extending import register_jitable

    register_jitable(forceinline=True)(trie.child)
    for helper in segmenting.HELPERS:
        register_jitable(helper)
    return {
        body.__name__: compiled_module("loops").compiled(body)
        for body in (segmenting.segment.body, pieces.word_pieces.body)
    }
