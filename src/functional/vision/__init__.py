"""Image transforms."""

from ..._core.exports import export_imports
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
from .mapping_back import *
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
