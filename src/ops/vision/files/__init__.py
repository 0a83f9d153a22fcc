"""Image files. These utilities are plain functions, as they are in MindSpore."""

from ...._core.enums import ImageReadMode as ImageReadMode
from ...._core.exports import export_imports
from ....functional.vision.files import (
    encode_jpeg as encode_jpeg,
    encode_png as encode_png,
    get_image_num_channels as get_image_num_channels,
    get_image_size as get_image_size,
    read_file as read_file,
    read_image as read_image,
    write_file as write_file,
    write_jpeg as write_jpeg,
    write_png as write_png,
)
from ..converting import ToNumpy as ToNumpy

export_imports(__name__)
