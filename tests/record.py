"""Record MindSpore's results for the cases that ask for them. See recorded/README.md."""

import dataclasses
from enum import Enum

import mindspore
import numpy as np
from cases import CASES
from harness.case import RECORDED, RECORDED_FILE
from mindspore.dataset import transforms, vision
from PIL import Image

from arrayprep import Inter, ops


def counterpart(value):
    """MindSpore's form of one of our ops or arguments."""
    if isinstance(value, list):
        return [counterpart(item) for item in value]
    if not isinstance(value, Enum | ops.Transform):
        return value
    name = type(value).__name__
    kind = getattr(transforms, name, None) or getattr(vision, name)
    if isinstance(value, Enum):
        return kind[value.name]
    if name == "Slice":
        return kind(*value.slices)
    given = [(f, getattr(value, f.name)) for f in dataclasses.fields(value)]
    return kind(**{f.name: counterpart(argument) for f, argument in given if argument is not f.default})


def main():
    arrays = {}
    for case in CASES:
        if case.gives is RECORDED:
            inputs = [np.frombuffer(x, np.uint8) if isinstance(x, bytes) else x for x in case.inputs]
            if getattr(case.op, "interpolation", None) is Inter.ANTIALIAS:
                inputs = map(Image.fromarray, inputs)
            result = counterpart(case.op)(*inputs)
            for i, output in enumerate(result if isinstance(result, tuple) else [result]):
                arrays[f"{case.id}.{i}"] = np.asarray(output)
    np.savez_compressed(RECORDED_FILE, **arrays)
    print(f"Recorded {len(arrays)} arrays from MindSpore {mindspore.__version__}")


if __name__ == "__main__":
    main()
