"""Pipeline mode: a source of rows, lazy steps over it, and a pool of threads that runs them.

>>> _ = [Path("photos", name).mkdir(parents=True) for name in ("cat", "dog")]
>>> _ = [Path("photos", name, "1.ppm").write_bytes(b"P5 8 6 255 " + bytes(48)) for name in ("cat", "dog")]
>>> steps = [ops.Decode(), ops.RandomResizedCrop(4), ops.ToTensor()]
>>> for images, labels in ap.dataset.ImageFolderDataset("photos", shuffle=False).map(steps, "image").batch(2):
...     print(images.shape, labels)
(2, 3, 4, 4) [0 1]
"""

import sys

from . import ray
from .base import Dataset, mix, zip_datasets as zip
from .batching import BatchInfo
from .rows import DatasetError
from .samplers import BalancedSampler, RepeatedSampler, WeightedSampler
from .sources.coco import CocoDataset
from .sources.generator import GeneratorDataset
from .sources.image_folder import ImageFolderDataset
from .sources.in_memory import NumpySlicesDataset
from .sources.segmentation import SegmentationDataset
from .sources.small_images import Cifar10Dataset, Cifar100Dataset, MnistDataset
from .sources.table import TableDataset
from .sources.tar import TarDataset
from .sources.text_file import Shuffle, TextFileDataset
from .sources.yolo import YoloDataset

__all__ = [
    "BalancedSampler",
    "BatchInfo",
    "Cifar10Dataset",
    "Cifar100Dataset",
    "CocoDataset",
    "Dataset",
    "DatasetError",
    "GeneratorDataset",
    "ImageFolderDataset",
    "MnistDataset",
    "NumpySlicesDataset",
    "RepeatedSampler",
    "SegmentationDataset",
    "Shuffle",
    "TableDataset",
    "TarDataset",
    "TextFileDataset",
    "WeightedSampler",
    "YoloDataset",
    "mix",
    "ray",
    "zip",
]

# The released sources are still found in the files that their classes named.
sys.modules.update(
    (f"{__name__}.{name}", sys.modules[f"{__name__}.sources.{name}"])
    for name in ("coco", "generator", "image_folder", "in_memory", "text_file")
)
