"""Padded clips: within its length each equals the result for that clip alone, and beyond it is zero."""

import dataclasses

import jax
import numpy as np
import pytest
from cases import audio as audio_cases, speech
from harness.backends import BACKENDS, JAX, JIT, NUMPY, PORTABLE
from harness.case import Case, assert_close
from harness.sounds import POWERS, STEREO, noise

import arrayprep as ap
from arrayprep import BorderType, extend, ops
from arrayprep.functional.primitives.audio.padded import scaled_up
from arrayprep.random import OneOf, Uniform

MELS = ops.MelSpectrogram(n_fft=16, n_mels=4, hop_length=5)
OTHERS = [
    Case(ops.Speed(OneOf([0.9, 1.0, 1.1])), STEREO, atol=2e-5),
    Case(ops.Tempo(Uniform(0.7, 1.4), 16), STEREO, atol=2e-4),
    Case(ops.FitLength(170, Uniform(0, 1), "repeat"), STEREO),
    Case(ops.AddNoise(Uniform(0, 9), color=Uniform(0, 2)), STEREO, atol=2e-5),
    Case(
        ops.Compose([ops.KaldiFbank(2000, num_mel_bins=4), ops.SlidingWindowCmn(6, 3), ops.Standardize(0)]),
        STEREO[0],
        atol=1e-3,
    ),
    Case(ops.Standardize(), POWERS, atol=1e-5),
    Case(ops.Standardize(-1), POWERS + 100, atol=1e-4),
    Case(ops.Standardize(-2), POWERS, atol=1e-5),
    Case(ops.Normalize([1, 2], [3, 4], axis=0), STEREO, atol=1e-6),
    Case(ops.TypeCast("float32"), np.int16(1000 * STEREO)),
    Case(ops.LowpassBiquad(8000, Uniform(500, 900)), STEREO, atol=2e-5),
    Case(ops.SlidingWindowCmn(8, center=True, norm_vars=True, time_last=True), POWERS, atol=2e-4),
    Case(ops.SlidingWindowCmn(20, 16, time_last=True), POWERS, atol=1e-5),
    Case(ops.Spectrogram(16, pad_mode=BorderType.CONSTANT), STEREO, atol=2e-5),
    Case(
        ops.Compose([ops.Spectrogram(16, power=0), ops.TimeStretch(8, 9, 0.7), ops.ComplexNorm()]),
        STEREO,
        atol=1e-4,
    ),
    Case(ops.Compose([ops.Spectrogram(16, power=0), ops.InverseSpectrogram(n_fft=16)]), STEREO, atol=2e-5),
    Case(
        ops.Compose(
            [
                ops.RandomApply([ops.DCShift(0.2), ops.Filtfilt([1, -0.5], [1, 0])]),
                ops.RandomOrder([ops.Fade(0, 20), ops.Standardize()]),
                MELS,
                ops.RandomChoice([ops.AmplitudeToDB(), ops.TimeMasking(True, 9, mask_value=1)]),
            ]
        ),
        STEREO[0],
        atol=2e-4,
    ),
]
CASES = [
    case for case in [*audio_cases.CASES, *speech.ON_ARRAYS, *OTHERS] if not isinstance(case.op, ops.Magphase)
]
NOT_UNDER_JIT = (ops.GriffinLim, ops.Vad)
# To spare the compiler: array code that `timed` did not change runs on JAX in test_table.py.
COMPILED = (
    {type(case.op): case for case in [*speech.ON_ARRAYS[::-1], *OTHERS[:2]]}
    | {
        type(case.op): case
        for case in reversed(CASES)
        if isinstance(case.op, (ops.Spectrogram, ops.PitchShift, ops.Dither, ops.Fade, ops.ComputeDeltas))
    }
    | {ops.Compose: OTHERS[-1]}
)


def with_time_last(case):
    x, op = case.inputs[0], case.op
    if isinstance(op, ops.SlidingWindowCmn) and not op.time_last:
        return dataclasses.replace(op, time_last=True), x.mT
    return op, x[..., 0] + 1j * x[..., 1] if x.ndim == 4 else x


def padded(x, lengths):
    """Clips cut from `x` over and over, and a batch of them whose padding is rubbish."""
    clips = [np.take(x, np.arange(i, i + n), -1, mode="wrap") for i, n in enumerate(lengths)]
    batch = np.full(
        (len(clips), *x.shape[:-1], max(lengths) + 3), np.nan if x.dtype.kind in "fc" else 7, x.dtype
    )
    for row, clip in zip(batch, clips, strict=True):
        row[..., : clip.shape[-1]] = clip
    return clips, batch, np.array(lengths)


def as_pair(op):
    def run(audio, lengths, key):
        result = op.batch(audio=audio, lengths=lengths, key=key)
        return result["audio"], result["lengths"]

    return run


def assert_each_is_as_alone(op, clips, audio, lengths, atol=0, backend=NUMPY):
    assert lengths.dtype == np.int32
    for i, clip in enumerate(clips):
        [want] = PORTABLE.call(op, clip, key=ap.random.fold_in(3, i))
        got, first = audio[i], getattr(op, "transforms", [op])[0]
        by_frame = getattr(op, "power", 1) == 0 or getattr(first, "time_last", True) is False
        got, want = (got.mT, want.mT) if by_frame else (got, want)
        assert_close(got[..., : lengths[i]], want, atol, backend.dtype_for(want.dtype))
        assert not got[..., lengths[i] :].any()


def is_due(case, backend):
    if backend in (JAX, JIT):
        return backend is JIT and case in COMPILED.values()
    return case.runs_on(backend) and backend is not PORTABLE


@pytest.mark.parametrize(
    ("case", "backend"),
    [pytest.param(c, b, id=f"{c.id}-{b.name}") for c in CASES for b in BACKENDS if is_due(c, b)],
    indirect=["backend"],
)
def test_each_clip_is_treated_as_it_is_alone(case, backend):
    op, x = with_time_last(case)
    size = x.shape[-1]
    clips, batch, lengths = padded(x, [size + 1, 2 * size + 5, size, size + size // 3])
    results = backend.call(as_pair(op), batch, lengths, key=3)
    assert_each_is_as_alone(op, clips, *results, 2 * case.atol, backend)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_short_and_silent_clips_are_finite_and_lengths_may_be_traced(case):
    op, x = with_time_last(case)
    _, batch, lengths = padded(x, [0, 1, 2, x.shape[-1]])
    if isinstance(op, NOT_UNDER_JIT):
        with pytest.raises(TypeError, match="cannot keep lengths under jit"):
            jax.eval_shape(as_pair(op), batch, lengths, ap.random.key(0))
        return
    batch[-1, ..., : lengths[-1]] = 0
    audio, after = NUMPY.call(as_pair(op), batch, lengths, key=0)
    assert np.isfinite(audio).all() or isinstance(op, ops.SpectralCentroid)
    assert 0 <= after.min() <= after.max() <= max(audio.shape)
    assert jax.eval_shape(as_pair(op), batch, lengths, ap.random.key(0))[0].shape == audio.shape


def test_one_sample_takes_one_length_and_other_names_ride_along():
    out = MELS(audio=STEREO, lengths=60, text="yes")
    assert (out["lengths"], out["text"]) == (13, "yes")
    assert_close(out["audio"][..., :13], MELS(STEREO[:, :60]), 1e-6)
    assert_close(MELS(audio=STEREO)["audio"], MELS(STEREO))


def test_beside_an_image_the_names_ride_along():
    out = ops.Gain(20)(image=np.ones((1, 1)), audio="a.wav", lengths=None)
    assert out == {"image": [[10]], "audio": "a.wav", "lengths": None}


def test_a_plain_function_gets_each_clip_alone():
    op = ops.Compose([lambda x: x[::2] - x.mean()])
    clips, batch, lengths = padded(noise(9), [9, 4])
    assert_each_is_as_alone(op, clips, *as_pair(op)(batch, lengths, 3))
    with pytest.raises(TypeError, match=r"step 0 .* cannot keep lengths under jit"):
        jax.jit(as_pair(op))(batch, lengths, ap.random.key(0))


def test_a_users_op_that_names_lengths_runs_under_jit():
    @extend.transform
    def per_length(waveform):
        return extend.map_audio(lambda x, lengths: 1 + x / (x.shape[-1] if lengths is None else lengths))(
            waveform
        )

    class PerLength(ops.Transform, function=per_length):
        pass

    clips, batch, lengths = padded(noise(9), [9, 4])
    assert_each_is_as_alone(PerLength(), clips, *JIT.call(as_pair(PerLength()), batch, lengths), 1e-6)


def test_an_argument_that_sets_a_shape_may_be_drawn():
    out = ops.Resample(2, OneOf([1, 4])).batch(audio=np.ones((6, 10)), lengths=[6] * 6, key=0)
    assert {(len(clip), n) for clip, n in zip(out["audio"], out["lengths"], strict=True)} == {
        (5, 3),
        (20, 12),
    }


def test_an_empty_batch_keeps_its_axes():
    out = MELS.batch(audio=np.zeros((0, 50), np.float32), lengths=np.zeros(0, int))
    assert (out["audio"].shape, out["lengths"].shape) == ((0, 4, 11), (0,))


@pytest.mark.parametrize(
    ("lengths", "error", "message"),
    [
        ([150, 151], ValueError, "from 0 to 150, the size of the last axis, got 151"),
        ([-1, 5], ValueError, "got -1"),
        ([2**40, 5], ValueError, f"got {2**40}"),
        ([1.0, 0.5], TypeError, "whole numbers"),
        (np.ones((2, 1), int), ValueError, "one number for each clip"),
        ([5], ValueError, "same number of samples"),
    ],
)
def test_bad_lengths_are_refused(lengths, error, message):
    with pytest.raises(error, match=message):
        ops.Gain().batch(audio=STEREO, lengths=lengths)


def test_clips_under_another_name_are_told_theirs():
    with pytest.raises(TypeError, match="needs the target 'audio'"):
        ops.Gain().batch(waveform=STEREO, lengths=[1, 2])
    with pytest.raises(TypeError, match="name every input: audio="):
        ops.Gain().batch(STEREO, lengths=[1, 2])


def test_traced_lengths_are_clipped_to_the_padding():
    audio, lengths = JIT.call(as_pair(ops.Gain(0)), STEREO, np.array([-1, 999]))
    assert lengths.tolist() == [0, 150]
    assert_close(audio, STEREO * np.float32([[0], [1]]))


def test_a_step_with_time_on_another_axis_says_so():
    with pytest.raises(ValueError, match="time on the second last axis"):
        ops.SlidingWindowCmn().batch(audio=POWERS, lengths=[3, 4])


def test_scaled_lengths_are_exact_beyond_int32_products():
    lengths = np.random.default_rng(0).integers(0, 2**29, 1000, np.int32)
    for up, down in [(160, 441), (48001, 44100), (3, 1)]:
        assert scaled_up(lengths, up, down).tolist() == [-(-n * up // down) for n in lengths.tolist()]


def test_padded_batch_supplies_lengths():
    clips = [noise(2, n) for n in (30, 80, 55)]
    data = ap.dataset.GeneratorDataset(lambda: ((clip, 0) for clip in clips), ["audio", "label"])
    [batch] = data.padded_batch(3, lengths="audio").map(MELS.batch, named=True).create_dict_iterator()
    assert_each_is_as_alone(MELS, clips, batch["audio"], batch["lengths"], 1e-5)
    [(audio, _, lengths)] = data.padded_batch(3, pad_info={"audio": ([2, 60], 0)}, lengths="audio")
    assert (audio.shape, lengths.tolist()) == ((3, 2, 60), [30, 60, 55])
    with pytest.raises(Exception, match="column 'label' has no axis"):
        list(data.padded_batch(3, lengths="label"))


def test_lengths_of_features_whose_time_is_not_last_are_refused():
    data = ap.dataset.GeneratorDataset(lambda: (noise(n, 8) for n in (3, 5)), ["audio"])
    for batches in (
        data.padded_batch(2, lengths="audio"),
        data.batch_by_length(99, axis=0, lengths="audio"),
        data.bucket_batch_by_length("audio", [9], [2, 2], pad_to_bucket_boundary=True, lengths="audio"),
    ):
        with pytest.raises(Exception, match=r"only on others, as \(3, 8\) and \(5, 8\) do"):
            list(batches)
