"""Image transforms."""

from ..._core.exports import export_imports
from .affine_maps import *
from .augmix import *
from .boxes import *
from .color import *
from .converting import *
from .cropping import *
from .decoding import *
from .files import *
from .fitting import *
from .flipping import *
from .normalizing import *
from .occlusion import *
from .padding import *
from .patches import *
from .perspectives import *
from .policies import *
from .regions import *
from .resizing import *
from .rotating import *
from .timm_policy import *
from .tokens import *
from .with_bbox import *

export_imports(__name__)
