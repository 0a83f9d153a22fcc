"""Every transform as a stateless function: the array first, then the arguments of its class.

Images are (H, W) or (..., H, W, C). A random function needs `key=`.
"""

from . import audio, text, vision
from .audio import *
from .casting import convert_image_dtype, to_type, type_cast
from .comparing import mask
from .containers import (
    compose,
    random_apply,
    random_choice,
    random_order,
    random_select_subpolicy,
    uniform_augment,
)
from .filling import fill, full_like, ones_like, zeros_like
from .label_files import read_ranges
from .labels import one_hot, range_mask
from .shaping import concatenate, duplicate, pad_end, unique
from .slicing import slice
from .text import *
from .vision import *

__all__ = [
    "compose",
    "concatenate",
    "convert_image_dtype",
    "duplicate",
    "fill",
    "full_like",
    "mask",
    "one_hot",
    "ones_like",
    "pad_end",
    "random_apply",
    "random_choice",
    "random_order",
    "random_select_subpolicy",
    "range_mask",
    "read_ranges",
    "slice",
    "to_type",
    "type_cast",
    "uniform_augment",
    "unique",
    "zeros_like",
]
__all__ += audio.__all__
__all__ += text.__all__
__all__ += vision.__all__
