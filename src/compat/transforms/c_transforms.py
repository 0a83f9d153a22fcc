"""The general ops under their path in MindSpore 1.x."""

from ...ops.transforms import *
