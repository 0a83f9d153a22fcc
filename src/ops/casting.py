"""Change an array's dtype."""

from .._core.dtypes import DTypeLike
from ..functional import casting
from .base import Transform

__all__ = ["ConvertImageDtype", "ToType", "TypeCast"]


class TypeCast(Transform, function=casting.type_cast):
    data_type: DTypeLike


class ToType(Transform, function=casting.to_type):
    data_type: DTypeLike


class ConvertImageDtype(Transform, function=casting.convert_image_dtype):
    dtype: DTypeLike = "float32"
