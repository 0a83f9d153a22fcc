"""`mindspore.dataset.text.transforms`."""

from ...ops.text import *
