"""Put many short sequences into few rows (Krell and others, 2021)."""

from dataclasses import KW_ONLY

from ...functional.text import packing
from ..base import Transform

__all__ = ["PackIds"]


class PackIds(Transform, function=packing.pack_ids):
    length: int
    rows: int | None = None
    _: KW_ONLY
    split: bool = False
    pad_id: int = 0
