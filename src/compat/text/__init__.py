"""`mindspore.dataset.text`."""

from ...ops import text as _ops
from ...ops.text import *
from . import transforms, utils

__all__ = ["transforms", "utils"]
__all__ += vars(_ops)["__all__"]
