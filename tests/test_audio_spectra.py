"""Spectral features: long clips, round trips, banks, gradients and memory."""

import tracemalloc

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from harness.backends import NUMPY, PORTABLE
from harness.sounds import PAIRS, STEREO, noise, voice
from scipy import fft, signal

from arrayprep import BorderType, MelType, NormMode, NormType, WindowType, functional as F, ops

VOICE = voice(40000, 16000) + noise(40000) / 100
NUMBERS = PAIRS.view(np.complex64)[..., 0]


def distance(got, want):
    return np.linalg.norm(got - want) / np.linalg.norm(want)


@pytest.mark.parametrize("shape", [(40000,), (100, 400)], ids=["many blocks", "many rows in a block"])
def test_mel_spectrogram_is_a_bank_over_scipys_transform(shape):
    x = VOICE.reshape(shape)
    _, _, spectra = signal.stft(x, nperseg=400, noverlap=240, boundary="even", padded=False)
    want = F.melscale_fbanks(201, 0, 8000, 80, 16000).T @ np.abs(200 * spectra) ** 2
    got = F.mel_spectrogram(x, hop_length=160, n_mels=80)
    assert got.flags.c_contiguous
    np.testing.assert_allclose(got, want, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("mode", BorderType)
@pytest.mark.parametrize("length", [1, 2, 5])
def test_a_short_clip_is_padded_as_by_numpy(mode, length):
    x = VOICE[:length]
    want = F.spectrogram(np.pad(x, 16, mode.value), 32, center=False)
    np.testing.assert_array_equal(F.spectrogram(x, 32, pad_mode=mode), want)


@pytest.mark.parametrize("host", [NUMPY, PORTABLE], ids=lambda host: host.name)
@pytest.mark.parametrize(
    "options",
    [
        {"hop_length": 80},
        {"n_fft": 101, "win_length": 77, "hop_length": 30, "pad": 9, "normalized": True},
        {"n_fft": 64, "onesided": False, "center": False, "window": WindowType.HAMMING},
    ],
)
def test_the_inverse_restores_a_long_clip(host, options):
    chain = ops.Compose([ops.Spectrogram(power=0, **options), ops.InverseSpectrogram(len(VOICE), **options)])
    np.testing.assert_allclose(host.call(chain, VOICE)[0], VOICE, atol=2e-6)


def test_a_two_sided_spectrogram_is_the_full_transform():
    pairs = F.spectrogram(VOICE[:15], 15, power=0, center=False, onesided=False)
    want = fft.fft(VOICE[:15] * signal.get_window("hann", 15))
    np.testing.assert_allclose(pairs[:, 0] @ [1, 1j], want, atol=1e-6)


@pytest.mark.parametrize(
    "op", [ops.Magphase(), ops.InverseSpectrogram(n_fft=16), ops.TimeStretch(4, 9, 1.3)], ids=repr
)
def test_a_complex_dtype_means_the_same_as_pairs(op):
    for from_pairs, from_numbers in zip(NUMPY.call(op, PAIRS), NUMPY.call(op, NUMBERS), strict=True):
        assert np.iscomplexobj(from_numbers) == isinstance(op, ops.TimeStretch)
        np.testing.assert_array_equal(from_pairs.ravel(), from_numbers.ravel().view(np.float32))


def test_griffin_lim_comes_nearer_with_more_rounds():
    wanted = F.spectrogram(VOICE[:20000], hop_length=100)
    few, many = (
        distance(F.spectrogram(F.griffin_lim(wanted, n_iter=n, hop_length=100, key=0), 400, 400, 100), wanted)
        for n in (1, 32)
    )
    assert many < min(few / 2, 0.2)


@pytest.mark.parametrize("length", [10, 199, 200, 500])
def test_griffin_lim_gives_any_length(length):
    assert F.griffin_lim(np.ones((201, 2)), n_iter=1, length=length, key=0).shape == (length,)


@pytest.mark.parametrize("norm", NormType)
def test_inverse_mel_scale_meets_quiet_bands_as_well_as_loud_ones(norm):
    bands = F.mel_spectrogram(VOICE, n_mels=80, norm=norm)
    bins = F.inverse_mel_scale(bands, 201, 80, norm=norm)
    assert bins.min() >= 0
    assert np.quantile(np.abs(F.mel_scale(bins, 80, norm=norm) / bands - 1), 0.99) < 0.02


@pytest.mark.parametrize("max_iter", [3, 20, 1000])
def test_inverse_mel_scale_solves_each_frame_as_if_it_were_alone(max_iter):
    bands, op = (
        F.mel_spectrogram(VOICE, hop_length=130, n_mels=40),
        ops.InverseMelScale(201, 40, max_iter=max_iter),
    )
    np.testing.assert_allclose(op(bands), op(bands.T[..., None])[..., 0].T, rtol=1e-5)


def test_inverse_mel_scale_gives_up_on_bands_that_no_bins_make():
    impossible = np.abs(noise(80, 30))
    np.testing.assert_array_equal(
        F.inverse_mel_scale(impossible, 201, 80), F.inverse_mel_scale(impossible, 201, 80, max_iter=500)
    )


def test_the_banks_have_their_defining_properties():
    peaks = F.melscale_fbanks(8001, 0, 8000, 3, 16000).argmax(axis=0)
    np.testing.assert_allclose(peaks, 700 * ((1 + 8000 / 700) ** (np.arange(1, 4) / 4) - 1), atol=1)
    areas = F.melscale_fbanks(8001, 0, 8000, 10, 16000, NormType.SLANEY, MelType.SLANEY).sum(axis=0)
    np.testing.assert_allclose(areas, 1, atol=1e-4)
    np.testing.assert_allclose(F.linear_fbanks(9, 0, 4000, 3, 8000).sum(axis=1)[2:-2], 1)
    for norm, name in [(NormMode.NONE, None), (NormMode.ORTHO, "ortho")]:
        np.testing.assert_allclose(F.create_dct(5, 8, norm), fft.dct(np.eye(8), norm=name)[:, :5], atol=1e-6)


def test_a_bank_is_the_callers_to_change():
    F.create_dct(2, 2)[:] = 0
    assert F.create_dct(2, 2).all()


def test_empty_filters_give_one_warning_and_finite_logs():
    with pytest.warns(UserWarning, match="4 of the 128 filters are empty.*Lower n_mels") as caught:
        op = ops.Compose([ops.MelSpectrogram(16000, 400, n_mels=128), ops.AmplitudeToDB()])
    assert len(caught) == 1
    assert np.isfinite(op(VOICE)).all()
    assert np.isfinite(op(0 * VOICE)).all()


def test_a_quiet_sample_keeps_its_level_beside_a_loud_one(backend):
    [levels] = backend.call(ops.AmplitudeToDB().batch, np.float32([[[1e-9]], [[1e3]]]))
    np.testing.assert_allclose(levels.ravel(), [-90, 30], atol=1e-4)


def test_mfcc_has_a_floor_for_each_sample_of_a_batch():
    op, clips = ops.MFCC(melkwargs={"n_mels": 40}), np.stack([VOICE[:999], VOICE[:999] * 1e-5])
    np.testing.assert_allclose(op.batch(clips)[1], op(clips[1]), atol=1e-3)


def test_normalising_a_feature_that_stops_varying_gives_zero():
    features = np.concatenate([noise(50, 2), np.full((50, 2), 7.3, np.float32)])
    assert not F.sliding_window_cmn(features, 10, 5, norm_vars=True)[61:].any()


def test_normalising_a_quiet_passage_late_in_a_long_clip(backend):
    features = np.concatenate([20 * noise(20000, 1) - 40, noise(300, 1) / 10 - 80])
    [got] = backend.call(ops.SlidingWindowCmn(99, norm_vars=True), features)
    windows = np.lib.stride_tricks.sliding_window_view(features[:, 0].astype(float), 100)
    want = (windows[:, -1] - windows.mean(axis=1)) / windows.std(axis=1)
    np.testing.assert_allclose(got[99:, 0], want, atol=1e-4)


@pytest.mark.parametrize("spoilt", [20, 22, 23])
def test_normalising_keeps_a_nan_to_the_windows_that_hold_it(spoilt):
    features = noise(50, 1).copy()
    features[spoilt] = np.nan
    result = F.sliding_window_cmn(features, 10, 5, norm_vars=True)
    assert np.flatnonzero(np.isnan(result)).tolist() == list(range(spoilt, spoilt + 11))


def test_normalising_drops_the_axis_of_a_lone_frame_only():
    op = ops.SlidingWindowCmn(norm_vars=True)
    assert op([[1.0, 2.0]]).tolist() == [0, 0]
    assert op.batch(np.ones((3, 1, 2))).shape == (3, 2)
    assert op(np.ones((1, 1, 2))).shape == (1, 1, 2)


@pytest.mark.parametrize(
    "op",
    [
        ops.Compose([ops.MelSpectrogram(n_fft=16, n_mels=3, power=1.0), ops.AmplitudeToDB()]),
        ops.MFCC(n_mfcc=2, melkwargs={"n_fft": 16, "n_mels": 3, "power": 0.5}),
        ops.SpectralCentroid(100, 16, silent_value=0),
        ops.Compose([ops.Resample(3, 2), ops.LowpassBiquad(100, 10), ops.Spectrogram(16)]),
    ],
    ids=["log-mel", "mfcc", "centroid", "filtered"],
)
def test_gradients_match_finite_differences_and_are_finite_in_silence(op):
    x, heading = STEREO[0, :40].astype(float), STEREO[1, :40].astype(float)
    gradient = jax.jit(jax.grad(lambda x: op(x).sum()))
    slope = (op(x + 1e-6 * heading).sum() - op(x - 1e-6 * heading).sum()) / 2e-6
    assert float(gradient(jnp.asarray(x, jnp.float32)) @ heading) == pytest.approx(slope, rel=2e-3)
    assert np.isfinite(gradient(jnp.zeros(40))).all()


@pytest.mark.parametrize(
    "op",
    [
        ops.MelSpectrogram(hop_length=160, n_mels=80),
        ops.Resample(44100, 16000),
        ops.Resample(44101, 16000),
        ops.HighpassBiquad(16000, 80),
        ops.Filtfilt([1, -0.5], [1, 1]),
    ],
    ids=repr,
)
def test_extra_memory_is_less_than_twice_input_and_output(op):
    x = np.tile(VOICE, 25)
    result = op(x)
    tracemalloc.start()
    op(x)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak - result.nbytes < 2 * (x.nbytes + result.nbytes)
