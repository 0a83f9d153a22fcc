"""Image transforms."""

from . import color, files, occlusion
from .boxes import boxes_to_original, convert_boxes, drop_invalid_boxes, points_to_original
from .color import *
from .converting import to_pil
from .cropping import center_crop, crop, random_crop
from .decoding import decode, random_crop_decode_resize
from .files import *
from .flipping import horizontal_flip, random_horizontal_flip, random_vertical_flip, vertical_flip
from .normalizing import hwc2chw, normalize, rescale, to_tensor
from .occlusion import *
from .padding import pad, pad_to_size
from .patches import five_crop, slice_patches, ten_crop
from .perspectives import perspective, random_perspective
from .policies import auto_augment, rand_augment, trivial_augment_wide
from .regions import bounding_box_augment
from .resizing import random_resize, random_resized_crop, resize, resized_crop
from .rotating import random_rotation, rotate
from .shearing import affine, random_affine
from .with_bbox import (
    random_crop_with_bbox,
    random_horizontal_flip_with_bbox,
    random_resize_with_bbox,
    random_resized_crop_with_bbox,
    random_vertical_flip_with_bbox,
    resize_with_bbox,
)

__all__ = [
    "affine",
    "auto_augment",
    "bounding_box_augment",
    "boxes_to_original",
    "center_crop",
    "convert_boxes",
    "crop",
    "decode",
    "drop_invalid_boxes",
    "five_crop",
    "horizontal_flip",
    "hwc2chw",
    "normalize",
    "pad",
    "pad_to_size",
    "perspective",
    "points_to_original",
    "rand_augment",
    "random_affine",
    "random_crop",
    "random_crop_decode_resize",
    "random_crop_with_bbox",
    "random_horizontal_flip",
    "random_horizontal_flip_with_bbox",
    "random_perspective",
    "random_resize",
    "random_resize_with_bbox",
    "random_resized_crop",
    "random_resized_crop_with_bbox",
    "random_rotation",
    "random_vertical_flip",
    "random_vertical_flip_with_bbox",
    "rescale",
    "resize",
    "resize_with_bbox",
    "resized_crop",
    "rotate",
    "slice_patches",
    "ten_crop",
    "to_pil",
    "to_tensor",
    "trivial_augment_wide",
    "vertical_flip",
]
__all__ += color.__all__
__all__ += files.__all__
__all__ += occlusion.__all__
