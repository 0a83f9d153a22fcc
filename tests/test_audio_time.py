"""Resampling, stretching, pitch and the start of speech."""

import tracemalloc

import jax
import numpy as np
import pytest
from harness.backends import BACKENDS, NUMPY, PORTABLE
from harness.sounds import PAIRS, noise, utterance, voice

from arrayprep import ResampleMethod, functional as F, ops

UTTERANCE = utterance()
STRICT = {"noise_reduction_amount": 1.8}


def tone(frequency, rate, length):
    return np.sin(2 * np.pi * frequency / rate * np.arange(length))


@pytest.mark.parametrize("host", [NUMPY, PORTABLE], ids=lambda host: host.name)
@pytest.mark.parametrize(
    ("old", "new"), [(44100, 16000), (16000, 44100), (48000, 1000), (8000, 16000), (44101, 16000), (100, 99)]
)
def test_a_tone_keeps_its_place_at_any_rate(host, old, new):
    frequency = min(old, new) / 20
    op = ops.Resample(old, new, ResampleMethod.KAISER_WINDOW, 16)
    [got] = host.call(op, np.stack([tone(frequency, old, 70001)] * 2))
    assert got.shape == (2, -(-70001 * new // old))
    np.testing.assert_allclose(got[1, 50:-50], tone(frequency, new, got.shape[1])[50:-50], atol=1e-6)


def test_many_short_rows_resample_as_each_alone():
    rows, op = noise(60, 1000), ops.Resample(44100, 16000)
    np.testing.assert_allclose(op(rows), [op(row) for row in rows], atol=1e-6)


def test_nearly_coprime_rates_need_a_few_megabytes():
    x = noise(4410)
    F.resample(x, 3, 2)
    tracemalloc.start()
    result = F.resample(x, 44101, 16001)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert result.shape == (1601,)
    assert peak < 6e6


def test_stretching_at_rate_one_and_shifting_by_nothing_change_nothing():
    np.testing.assert_array_equal(F.time_stretch(PAIRS, n_freq=9, fixed_rate=1), PAIRS)
    np.testing.assert_array_equal(F.pitch_shift(UTTERANCE, 8000, 0), UTTERANCE)


def test_phases_do_not_drift_in_a_long_clip():
    spinning = np.exp(2.5j * np.arange(50001))[None]
    stretched = F.phase_vocoder(spinning.astype(np.complex64), 2, [[160 * np.pi]])
    np.testing.assert_allclose(stretched[:, :-1], spinning[:, :25000], atol=1e-3)


@pytest.mark.parametrize("steps", [-7, 0.5, 4])
def test_a_shifted_voice_has_the_pitch_it_should(steps):
    shifted = F.pitch_shift(voice(16000, 16000, 200), 16000, steps)
    pitch = F.detect_pitch_frequency(shifted, 16000, 0.03, 9, 120, 300)
    assert np.median(pitch) == pytest.approx(200 * 2 ** (steps / 12), rel=0.015)


# The lengths are those that torchaudio 2.11 gives.
@pytest.mark.parametrize(
    ("options", "length"),
    [
        ({}, 9200),
        ({"trigger_level": 3}, 12400),
        ({"trigger_time": 1}, 0),
        ({"search_time": 0.1}, 3200),
        ({"pre_trigger_time": 0.1}, 10000),
        ({"boot_time": 2.5}, 4000),
        ({"noise_up_time": 1}, 5600),
        ({"noise_reduction_amount": 0.8}, 4400),
        ({"measure_freq": 33}, 3686),
        ({"measure_duration": 0.25}, 7200),
        ({"measure_smooth_time": 0.05}, 20400),
        ({"hp_filter_freq": 1500}, 8800),
        ({"lp_filter_freq": 500}, 13200),
        ({"measure_smooth_time": 0.1}, 11600),
        ({"measure_smooth_time": 0.1, "noise_down_time": 0.1}, 8400),
        ({**STRICT, "measure_smooth_time": 0.2}, 5200),
        ({**STRICT, "measure_smooth_time": 0.2, "hp_lifter_freq": 900}, 9200),
        ({**STRICT, "measure_smooth_time": 0.1}, 7600),
        ({**STRICT, "measure_smooth_time": 0.1, "lp_lifter_freq": 200}, 8000),
        ({**STRICT, "measure_smooth_time": 0.02}, 16800),
        ({**STRICT, "measure_smooth_time": 0.02, "allowed_gap": 2}, 19200),
    ],
    ids=str,
)
def test_vad_cuts_where_torchaudio_does(options, length):
    np.testing.assert_array_equal(F.vad(UTTERANCE, 8000, **options), UTTERANCE[len(UTTERANCE) - length :])


@pytest.mark.parametrize(
    "backend", [b for b in BACKENDS if b.name != "jit"], ids=lambda b: b.name, indirect=True
)
def test_vad_cuts_all_channels_at_one_place(backend):
    channels = np.stack([UTTERANCE, np.roll(UTTERANCE, -3000)])
    np.testing.assert_array_equal(backend.call(ops.Vad(8000), channels)[0], channels[:, -6800:])


def test_vad_cuts_each_sample_of_a_batch_by_itself():
    assert [len(x) for x in ops.Vad(8000).batch(np.stack([UTTERANCE, 0 * UTTERANCE]))] == [9200, 0]


def test_vad_does_not_take_a_spoilt_clip_for_silence():
    spoilt = UTTERANCE.copy()
    spoilt[100] = np.nan
    with pytest.raises(ValueError, match="holds NaN"):
        F.vad(spoilt, 8000)


def test_vad_says_that_it_cannot_be_traced():
    with pytest.raises(TypeError, match="Vad cannot be traced"):
        jax.jit(ops.Vad(8000))(UTTERANCE)
