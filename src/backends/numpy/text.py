"""Jieba's search, compiled from its portable body."""

from functools import cache
from typing import Any

from ...functional.primitives.text import segmenting
from ..registry import register
from .deferred import loops


@register("segment", "numpy", requires=["numba"])
def segment(*arguments: Any) -> Any:
    return _compiled()(*arguments)


@cache
def _compiled() -> Any:
    from numba.extending import register_jitable

    for helper in segmenting.HELPERS:
        register_jitable(helper)
    return loops().compiled(segmenting.segment.body)
