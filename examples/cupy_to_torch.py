"""Augment on the GPU with CuPy, and hand the batch to torch without a copy.

Without a CUDA GPU, NumPy stands in for CuPy and torch stays on the CPU. The calls are the same.
"""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import torch

from arrayprep import functional as F, ops


def array_library():
    if find_spec("cupy") and torch.cuda.is_available():
        import cupy

        return cupy
    print("No CuPy or no CUDA GPU here, so NumPy stands in.")
    return np


def main():
    xp = array_library()
    augment = ops.Compose([ops.RandomResizedCrop(224), ops.RandomHorizontalFlip(), ops.ToTensor()], seed=0)
    # Decoding needs the host. The photos go up as bytes, each at its own size.
    paths = sorted(Path(__file__).with_name("photos").glob("*/*.jpg"))
    photos = [xp.asarray(F.decode(path.read_bytes())) for path in paths]

    batch = augment.batch(photos)  # On CuPy this is one launch, and the host does not wait for it.
    inputs = torch.from_dlpack(batch)  # The same memory. torch's stream waits for CuPy's.

    features = torch.nn.Conv2d(3, 8, 7, stride=4).to(inputs.device)(inputs)
    print(f"{xp.__name__} {batch.shape} -> torch on {inputs.device} -> {tuple(features.shape)}")


if __name__ == "__main__":
    main()
