"""`mindspore.dataset.audio.transforms`."""

from ...ops.audio import *
