"""Image transforms."""

from . import color, files, occlusion
from .color import *
from .converting import to_pil
from .cropping import center_crop, crop, random_crop
from .decoding import decode, random_crop_decode_resize
from .files import *
from .flipping import horizontal_flip, random_horizontal_flip, random_vertical_flip, vertical_flip
from .normalizing import hwc2chw, normalize, rescale, to_tensor
from .occlusion import *
from .resizing import random_resized_crop, resize, resized_crop

__all__ = [
    "center_crop",
    "crop",
    "decode",
    "horizontal_flip",
    "hwc2chw",
    "normalize",
    "random_crop",
    "random_crop_decode_resize",
    "random_horizontal_flip",
    "random_resized_crop",
    "random_vertical_flip",
    "rescale",
    "resize",
    "resized_crop",
    "to_pil",
    "to_tensor",
    "vertical_flip",
]
__all__ += color.__all__
__all__ += files.__all__
__all__ += occlusion.__all__
