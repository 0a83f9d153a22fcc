"""Image files."""

from ...._core.exports import export_imports
from ..converting import to_numpy as to_numpy
from .measuring import *
from .reading import *
from .writing import *

export_imports(__name__)
