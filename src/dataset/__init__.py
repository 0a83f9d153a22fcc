"""Pipeline mode: a source of rows, lazy steps over it, and a pool of threads that runs them.

>>> _ = [Path("photos", name).mkdir(parents=True) for name in ("cat", "dog")]
>>> _ = [Path("photos", name, "1.ppm").write_bytes(b"P5 8 6 255 " + bytes(48)) for name in ("cat", "dog")]
>>> steps = [ops.Decode(), ops.RandomResizedCrop(4), ops.ToTensor()]
>>> for images, labels in ap.dataset.ImageFolderDataset("photos", shuffle=False).map(steps, "image").batch(2):
...     print(images.shape, labels)
(2, 3, 4, 4) [0 1]
"""

from . import ray
from .base import Dataset, zip_datasets as zip
from .batching import BatchInfo
from .coco import CocoDataset
from .generator import GeneratorDataset
from .image_folder import ImageFolderDataset
from .in_memory import NumpySlicesDataset
from .rows import DatasetError
from .text_file import Shuffle, TextFileDataset

__all__ = [
    "BatchInfo",
    "CocoDataset",
    "Dataset",
    "DatasetError",
    "GeneratorDataset",
    "ImageFolderDataset",
    "NumpySlicesDataset",
    "Shuffle",
    "TextFileDataset",
    "ray",
    "zip",
]
