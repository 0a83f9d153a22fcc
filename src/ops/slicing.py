"""Select along the leading axes of an array."""

import copy

from ..functional import slicing
from ..functional.slicing import Selection
from .base import Transform

__all__ = ["Slice"]


class Slice(Transform, function=slicing.slice):
    slices: tuple[Selection, ...]

    def __init__(self, *slices: Selection, seed: int | None = None) -> None:
        vars(self).update(slices=copy.deepcopy(slices), seed=seed)
        self.__post_init__()

    def __repr__(self) -> str:
        shown = [*map(repr, self.slices), *([] if self.seed is None else [f"seed={self.seed}"])]
        return f"Slice({', '.join(shown)})"
