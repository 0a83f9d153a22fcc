"""Image files. These utilities are plain functions, as they are in MindSpore."""

from ...._core.enums import ImageReadMode
from ....functional.vision.files import (
    encode_jpeg,
    encode_png,
    get_image_num_channels,
    get_image_size,
    read_file,
    read_image,
    write_file,
    write_jpeg,
    write_png,
)
from ..converting import ToNumpy

__all__ = [
    "ImageReadMode",
    "ToNumpy",
    "encode_jpeg",
    "encode_png",
    "get_image_num_channels",
    "get_image_size",
    "read_file",
    "read_image",
    "write_file",
    "write_jpeg",
    "write_png",
]
