"""Centre and scale an image for a network."""

from collections.abc import Sequence

from ...._core.arrays import Array
from ...._core.dtypes import DTypeLike
from ...._core.varying import Varying
from ....functional.vision.color import whitening
from ...base import Transform

__all__ = ["LinearTransformation", "NormalizePad"]


class LinearTransformation(Transform, function=whitening.linear_transformation):
    transformation_matrix: Array
    mean_vector: Array


class NormalizePad(Transform, function=whitening.normalize_pad):
    mean: Sequence[Varying]
    std: Sequence[Varying]
    dtype: DTypeLike = "float32"
    is_hwc: bool = True
