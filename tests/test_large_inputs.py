"""Sums stay right, and working memory stays near the result's, far beyond the usual sizes."""

import tracemalloc
from contextlib import nullcontext

import numpy as np
import pytest

import arrayprep as ap
from arrayprep import Inter, ops

BOTH_WAYS = pytest.mark.parametrize("way", [nullcontext, ap.backends.portable])


def peak_of(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@BOTH_WAYS
@pytest.mark.parametrize(("dtype", "value"), [("uint8", 200), ("uint16", 60001), ("float32", 0.7)])
@pytest.mark.parametrize("size", [(1, 1), (7, 3)])
def test_the_mean_of_a_large_area(way, dtype, value, size):
    with way():
        result = ops.Resize(size, Inter.AREA)(np.full((3000, 4000), value, dtype))
    np.testing.assert_allclose(result, value, rtol=5e-6)


@pytest.mark.parametrize("size", [(2, 3), (1, 60), (80, 1)])
def test_large_areas_are_those_of_the_image(size):
    image = np.random.default_rng(0).integers(0, 2**16, (2000, 1500, 2), np.uint16)
    means = image.reshape(size[0], 2000 // size[0], size[1], -1, 2).mean(axis=(1, 3))
    np.testing.assert_allclose(ops.Resize(size, Inter.AREA)(image), means, atol=0.51)


@BOTH_WAYS
@pytest.mark.parametrize("interpolation", [Inter.ANTIALIAS, Inter.BILINEAR, Inter.AREA])
@pytest.mark.parametrize("size", [(1, 10**7), (10**7, 1)])
def test_the_weights_of_a_thin_result_count_against_the_limit(way, interpolation, size):
    def resize():
        with way(), pytest.raises(ValueError, match=r"weights of this resize.*max_output_bytes"):
            ops.Resize(size, interpolation)(np.zeros((24, 20, 3), np.uint8))

    before = ap.set_limits(max_output_bytes=2**25)
    try:
        assert peak_of(resize) < 2**26
    finally:
        ap.set_limits(**before)
