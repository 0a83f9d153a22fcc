"""`mindspore.dataset.transforms.transforms`."""

from ...ops.transforms import *
