"""The enums that transforms take. Names and values are MindSpore's."""

from . import audio, color, text
from .audio import *
from .color import *
from .general import AutoAugmentPolicy, Border, ImageBatchFormat, ImageReadMode, Inter, Relational, SliceMode
from .text import *

__all__ = [
    "AutoAugmentPolicy",
    "Border",
    "ImageBatchFormat",
    "ImageReadMode",
    "Inter",
    "Relational",
    "SliceMode",
]
__all__ += audio.__all__
__all__ += color.__all__
__all__ += text.__all__
