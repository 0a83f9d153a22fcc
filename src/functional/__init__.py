"""Every transform as a stateless function: the array first, then the arguments of its class.

Images are (H, W) or (..., H, W, C). A random function needs `key=`.
"""

from .casting import convert_image_dtype, to_type, type_cast
from .comparing import mask
from .containers import compose, random_apply, random_choice, random_order
from .converting import to_pil
from .cropping import center_crop, crop, random_crop
from .decoding import decode, random_crop_decode_resize
from .filling import fill, full_like, ones_like, zeros_like
from .flipping import horizontal_flip, random_horizontal_flip, random_vertical_flip, vertical_flip
from .label_files import read_ranges
from .labels import one_hot, range_mask
from .normalizing import hwc2chw, normalize, rescale, to_tensor
from .resizing import random_resized_crop, resize, resized_crop
from .shaping import concatenate, duplicate, pad_end, unique
from .slicing import slice

__all__ = [
    "center_crop",
    "compose",
    "concatenate",
    "convert_image_dtype",
    "crop",
    "decode",
    "duplicate",
    "fill",
    "full_like",
    "horizontal_flip",
    "hwc2chw",
    "mask",
    "normalize",
    "one_hot",
    "ones_like",
    "pad_end",
    "random_apply",
    "random_choice",
    "random_crop",
    "random_crop_decode_resize",
    "random_horizontal_flip",
    "random_order",
    "random_resized_crop",
    "random_vertical_flip",
    "range_mask",
    "read_ranges",
    "rescale",
    "resize",
    "resized_crop",
    "slice",
    "to_pil",
    "to_tensor",
    "to_type",
    "type_cast",
    "unique",
    "vertical_flip",
    "zeros_like",
]
