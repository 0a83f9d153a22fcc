"""Image files."""

from ..converting import to_numpy
from .measuring import get_image_num_channels, get_image_size
from .reading import read_file, read_image
from .writing import encode_jpeg, encode_png, write_file, write_jpeg, write_png

__all__ = [
    "encode_jpeg",
    "encode_png",
    "get_image_num_channels",
    "get_image_size",
    "read_file",
    "read_image",
    "to_numpy",
    "write_file",
    "write_jpeg",
    "write_png",
]
