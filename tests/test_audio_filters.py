"""Recursive filters and delay lines, against SciPy and against their equations run sample by sample."""

import numpy as np
import pytest
from harness.backends import NUMPY, PORTABLE
from harness.sounds import noise
from scipy import signal

from arrayprep import DensityFunction, FadeShape, functional as F, ops

SECOND = noise(48000)
on_the_host = pytest.mark.parametrize("host", [NUMPY, PORTABLE], ids=lambda host: host.name)


def test_low_cut_offs_stay_accurate_in_float32(backend):
    b, a = signal.butter(2, 20, fs=48000)
    [got] = backend.call(ops.LowpassBiquad(48000, 20, 0.5**0.5), SECOND)
    want = signal.lfilter(b, a, SECOND)
    assert got.dtype == np.float32
    assert np.abs(got - want).max() < 1e-5 * np.abs(want).max()


def test_a_sixth_order_high_pass_stays_accurate_in_float32(backend):
    b, a = signal.butter(6, 100, "highpass", fs=48000)
    [got] = backend.call(ops.LFilter(a, b), SECOND)
    # Rounding these coefficients to float64 already moves the result by some 1e-5.
    np.testing.assert_allclose(got, signal.lfilter(b, a, SECOND), atol=2e-4)


@on_the_host
@pytest.mark.parametrize(
    ("b", "a"),
    [
        signal.ellip(8, 1, 60, 0.3),
        (signal.firwin(101, 0.2), np.eye(101)[0]),
        ([1, 0, 0], [1, -2 * np.cos(0.3), 1]),
        ([1, 0], [1, -1.005]),
        ([0, 0], [1, 0.5]),
    ],
    ids=["elliptic", "long", "oscillator", "unstable", "mute"],
)
@pytest.mark.parametrize("length", [1, 64, 65, 1000])
def test_any_filter_matches_scipy(host, b, a, length):
    x = SECOND[:length].astype(float)
    np.testing.assert_allclose(host.call(ops.LFilter(a, b, False), x)[0], signal.lfilter(b, a, x), atol=1e-9)


def test_a_filter_comes_to_rest_in_silence():
    click = np.eye(1, 100000)[0]
    assert not F.lowpass_biquad(click, 16000, 1000)[-1000:].any()


@on_the_host
def test_a_filter_passes_nan_on(host):
    assert np.isnan(host.call(ops.LowpassBiquad(16000, 1000), np.float32([0, np.nan, 0]))[0][1:]).all()


@on_the_host
def test_the_longest_echo_of_the_phaser(host):
    x, y = SECOND[:3000].astype(float) / 20, np.zeros(3000)
    for n in range(3000):
        delay = 6 - int(3 + 2 * np.cos(2 * np.pi * n / 500) + 0.5)
        y[n] = x[n] + 0.99 * (y[n - delay] if n >= delay else 0)
    np.testing.assert_allclose(host.call(ops.Phaser(1000, 1, 1, 5, 0.99, 2), x)[0], y, atol=1e-12)


@on_the_host
def test_a_flanger_with_no_sweep_is_a_comb_filter(host):
    x = SECOND[None, :3000].astype(float)
    wet = signal.lfilter([0, 0, 0, 1], [1, 0, 0, 0, 0.95], x)
    [got] = host.call(ops.Flanger(1000, delay=3, depth=0, regen=-95, width=100), x)
    np.testing.assert_allclose(got, (x + 0.05 * wet) / 2, atol=1e-12)


def test_the_limiter_treats_both_signs_alike():
    np.testing.assert_allclose(F.dc_shift([0.0, 0.9], 0.3, 0.05), [0.3, 0.75])
    np.testing.assert_allclose(F.dc_shift([0.0, -0.9], -0.3, 0.05), [-0.3, -0.75])


def test_a_logarithmic_fade_does_not_overshoot():
    gains = F.fade(np.ones(11), 11, 0, FadeShape.LOGARITHMIC)
    np.testing.assert_allclose(gains[[0, 4, 9, 10]], [0, 1 + np.log10(0.5), 1, 1], atol=1e-12)


@pytest.mark.parametrize(
    ("density", "variance"),
    [
        (DensityFunction.TPDF, 1 / 4),
        (DensityFunction.RPDF, 0.3 * 0.7),
        (DensityFunction.GPDF, 1 / 4 + 1 / 12),
    ],
)
def test_dither_keeps_a_level_between_two_steps(density, variance):
    x = np.full((2, 20001), 0.3 / 32768, np.float32)
    [steps] = (y * 32768 for y in NUMPY.call(ops.Dither(density), x, key=0))
    assert np.array_equal(steps, PORTABLE.call(ops.Dither(density), x, key=0)[0] * 32768)
    assert np.array_equal(steps, steps.round())
    assert (steps.mean(), steps.var()) == pytest.approx((0.3, variance), abs=0.01)
    assert abs(np.corrcoef(steps)[0, 1]) < 0.03


def test_noise_shaping_moves_the_error_to_high_frequencies():
    shaped = F.dither(SECOND, noise_shaping=True, key=0)
    _, power = signal.welch(shaped - SECOND)
    assert power[:16].mean() < power[-16:].mean() / 30
    assert not (shaped * 32768 % 1).any()


def test_what_a_seed_gives_is_pinned():
    assert (F.dither(np.zeros(12), key=7) * 32768).tolist() == [0, 0, 1, 0, 0, 0, 0, 0, 0, -1, 0, 0]
    masked = F.time_masking(np.ones((3, 1, 8)), True, 5, key=7)
    assert [np.flatnonzero(row == 0).tolist() for row in masked] == [[0, 1, 2, 3], [], [2, 3, 4]]
    np.testing.assert_allclose(
        F.griffin_lim(np.ones((3, 3)), 4, 1, key=7), [-1.0, -0.3166, 0.4651, -1.3668], atol=1e-4
    )
