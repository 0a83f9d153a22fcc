"""Hide parts of an image, or mix the images of a batch."""

from ...._core.enums import ImageBatchFormat
from .erasing import CutOut, Erase, RandomErasing
from .mixing import CutMixBatch, MixUp, MixUpBatch

__all__ = ["CutMixBatch", "CutOut", "Erase", "ImageBatchFormat", "MixUp", "MixUpBatch", "RandomErasing"]
