"""`mindspore.dataset.audio`."""

from ...ops import audio as _ops
from ...ops.audio import *
from . import transforms, utils

__all__ = ["transforms", "utils"]
__all__ += vars(_ops)["__all__"]
