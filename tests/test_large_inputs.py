"""Sums stay right, and working memory stays near the result's, far beyond the usual sizes."""

import tracemalloc
from contextlib import nullcontext

import numpy as np
import pytest
from harness.backends import BACKENDS

import arrayprep as ap
from arrayprep import Inter, WindowType, ops
from arrayprep._core import blocks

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


@pytest.fixture
def in_blocks(monkeypatch):
    """Runs a call as if its input were long."""

    def run(call):
        with monkeypatch.context() as patch:
            patch.setattr(blocks, "_VALUES_IN_A_BLOCK", 1)
            return call()

    return run


@pytest.mark.parametrize(
    "backend", [b for b in BACKENDS if b.name in ("portable", "strict")], ids=lambda b: b.name
)
@pytest.mark.parametrize(
    ("op", "shape"),
    [
        (ops.PitchShift(100, 3, n_fft=16), (2, 300)),
        (ops.PitchShift(100, -30, n_fft=16, hop_length=7), (300,)),
        (ops.PitchShift(100, 25, n_fft=16, window=WindowType.HAMMING, hop_length=16), (40,)),
        (ops.TimeStretch(n_freq=3, fixed_rate=0.7), (2, 3, 50, 2)),
        (ops.TimeStretch(n_freq=3, fixed_rate=3.1), (3, 50, 2)),
        (ops.Equalize(), (2, 21, 9, 3)),
        (ops.Rotate(20, Inter.BICUBIC), (2, 21, 9, 3)),
        (ops.Rotate(20), (21, 9)),
    ],
    ids=repr,
)
def test_blocks_leave_no_seams(in_blocks, backend, op, shape):
    x = np.random.default_rng(0).normal(size=shape).astype(np.float32)
    [result] = in_blocks(lambda: backend.call(op, x))
    np.testing.assert_allclose(result, op(x), atol=1e-4)


def test_a_pitch_shift_of_ten_minutes():
    tone = np.sin(np.arange(600 * 16000) * (2 * np.pi * 400 / 16000)).astype(np.float32)
    shift, results = ops.PitchShift(16000, 12), []
    shift(tone[:16000])
    assert peak_of(lambda: results.append(shift(tone))) < 12 * tone.nbytes
    for start in 16000, 598 * 16000:
        assert abs(np.fft.rfft(results[0][start : start + 16000])).argmax() == 800
