"""Every transform as a class that holds its parameters and, if it is random, its random state."""

from . import audio, text, transforms, vision
from .audio import *
from .base import Transform
from .casting import TypeCast
from .comparing import Mask
from .containers import Compose, RandomApply, RandomChoice, RandomOrder
from .filling import Fill, FullLike, OnesLike, ZerosLike
from .labels import OneHot, RangeMask
from .shaping import Concatenate, Duplicate, PadEnd, Unique
from .slicing import Slice
from .text import *
from .vision import *

__all__ = [
    "Compose",
    "Concatenate",
    "Duplicate",
    "Fill",
    "FullLike",
    "Mask",
    "OneHot",
    "OnesLike",
    "PadEnd",
    "RandomApply",
    "RandomChoice",
    "RandomOrder",
    "RangeMask",
    "Slice",
    "Transform",
    "TypeCast",
    "Unique",
    "ZerosLike",
    "audio",
    "text",
    "transforms",
    "vision",
]
__all__ += audio.__all__
__all__ += text.__all__
__all__ += vision.__all__
