"""Every transform as a class that holds its parameters and, if it is random, its random state."""

from .._core.exports import export_imports
from . import audio, text, transforms, vision
from .audio import *
from .base import *
from .casting import *
from .comparing import *
from .containers import *
from .filling import *
from .labels import *
from .shaping import *
from .slicing import *
from .standardizing import *
from .text import *
from .vision import *

export_imports(__name__, "audio", "text", "transforms", "vision")
