"""The text primitives, compiled from their portable bodies."""

from functools import cache
from typing import Any

from ...functional.primitives.text import pieces, segmenting, trie
from ..registry import register
from .deferred import compiled_module


@register("segment", "numpy", requires=["numba"], extra="cpu")
def segment(*arguments: Any) -> Any:
    return _compiled()["segment"](*arguments)


@register("word_pieces", "numpy", requires=["numba"], extra="cpu")
def word_pieces(*arguments: Any) -> Any:
    return _compiled()["word_pieces"](*arguments)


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
