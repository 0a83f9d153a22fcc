"""`mindspore.dataset.vision.utils`. The enums and functions that it holds are exported beside the ops."""

from ...ops.vision import *
