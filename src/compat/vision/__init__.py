"""`mindspore.dataset.vision`."""

from ...ops import vision as _ops
from ...ops.vision import *
from . import c_transforms, py_transforms, transforms, utils

__all__ = ["c_transforms", "py_transforms", "transforms", "utils"]
__all__ += vars(_ops)["__all__"]
