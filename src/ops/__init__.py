"""Every transform as a class that holds its parameters and, if it is random, its random state."""

from . import transforms, vision
from .base import Transform
from .casting import ConvertImageDtype, ToType, TypeCast
from .comparing import Mask
from .containers import Compose, RandomApply, RandomChoice, RandomOrder
from .converting import ToPIL
from .cropping import CenterCrop, Crop, RandomCrop
from .decoding import Decode, RandomCropDecodeResize
from .filling import Fill, FullLike, OnesLike, ZerosLike
from .flipping import HorizontalFlip, RandomHorizontalFlip, RandomVerticalFlip, VerticalFlip
from .labels import OneHot, RangeMask
from .normalizing import HWC2CHW, Normalize, Rescale, ToTensor
from .resizing import RandomResizedCrop, Resize, ResizedCrop
from .shaping import Concatenate, Duplicate, PadEnd, Unique
from .slicing import Slice

__all__ = [
    "HWC2CHW",
    "CenterCrop",
    "Compose",
    "Concatenate",
    "ConvertImageDtype",
    "Crop",
    "Decode",
    "Duplicate",
    "Fill",
    "FullLike",
    "HorizontalFlip",
    "Mask",
    "Normalize",
    "OneHot",
    "OnesLike",
    "PadEnd",
    "RandomApply",
    "RandomChoice",
    "RandomCrop",
    "RandomCropDecodeResize",
    "RandomHorizontalFlip",
    "RandomOrder",
    "RandomResizedCrop",
    "RandomVerticalFlip",
    "RangeMask",
    "Rescale",
    "Resize",
    "ResizedCrop",
    "Slice",
    "ToPIL",
    "ToTensor",
    "ToType",
    "Transform",
    "TypeCast",
    "Unique",
    "VerticalFlip",
    "ZerosLike",
    "transforms",
    "vision",
]
