"""Mix the images of a batch with one another, and their labels to match."""

from ...._core.enums import ImageBatchFormat
from ....functional.stages import Stage
from ....functional.vision.occlusion import mixing
from ...base import RandomTransform


class MixUpBatch(RandomTransform, function=mixing.mix_up_batch):
    alpha: float = 1.0

    def _prepare(self) -> Stage:
        return mixing.prepare_mix_up_batch(self.alpha)


class MixUp(RandomTransform, function=mixing.mix_up):
    batch_size: int
    alpha: float
    is_single: bool = True

    def _prepare(self) -> Stage:
        return mixing.prepare_mix_up(self.batch_size, self.alpha, self.is_single)


class CutMixBatch(RandomTransform, function=mixing.cut_mix_batch):
    image_batch_format: ImageBatchFormat
    alpha: float = 1.0
    prob: float = 1.0

    def _prepare(self) -> Stage:
        return mixing.prepare_cut_mix_batch(self.image_batch_format, self.alpha, self.prob)
