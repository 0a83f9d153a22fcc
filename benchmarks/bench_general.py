"""The general transforms against MindSpore's, on 3 values and on 100,000.

Its `Unique` cannot be called directly.
"""

import numpy as np
from mindspore.dataset import transforms
from op_by_op import over, run_selected
from timing import OURS, compare

from arrayprep import ops

MAKERS = {
    "Concatenate": lambda library: library.Concatenate(0, np.int32([1]), np.int32([2])),
    "Duplicate": lambda library: library.Duplicate(),
    "Fill": lambda library: library.Fill(3),
    "Mask": lambda library: library.Mask(library.Relational.EQ, 2),
    "OneHot": lambda library: library.OneHot(10),
    "PadEnd": lambda library: library.PadEnd([100_010], 0),
    "Slice": lambda library: library.Slice(slice(1, 90_000, 2)),
    "TypeCast": lambda library: library.TypeCast(np.float32),
}


def one_op(name):
    for length, calls in [(3, 200), (100_000, 3)]:
        values = np.random.default_rng(0).integers(0, 10, length, np.int32)
        libraries = {OURS: ops.transforms, "MindSpore": transforms}
        contenders = {who: over([values], MAKERS[name](library), calls) for who, library in libraries.items()}
        target = 5 if (name, length) == ("Mask", 3) else 0.9
        compare(f"{name}, {length:,} values", contenders, items=calls, target=target, rounds=7)


if __name__ == "__main__":
    run_selected({name: lambda name=name: one_op(name) for name in MAKERS})
