"""Hide parts of an image, or mix the images of a batch."""

from ...._core.exports import export_imports
from .dropout import *
from .erasing import *
from .mixing import *

export_imports(__name__)
