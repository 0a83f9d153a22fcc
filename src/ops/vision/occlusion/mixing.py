"""Mix the images of a batch with one another, and their labels to match."""

from ...._core.enums import ImageBatchFormat
from ...._core.varying import Varying
from ....functional.vision.occlusion import mixing
from ...base import Transform

__all__ = ["CutMixBatch", "MixUp", "MixUpBatch"]


class MixUpBatch(Transform, function=mixing.mix_up_batch):
    alpha: float = 1.0


class MixUp(Transform, function=mixing.mix_up):
    batch_size: int
    alpha: float
    is_single: bool = True


class CutMixBatch(Transform, function=mixing.cut_mix_batch):
    image_batch_format: ImageBatchFormat
    alpha: float = 1.0
    prob: Varying = 1.0
