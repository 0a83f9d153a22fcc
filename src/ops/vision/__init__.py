"""The image ops, as `mindspore.dataset.vision` groups them."""

from ..._core.enums import Border, Inter
from ..casting import ConvertImageDtype, ToType
from . import color, files, occlusion
from .color import *
from .converting import ToPIL
from .cropping import CenterCrop, Crop, RandomCrop
from .decoding import Decode, RandomCropDecodeResize
from .files import *
from .flipping import HorizontalFlip, RandomHorizontalFlip, RandomVerticalFlip, VerticalFlip
from .normalizing import HWC2CHW, Normalize, Rescale, ToTensor
from .occlusion import *
from .resizing import RandomResizedCrop, Resize, ResizedCrop

__all__ = [
    "HWC2CHW",
    "Border",
    "CenterCrop",
    "ConvertImageDtype",
    "Crop",
    "Decode",
    "HorizontalFlip",
    "Inter",
    "Normalize",
    "RandomCrop",
    "RandomCropDecodeResize",
    "RandomHorizontalFlip",
    "RandomResizedCrop",
    "RandomVerticalFlip",
    "Rescale",
    "Resize",
    "ResizedCrop",
    "ToPIL",
    "ToTensor",
    "ToType",
    "VerticalFlip",
]
__all__ += color.__all__
__all__ += files.__all__
__all__ += occlusion.__all__
