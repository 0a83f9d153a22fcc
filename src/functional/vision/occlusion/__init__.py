"""Hide parts of an image, or mix the images of a batch."""

from .erasing import cut_out, erase, random_erasing
from .mixing import cut_mix_batch, mix_up, mix_up_batch

__all__ = ["cut_mix_batch", "cut_out", "erase", "mix_up", "mix_up_batch", "random_erasing"]
