"""The loops that use vector instructions agree with the portable code, and read nothing outside an image."""

import ctypes
import mmap
import os
import subprocess
import sys

import numpy as np
import pytest

import arrayprep as ap
from arrayprep import Inter, ops

FILTERS = Inter.BILINEAR, Inter.BILINEAR, Inter.BICUBIC, Inter.AREA, Inter.ANTIALIAS, Inter.NEAREST
ROOM = 64 * mmap.PAGESIZE


@pytest.mark.skipif(sys.platform != "linux", reason="it needs mprotect")
@pytest.mark.parametrize("processor", [{}, {"NUMBA_CPU_NAME": "generic"}], ids=["this", "generic"])
def test_on_a_processor(processor):
    """In a process of its own, since a stray read ends it."""
    pytest.importorskip("numba")
    command, environment = [sys.executable, __file__], os.environ | processor
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


def between_forbidden_pages():
    memory = np.frombuffer(mmap.mmap(-1, ROOM + 2 * mmap.PAGESIZE), np.uint8)
    for offset in (0, ROOM + mmap.PAGESIZE):
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + offset), mmap.PAGESIZE, 0) == 0
    return memory[mmap.PAGESIZE : -mmap.PAGESIZE]


def main():
    rng, memory = np.random.default_rng(0), between_forbidden_pages()
    memory[:] = rng.integers(0, 256, ROOM)
    flips = [ops.RandomHorizontalFlip(), ops.RandomVerticalFlip()]
    finishes = [[], [ops.Rescale(1, 0)], [ops.Rescale(1, 0), ops.HWC2CHW()]]
    for case in range(300):
        height, width, *size = rng.integers(1, rng.choice([4, 40, 250], 4)).tolist()
        count = height * width * 3
        image = (memory[:count] if rng.integers(2) else memory[-count:]).reshape(height, width, 3)
        resize = ops.RandomResizedCrop(size, (0.8, 2), (0.01, 100), FILTERS[case % len(FILTERS)])
        chain = ops.Compose([*flips, *([resize] if case % 7 else []), *flips, *finishes[rng.integers(3)]])
        with ap.backends.portable():
            expected = chain(image, key=case)
        np.testing.assert_allclose(chain(image, key=case), expected.astype(int), atol=2, err_msg=repr(chain))
        check_warp(image, rng, case)
        if case % 3 == 0:  # Its filter is NEAREST, which takes pixels of any size.
            channels = rng.choice([1, 2, 4, 5, 8, 12])
            check_warp(memory[-min(height, 80) * width * channels :].reshape(-1, width, channels), rng, case)


def check_warp(image, rng, case):
    """Some of these perspectives put a horizon across the image."""
    interpolation = (Inter.NEAREST, Inter.BILINEAR, Inter.BICUBIC)[case % 3]
    corners = [[0, 0], [40, 0], [40, 40], [0, 40]]
    moved = (corners + rng.uniform(-9, 9, (4, 2))).tolist()
    affine = ops.RandomAffine(
        rng.choice([0, 180]).item(),
        (-0.2, 0.2),
        (0.5, 2),
        None,
        interpolation,
        (9, 99, 199) if image.shape[2] == 3 else 9,
    )
    op = affine if case % 2 else ops.Perspective(corners, moved, interpolation)
    with ap.backends.portable():
        expected = op(image, key=case).astype(int)
    # Near a horizon, or half-way between two pixels, the last bit of a position decides.
    assert (abs(op(image, key=case) - expected) > 1).mean() < 0.01, (op, image.shape)


if __name__ == "__main__":
    main()
