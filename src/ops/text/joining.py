"""Join one or two sequences of ids into a model's input."""

from collections.abc import Sequence
from dataclasses import KW_ONLY

from ...functional.text import joining
from ..base import Transform

__all__ = ["JoinIds"]


class JoinIds(Transform, function=joining.join_ids):
    length: int
    _: KW_ONLY
    start: Sequence[int] = ()
    middle: Sequence[int] = ()
    end: Sequence[int] = ()
    pad_id: int = 0
    truncation: str = "longest_first"
