"""The image ops, as `mindspore.dataset.vision` groups them."""

from ..._core.enums import (
    AutoAugmentPolicy as AutoAugmentPolicy,
    Border as Border,
    Inter as Inter,
    SliceMode as SliceMode,
)
from ..._core.exports import export_imports
from ...functional.stages.callables import not_random as not_random
from ..casting import ConvertImageDtype as ConvertImageDtype, ToType as ToType
from ..containers import RandomSelectSubpolicy as RandomSelectSubpolicy, UniformAugment as UniformAugment
from .affine_maps import *
from .augmix import *
from .boxes import *
from .color import *
from .converting import *
from .cropping import *
from .decoding import *
from .distortions import *
from .files import *
from .fitting import *
from .flipping import *
from .groups import *
from .guided_crops import *
from .normalizing import *
from .occlusion import *
from .padding import *
from .patches import *
from .perspectives import *
from .policies import *
from .regions import *
from .resizing import *
from .rotating import *
from .symmetries import *
from .tiling import *
from .timm_policy import *
from .tokens import *
from .with_bbox import *

export_imports(__name__)
