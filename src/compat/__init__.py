"""The import paths of `mindspore.dataset`: `import arrayprep.compat as ds`."""

from ..dataset import BatchInfo, DatasetError, Shuffle, zip
from . import audio, config, dtype, text, transforms, vision
from ._datasets import (
    CocoDataset,
    Dataset,
    DatasetCache,
    GeneratorDataset,
    ImageFolderDataset,
    NumpySlicesDataset,
    TextFileDataset,
)
from ._samplers import (
    DistributedSampler,
    RandomSampler,
    Sampler,
    SequentialSampler,
    SubsetRandomSampler,
    SubsetSampler,
)

__all__ = [
    "BatchInfo",
    "CocoDataset",
    "Dataset",
    "DatasetCache",
    "DatasetError",
    "DistributedSampler",
    "GeneratorDataset",
    "ImageFolderDataset",
    "NumpySlicesDataset",
    "RandomSampler",
    "Sampler",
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
