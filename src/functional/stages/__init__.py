"""A stage is a transform with checked arguments, ready to run on one sample or on a batch.

Each public function has a `prepare_*` twin that checks the arguments and returns a stage. The function
runs it at once; the class builds it at construction and keeps it.
"""

from .base import Elementwise, PerSample, Stage
from .images import ImageStage, Part, Shortcut
from .steps import Image, Lookup, Replace, Step

__all__ = [
    "Elementwise",
    "Image",
    "ImageStage",
    "Lookup",
    "Part",
    "PerSample",
    "Replace",
    "Shortcut",
    "Stage",
    "Step",
]
