"""Select along the leading axes of an array."""

import copy

from ..functional import slicing
from ..functional.slicing import Selection
from ..functional.stages import Stage
from .base import Transform


class Slice(Transform, function=slicing.slice):
    slices: tuple[Selection, ...]

    def __init__(self, *slices: Selection) -> None:
        vars(self)["slices"] = copy.deepcopy(slices)
        self.__post_init__()

    def __repr__(self) -> str:
        return f"Slice({', '.join(map(repr, self.slices))})"

    def _prepare(self) -> Stage:
        return slicing.prepare_slice(self.slices)
