"""Change an array's dtype."""

from .._core.dtypes import DTypeLike
from ..functional import casting
from ..functional.stages import Stage
from .base import Transform


class TypeCast(Transform, function=casting.type_cast):
    data_type: DTypeLike

    def _prepare(self) -> Stage:
        return casting.prepare_type_cast(self.data_type)


class ToType(Transform, function=casting.to_type):
    data_type: DTypeLike

    def _prepare(self) -> Stage:
        return casting.prepare_type_cast(self.data_type)


class ConvertImageDtype(Transform, function=casting.convert_image_dtype):
    dtype: DTypeLike = "float32"

    def _prepare(self) -> Stage:
        return casting.prepare_convert_image_dtype(self.dtype)
