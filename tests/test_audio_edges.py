"""Silent, empty, short and oddly stored input, and the errors of the audio ops."""

import pickle

import jax
import numpy as np
import pytest
from cases import audio, speech
from harness.backends import NUMPY, PORTABLE
from harness.case import assert_close
from harness.sounds import PAIRS, POWERS, STEREO

from arrayprep import functional as F, ops

each_case = pytest.mark.parametrize("case", [*audio.CASES, *speech.ON_ARRAYS], ids=lambda case: case.id)


@each_case
def test_silence_gives_finite_values(case):
    undefined = isinstance(case.op, ops.SpectralCentroid) and case.op.silent_value is None
    for host in (NUMPY, PORTABLE):
        for result in host.call(case.op, 0 * case.inputs[0], key=0):
            assert (np.isnan(result) if undefined else np.isfinite(result)).all()


@each_case
@pytest.mark.parametrize("length", [0, 1, 2])
def test_a_very_short_input_gives_a_result_or_a_clear_error(case, length):
    [x] = case.inputs
    short = x[..., :length, :] if x is PAIRS else x[..., :length]
    try:
        results = NUMPY.call(case.op, short, key=0)
    except ValueError as error:
        results = str(error)
    if isinstance(results, str):
        assert any(cause in results for cause in ["empty", "frames", "n_fft", "_len", "does not fit"])
    else:
        for fast, slow in zip(results, PORTABLE.call(case.op, short, key=0), strict=True):
            assert np.isfinite(fast).all()
            assert_close(fast, slow, max(case.atol, 1e-4))


@each_case
def test_an_empty_batch_keeps_the_other_axes(case):
    [x] = case.inputs
    for none in NUMPY.call(case.op.batch, x[None][:0], key=0):
        assert none.shape[0] == 0


@each_case
def test_the_layout_in_memory_does_not_matter(case):
    [x] = case.inputs
    odd = np.flip(np.asfortranarray(np.flip(x)).astype(x.dtype.newbyteorder()))
    for got, want in zip(NUMPY.call(case.op, odd, key=0), NUMPY.call(case.op, x, key=0), strict=True):
        assert_close(got, want, case.atol)


@pytest.mark.parametrize(
    ("op", "given", "gives"),
    [
        (ops.Gain(), "int16", "float32"),
        (ops.Spectrogram(16), "float16", "float32"),
        (ops.MFCC(n_mfcc=2, melkwargs={"n_fft": 16, "n_mels": 3}), "float64", "float64"),
        (ops.LowpassBiquad(8000, 100), "float16", "float16"),
        (ops.Flanger(1000), "float16", "float16"),
        (ops.DetectPitchFrequency(4000, win_length=1), "float64", "float32"),
    ],
)
def test_dtypes(op, given, gives):
    assert op(STEREO.astype(given)).dtype == gives


def test_each_channel_has_a_mask_of_its_own_and_inputs_share_them():
    first, second = ops.FrequencyMasking(True, 4)(np.ones((200, 6, 1)), np.ones((200, 6, 1)))
    np.testing.assert_array_equal(first, second)
    bands = {tuple(np.flatnonzero(channel == 0)) for channel in first}
    assert bands == {tuple(range(start, start + width)) for width in range(5) for start in range(7 - width)}


@pytest.mark.parametrize(
    "op",
    [
        ops.HighpassBiquad(16000, 80),
        ops.Phaser(16000),
        ops.Flanger(16000, regen=90),
        ops.Resample(44100, 16000),
    ],
    ids=repr,
)
def test_the_traced_program_hardly_grows_with_the_clip(op):
    short, long = (str(jax.make_jaxpr(op)(jax.ShapeDtypeStruct((1, n), "float32"))) for n in (16000, 1600000))
    assert long.count("\n") < 1.5 * short.count("\n")


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: ops.LowpassBiquad(16000, 9000), "cutoff_freq must be from 0 to half of sample_rate, 8000"),
        (lambda: ops.BassBiquad(16000, 6, Q=0), "Q must be above 0 and at most 1"),
        (lambda: ops.RiaaBiquad(16000), "sample_rate must be one of 44100, 48000"),
        (lambda: ops.LFilter([1, 0.5], [1]), "equally long, got 2 and 1"),
        (lambda: ops.LFilter([0, 1], [1, 1]), r"a_coeffs\[0\] must not be 0"),
        (lambda: ops.Spectrogram(64, 65), "win_length must be at most n_fft, 64"),
        (lambda: ops.Spectrogram(2**31 - 1), "max_table_bytes"),
        (lambda: ops.InverseSpectrogram(hop_length=400), "windows to overlap"),
        (lambda: ops.GriffinLim(momentum=1), "momentum must be at least 0 and below 1"),
        (lambda: ops.MelScale(f_min=8000), "f_min must be below f_max, 8000"),
        (lambda: ops.MFCC(melkwargs={"nfft": 512}), "melkwargs may hold n_fft, .* got 'nfft'"),
        (lambda: ops.MFCC(melkwargs={"n_mels": 20}), "n_mfcc must be at most the number of filters, 20"),
        (lambda: ops.LFCC(dct_type=3), "dct_type must be 2"),
        (lambda: ops.InverseMelScale(201, 40, sgdargs={"sgd_momentum": 1}), "sgd_momentum must be below 1"),
        (lambda: ops.PitchShift(16000, 1000), "n_steps must be from -120 to 120"),
        (lambda: ops.DetectPitchFrequency(16000, freq_low=4000), "freq_high must be above freq_low"),
        (lambda: ops.Vad(16000, hp_lifter_freq=3000), "from hp_lifter_freq up to lp_lifter_freq"),
        (lambda: ops.MuLawEncoding(1), "quantization_channels must be from 2"),
    ],
)
def test_bad_arguments(build, message):
    with pytest.raises(ValueError, match=message):
        build()


@pytest.mark.parametrize(
    ("op", "x", "error", "message"),
    [
        (ops.LowpassBiquad(8000, 100), np.int16([1]), TypeError, "float dtype, got int16.*divide by 32768"),
        (ops.Gain(), ["a"], TypeError, "real numbers, got dtype str"),
        (ops.AmplitudeToDB(), POWERS * 1j, TypeError, "real numbers, got dtype complex64"),
        (ops.Spectrogram(), 1.0, ValueError, r"shape \(\.\.\., time\)"),
        (ops.AmplitudeToDB().batch, STEREO, ValueError, r"\(\.\.\., freq, time\).* got shape \(150,\)"),
        (ops.InverseSpectrogram(), POWERS, ValueError, "expected complex numbers"),
        (ops.InverseSpectrogram(), PAIRS, ValueError, "n_fft=400 .* 201 frequencies, got 9"),
        (ops.MelScale(40), POWERS, ValueError, "n_stft is 201, but the input has 9"),
        (ops.TimeStretch(), PAIRS, ValueError, "n_freq is for 201 frequencies"),
        (ops.Flanger(8000), STEREO.T, ValueError, "1 to 4 channels, got 150"),
        (ops.DetectPitchFrequency(16000), STEREO, ValueError, "needs more than 2400 samples, got 150"),
        (ops.Resample(1, 2**30), STEREO, ValueError, "max_output_bytes"),
        (ops.Resample(2**31 - 1, 2**31 - 2), STEREO, ValueError, "max_table_bytes"),
        (ops.Spectrogram(pad=2**30), STEREO, ValueError, "max_output_bytes"),
        (ops.TimeStretch(n_freq=9, fixed_rate=1e-300), PAIRS, ValueError, "max_output_bytes"),
        (ops.InverseSpectrogram(2**31 - 1, 16), PAIRS, ValueError, "max_output_bytes"),
        (lambda x: F.time_masking(x, True, 3), POWERS, TypeError, "needs a key"),
    ],
)
def test_bad_inputs(op, x, error, message):
    with pytest.raises(error, match=message):
        op(x)


def test_a_later_change_to_the_callers_options_does_not_reach_a_pickle():
    options = {"n_mels": 40}
    op = ops.MFCC(melkwargs=options)
    options["n_mels"] = 50
    assert pickle.loads(pickle.dumps(op)).melkwargs == {"n_mels": 40}
