"""The general ops, as `mindspore.dataset.transforms` groups them."""

from .._core.enums import Relational
from .casting import TypeCast
from .comparing import Mask
from .containers import Compose, RandomApply, RandomChoice, RandomOrder
from .filling import Fill
from .labels import OneHot
from .shaping import Concatenate, Duplicate, PadEnd, Unique
from .slicing import Slice

__all__ = [
    "Compose",
    "Concatenate",
    "Duplicate",
    "Fill",
    "Mask",
    "OneHot",
    "PadEnd",
    "RandomApply",
    "RandomChoice",
    "RandomOrder",
    "Relational",
    "Slice",
    "TypeCast",
    "Unique",
]
