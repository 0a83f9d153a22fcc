"""The image ops, as `mindspore.dataset.vision` groups them."""

from ..._core.enums import AutoAugmentPolicy, Border, Inter, SliceMode
from ...functional.stages.callables import not_random
from ..casting import ConvertImageDtype, ToType
from ..containers import RandomSelectSubpolicy, UniformAugment
from . import color, files, occlusion
from .boxes import DropInvalidBoxes
from .color import *
from .converting import ToPIL
from .cropping import CenterCrop, Crop, RandomCrop
from .decoding import Decode, RandomCropDecodeResize
from .files import *
from .flipping import HorizontalFlip, RandomHorizontalFlip, RandomVerticalFlip, VerticalFlip
from .normalizing import HWC2CHW, Normalize, Rescale, ToTensor
from .occlusion import *
from .padding import Pad, PadToSize
from .patches import FiveCrop, SlicePatches, TenCrop
from .perspectives import Perspective, RandomPerspective
from .policies import AutoAugment, RandAugment, TrivialAugmentWide
from .regions import BoundingBoxAugment
from .resizing import RandomResize, RandomResizedCrop, Resize, ResizedCrop
from .rotating import RandomRotation, Rotate
from .shearing import Affine, RandomAffine
from .with_bbox import (
    RandomCropWithBBox,
    RandomHorizontalFlipWithBBox,
    RandomResizedCropWithBBox,
    RandomResizeWithBBox,
    RandomVerticalFlipWithBBox,
    ResizeWithBBox,
)

__all__ = [
    "HWC2CHW",
    "Affine",
    "AutoAugment",
    "AutoAugmentPolicy",
    "Border",
    "BoundingBoxAugment",
    "CenterCrop",
    "ConvertImageDtype",
    "Crop",
    "Decode",
    "DropInvalidBoxes",
    "FiveCrop",
    "HorizontalFlip",
    "Inter",
    "Normalize",
    "Pad",
    "PadToSize",
    "Perspective",
    "RandAugment",
    "RandomAffine",
    "RandomCrop",
    "RandomCropDecodeResize",
    "RandomCropWithBBox",
    "RandomHorizontalFlip",
    "RandomHorizontalFlipWithBBox",
    "RandomPerspective",
    "RandomResize",
    "RandomResizeWithBBox",
    "RandomResizedCrop",
    "RandomResizedCropWithBBox",
    "RandomRotation",
    "RandomSelectSubpolicy",
    "RandomVerticalFlip",
    "RandomVerticalFlipWithBBox",
    "Rescale",
    "Resize",
    "ResizeWithBBox",
    "ResizedCrop",
    "Rotate",
    "SliceMode",
    "SlicePatches",
    "TenCrop",
    "ToPIL",
    "ToTensor",
    "ToType",
    "TrivialAugmentWide",
    "UniformAugment",
    "VerticalFlip",
    "not_random",
]
__all__ += color.__all__
__all__ += files.__all__
__all__ += occlusion.__all__
