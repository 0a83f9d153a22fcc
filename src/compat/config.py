"""The seed of `mindspore.dataset.config`."""

from .._core.streams import given_seed as get_seed, set_seed

__all__ = ["get_seed", "set_seed"]
