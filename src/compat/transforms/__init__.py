"""`mindspore.dataset.transforms`."""

from ...ops import transforms as _ops
from ...ops.transforms import *
from . import c_transforms, py_transforms, transforms

__all__ = ["c_transforms", "py_transforms", "transforms"]
__all__ += _ops.__all__
