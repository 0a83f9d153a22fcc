"""Every transform as a stateless function: the array first, then the arguments of its class.

Images are (H, W) or (..., H, W, C). A random function needs `key=`.
"""

from .._core.exports import export_imports
from . import audio, text, vision
from .audio import *
from .casting import *
from .comparing import *
from .containers import *
from .filling import *
from .label_files import *
from .labels import *
from .shaping import *
from .slicing import *
from .standardizing import *
from .text import *
from .vision import *

export_imports(__name__)
