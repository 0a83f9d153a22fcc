"""A stage is a transform with checked arguments, ready to run on one sample or on a batch.

A public function checks its arguments, builds a stage and calls it. Its class asks for that stage once, with
`stage_of`, and keeps it.
"""

from .base import ArrayStage, PerSample, Stage, map_values
from .functions import stage_of, transform
from .images import ImageStage, Part, image_stage
from .sample import Sample
from .steps import ByteTable, Image, Replace, Step

__all__ = [
    "ArrayStage",
    "ByteTable",
    "Image",
    "ImageStage",
    "Part",
    "PerSample",
    "Replace",
    "Sample",
    "Stage",
    "Step",
    "image_stage",
    "map_values",
    "stage_of",
    "transform",
]
