"""The import paths of `mindspore.dataset`: `import arrayprep.compat as ds`."""

from .. import dataset as _dataset
from ..dataset import *
from . import audio, config, dtype, text, transforms, vision

__all__ = ["audio", "config", "dtype", "text", "transforms", "vision"]
__all__ += _dataset.__all__
