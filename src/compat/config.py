"""The seed of `mindspore.dataset.config`."""

import random

import numpy as np

from .._core import checks, streams
from .._core.streams import given_seed as get_seed

__all__ = ["get_seed", "set_seed"]


def set_seed(seed: int) -> None:
    """`arrayprep.set_seed`. Like MindSpore's, it also seeds `random` and `numpy.random`."""
    number = checks.integer("seed", seed, 0, 2**32 - 1)
    streams.set_seed(number)
    random.seed(number)
    np.random.seed(number)
