"""The import paths of `mindspore.dataset`: `import arrayprep.compat as ds`."""

from ..dataset import BatchInfo, DatasetError, Shuffle, zip
from . import audio, config, dtype, text, transforms, vision
from ._datasets import (
    CocoDataset,
    Dataset,
    GeneratorDataset,
    ImageFolderDataset,
    NumpySlicesDataset,
    TextFileDataset,
)
from ._samplers import (
    DistributedSampler,
    RandomSampler,
    SequentialSampler,
    SubsetRandomSampler,
    SubsetSampler,
)

__all__ = [
    "BatchInfo",
    "CocoDataset",
    "Dataset",
    "DatasetError",
    "DistributedSampler",
    "GeneratorDataset",
    "ImageFolderDataset",
    "NumpySlicesDataset",
    "RandomSampler",
    "SequentialSampler",
    "Shuffle",
    "SubsetRandomSampler",
    "SubsetSampler",
    "TextFileDataset",
    "audio",
    "config",
    "dtype",
    "text",
    "transforms",
    "vision",
    "zip",
]
