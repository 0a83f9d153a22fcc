"""Transforms of colour and tone."""

from ...._core.enums import ConvertMode as ConvertMode
from ...._core.exports import export_imports
from .adjusting import *
from .blur_and_sharpen import *
from .channels import *
from .curves import *
from .degrading import *
from .filters import *
from .histograms import *
from .noise import *
from .shifting import *
from .spaces import *
from .whitening import *

export_imports(__name__)
