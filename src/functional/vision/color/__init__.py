"""Transforms of colour and tone."""

from ...._core.exports import export_imports
from .adjusting import *
from .blur_and_sharpen import *
from .curves import *
from .histograms import *
from .spaces import *
from .whitening import *

export_imports(__name__)
