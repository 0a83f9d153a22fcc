"""How long the host takes to queue one batch for a GPU. It needs none: launches go to a stub.

The arrays are those of the tests' stand-in for CuPy, so the times leave out CuPy's and the driver's own.
"""

import statistics
import sys
from importlib import import_module
from pathlib import Path

import chain
import numpy as np
from timing import take_turns

from arrayprep import ops
from arrayprep.functional.stages import choice

sys.path.append(str(Path(__file__).parents[1] / "tests"))
cupy = import_module("harness.cuda_on_host")
IMAGES, ROUNDS = 256, 300


def main():
    launches, gathers, select = [], [], choice._select
    cupy.only_last_blocks = 1  # New arrays are then left unwritten.
    cupy.RawKernel.__call__ = lambda *arguments: launches.append(1)
    choice._select = lambda *arguments: gathers.append(1) or select(*arguments)

    def blank(*shape):
        return cupy.empty(shape, np.uint8)

    stack, sizes = blank(IMAGES, 320, 320, 3), [(300 + i, 500 - i // 2) for i in range(IMAGES)]
    photos, imagenet = [blank(*size, 3) for size in sizes], ops.Compose(chain.ours(), seed=0)
    targets = {
        "image": photos,
        "mask": [blank(*size) for size in sizes],
        "boxes": [np.tile(np.float32([9, 9, 99, 99]), (1 + i % 9, 1)) for i in range(IMAGES)],
    }
    contrastive, policy = ops.Compose(chain.contrastive(), seed=0), ops.RandAugment(seed=0)
    tiny = blank(IMAGES, 4, 4, 3)  # The stand-in computes the policy's tables, and that counts as time.
    rows = {
        "ImageNet chain, a stack": (lambda: imagenet.batch(stack), "120 us"),
        "ImageNet chain, a list of sizes": (lambda: imagenet.batch(photos), "800 us"),
        "The same, with masks and boxes": (lambda: imagenet.batch(**targets), ""),
        "Crop, flip, jitter, grey, blur, normalise": (lambda: contrastive.batch(stack), "no gathers"),
        "RandAugment": (lambda: policy.batch(tiny), "10 launches, no gathers"),
    }
    print(f"\nThe host's share of one call of batch on {IMAGES} images")
    for title, (run, target) in rows.items():
        [seconds] = take_turns({title: run}, ROUNDS).values()
        launches.clear(), gathers.clear()
        run()
        counts = f"{len(launches):4} launches{len(gathers):4} gathers"
        goal = target and f"  (target: {target})"
        print(f"  {title:<44}{statistics.median(seconds) * 1e6:7.0f} us{counts}{goal}")


if __name__ == "__main__":
    main()
