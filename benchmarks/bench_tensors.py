"""The ImageNet chain on CPU tensors, beside the same on NumPy arrays and beside torchvision."""

import chain
import numpy as np
import torch
from timing import OURS, compare

from arrayprep import functional as F, ops

IMAGES = 32


def main():
    torch.set_num_threads(1)
    photos = [F.resize(F.decode(path.read_bytes()), (375, 500)) for path in chain.PHOTOS]
    arrays = np.stack([photos[i % len(photos)] for i in range(IMAGES)])
    last, first = torch.from_numpy(arrays), torch.from_numpy(arrays).permute(0, 3, 1, 2).contiguous()
    plain, planar = (ops.Compose(chain.ours(), channels_first=flag) for flag in (False, True))
    theirs, singles = chain.torchvision(), {"first": list(first), "last": list(last), "arrays": list(arrays)}

    def each(op, images):
        return lambda: [op(image, key=i).shape for i, image in enumerate(images)]

    on_numpy = {"the same on NumPy": lambda: plain.batch(arrays, key=0)}
    for title, contenders, target in [
        ("a batch, channels last", {OURS: lambda: plain.batch(last, key=0), **on_numpy}, 0.83),
        ("a batch, channels first", {OURS: lambda: planar.batch(first, key=0), **on_numpy}, 0.83),
        (
            "one by one, channels last",
            {OURS: each(plain, singles["last"]), "the same on NumPy": each(plain, singles["arrays"])},
            0.83,
        ),
        (
            "one by one, channels first",
            {OURS: each(planar, singles["first"]), "the same on NumPy": each(plain, singles["arrays"])},
            0.83,
        ),
        (
            "one by one, beside torchvision",
            {OURS: each(planar, singles["first"]), "torchvision": lambda: [theirs(x).shape for x in first]},
            None,
        ),
    ]:
        compare(f"ImageNet chain on CPU tensors: {title}", contenders, items=IMAGES, target=target)


if __name__ == "__main__":
    main()
