"""`mindspore.dataset.text.utils`. The enums and functions that it holds are exported beside the ops."""

from ...ops.text import *
