"""`mindspore.dataset.vision.transforms`."""

from ...ops.vision import *
