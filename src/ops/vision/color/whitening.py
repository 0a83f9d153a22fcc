"""Centre and scale an image for a network."""

from collections.abc import Sequence

from ...._core.arrays import Array
from ...._core.dtypes import DTypeLike
from ....functional.stages import Stage
from ....functional.vision.color import whitening
from ...base import Transform


class LinearTransformation(Transform, function=whitening.linear_transformation):
    transformation_matrix: Array
    mean_vector: Array

    def _prepare(self) -> Stage:
        return whitening.prepare_linear_transformation(self.transformation_matrix, self.mean_vector)


class NormalizePad(Transform, function=whitening.normalize_pad):
    mean: Sequence[float]
    std: Sequence[float]
    dtype: DTypeLike = "float32"
    is_hwc: bool = True

    def _prepare(self) -> Stage:
        return whitening.prepare_normalize_pad(self.mean, self.std, self.dtype, self.is_hwc)
