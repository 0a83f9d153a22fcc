"""What the tables cannot show of the speech ops: their draws, long clips, files, and the example."""

import runpy
import sys
from pathlib import Path

import jax
import numpy as np
import pytest
from harness.backends import JIT, NUMPY, PORTABLE
from harness.case import assert_close
from harness.sounds import STEREO, noise, voice
from scipy import signal

import arrayprep as ap
from arrayprep import functional as F, ops
from arrayprep.random import OneOf, Uniform

LONG = noise(2, 70_000)


def drawn(op, x, count=300):
    return [op.draws(x, key=key)[0].values for key in range(count)]


@pytest.mark.parametrize(
    "op",
    [
        ops.KaldiFbank(num_mel_bins=40, snip_edges=False, use_energy=True, dither=0.01),
        ops.KaldiMfcc(11025, round_to_power_of_two=False),  # An odd transform.
        ops.AddNoise(color=1.0),
        ops.Convolve([noise(30) / 3, noise(300) / 9]),
        ops.Speed(0.913),
        ops.Tempo(0.77, 64),
    ],
    ids=lambda op: type(op).__name__,
)
def test_kernels_join_their_blocks(op):
    def run(key):
        return op.batch(audio=LONG, lengths=[70_000, 41_234], key=key)["audio"]

    assert_close(*NUMPY.call(run, key=0), *PORTABLE.call(run, key=0), 2e-3)


@pytest.mark.parametrize(
    "options", [{}, {"color": 2.0}, {"clips": [noise(40), noise(999)]}], ids=["white", "brown", "clips"]
)
def test_noise_has_the_drawn_ratio_within_each_length(options):
    op, lengths = ops.AddNoise(Uniform(0, 30), **options), [150, 20]
    clean = np.stack([STEREO, STEREO / 50]).astype(float)
    noisy = op.batch(audio=clean, lengths=lengths, key=1)["audio"]
    for i, n in enumerate(lengths):
        ratio = (clean[i, :, :n] ** 2).sum() / ((noisy - clean)[i, :, :n] ** 2).sum()
        [draw] = op.draws(clean[i, :, :n], key=ap.random.fold_in(1, i))
        assert 10 * np.log10(ratio) == pytest.approx(draw.values["snr_db"], abs=1e-4)


@pytest.mark.parametrize("color", [-1.0, 0.0, 1.0, 2.0])
def test_noise_is_gaussian_and_has_its_colour(color):
    added = F.add_noise(np.ones((2, 100_000)), 0, color=color, key=0) - 1
    hertz, power = signal.welch(added[0], nperseg=1024)
    assert np.polyfit(np.log(hertz[8:-8]), np.log(power[8:-8]), 1)[0] == pytest.approx(-color, abs=0.03)
    steps = np.diff(added)
    assert (steps**4).mean() / (steps**2).mean() ** 2 == pytest.approx(3, abs=0.1)
    assert abs(np.corrcoef(steps)[0, 1]) < 0.02


def test_a_long_noise_is_cut_and_a_short_one_repeats():
    clips = [np.arange(1.0, 4), np.arange(1.0, 9)]
    op, seen = ops.AddNoise(0, clips), set()
    for key, draw in enumerate(drawn(op, np.ones(6), 60)):
        want = np.resize(np.roll(clips[draw["clip"]], -draw["offset"]), 6)
        assert_close(op(np.ones(6), key=key) - 1, want / np.sqrt((want**2).mean()), 1e-6)
        seen.add((draw["clip"], draw["offset"]))
    assert seen == {(clip, offset) for clip in (0, 1) for offset in (0, 1, 2)}


def test_the_drawn_response_is_aligned_and_keeps_the_level():
    rooms = [np.array([0, 0, 0.1, -1, 0.5]), np.array([2, 1.0])]
    op = ops.Convolve(rooms, align=True, keep_level=True)
    draws = drawn(op, STEREO, 8)
    for key, draw in enumerate(draws):
        room = rooms[draw["response"]]
        want = signal.convolve(STEREO, room[None])[:, abs(room).argmax() :][:, :150]
        assert_close(
            op(STEREO, key=key), np.float32(want * np.sqrt((STEREO**2).sum() / (want**2).sum())), 1e-5
        )
    assert {draw["response"] for draw in draws} == {0, 1}


@pytest.mark.parametrize("kind", [ops.Speed, ops.Tempo])
def test_a_drawn_pace_has_its_own_length_or_under_jit_the_longest(kind):
    op, clips = kind(OneOf([0.8, 1.0, 1.25])), noise(6, 400)
    [eager], [traced] = NUMPY.call(op.batch, clips, key=2), JIT.call(op.batch, clips, key=2)
    assert {len(clip) for clip in eager} == {500, 400, 320}
    assert_close(traced, np.stack([np.pad(clip, (0, 500 - len(clip))) for clip in eager]), 2e-4)
    with pytest.raises(TypeError, match="factor cannot be traced"):
        jax.jit(lambda factor: kind(factor)(clips))(1.1)


def test_every_crop_is_as_likely():
    starts = ops.FitLength(3, Uniform(0, 1)).batch(np.tile(np.arange(6.0), (4000, 1)), key=0)[:, 0]
    assert np.bincount(starts.astype(int)) / 4000 == pytest.approx([0.25] * 4, abs=0.025)


def test_half_the_signs_change():
    assert ops.RandomPolarity().batch(np.ones((2000, 1)), key=0).mean() == pytest.approx(0, abs=0.07)


def test_spec_augment_masks_what_it_draws_within_its_caps():
    op, x = ops.SpecAugment(time_masks=3, fill="mean"), noise(2, 20, 50)
    draws = drawn(op, x)
    for axis, size, widest in [("freq", 20, 10), ("time", 50, 10)]:
        starts, widths = (
            np.array([draw[f"{axis}_{part}"] for draw in draws]) for part in ("starts", "widths")
        )
        assert set(widths.ravel()) == set(range(widest + 1))
        assert (starts.min(), (starts + widths).max()) == (0, size)
    for key, draw in enumerate(draws[:5]):
        want = x.copy()
        for axis, view in {"freq": want.mT, "time": want}.items():
            for start, width in zip(draw[f"{axis}_starts"], draw[f"{axis}_widths"], strict=True):
                view[..., start : start + width] = x.mean()
        assert_close(op(x, key=key), want, 1e-6)


def test_a_time_mask_falls_on_the_clip_and_not_on_its_padding():
    for op in ops.TimeMasking(True, 100), ops.SpecAugment(freq_masks=0):
        out = op.batch(audio=np.ones((500, 1, 1000)), lengths=[100] * 500, key=0)["audio"]
        assert (out[..., :100] == 0).any(axis=-1).mean() > 0.97


def test_the_time_warp_is_linear_on_each_side():
    op, x = ops.SpecAugment(freq_masks=0, time_masks=0, time_warp=4), noise(1, 30).astype(float)
    draws = drawn(op, x, 100)
    for key, draw in enumerate(draws):
        sources = np.interp(np.arange(30), [0, draw["warp_to"], 29], [0, draw["warp_from"], 29])
        assert_close(op(x, key=key)[0], np.interp(sources, np.arange(30), x[0]), 1e-9)
    assert {draw["warp_to"] - draw["warp_from"] for draw in draws} == set(range(-4, 5))


def test_kaldi_dither_has_its_deviation():
    energies = F.kaldi_mfcc(np.zeros(16000), dither=3.0, use_energy=True, key=0)[:, 0]
    assert np.exp(energies).mean() == pytest.approx(399 * 3.0**2, rel=0.03)
    assert F.kaldi_mfcc(np.zeros(16000), min_duration=1.01).shape == (0, 13)


def test_kaldi_features_say_where_their_time_is():
    with pytest.raises(ValueError, match=r"SpecAugment.*time_last=True"):
        ops.Compose([ops.KaldiFbank(), ops.SpecAugment()]).batch(audio=LONG, lengths=[900, 800])


def test_gradients_are_finite_in_silence_and_padding():
    steps = [ops.AddNoise(), ops.Convolve(noise(5), keep_level=True), ops.RmsNormalize(), ops.PeakNormalize()]
    op = ops.Compose([*steps, ops.KaldiFbank(2000, num_mel_bins=4, time_last=True), ops.Standardize(-1)])

    def loss(audio):
        return (op.batch(audio=audio, lengths=[150, 90, 0, 150], key=0)["audio"] ** 3).sum()

    gradient = np.asarray(jax.jit(jax.grad(loss))(np.concatenate([STEREO, 0 * STEREO])))
    assert np.isfinite(gradient).all()
    assert gradient[1, :50].all()
    assert not gradient[1, 90:].any()


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
def test_a_span_is_that_part_of_the_whole(suffix, tmp_path):
    F.write_audio(path := tmp_path / f"sound.{suffix}", np.stack([voice(16000, 8000), noise(16000)]), 8000)
    whole, _ = F.read_audio(path)
    for source in (path, path.read_bytes()):
        for offset, duration, part in [
            (0.7, 0.25, np.s_[5600:7600]),
            (1.5, 9, np.s_[12000:]),
            (1, None, np.s_[8000:]),
            (1, 0, np.s_[:0]),
        ]:
            assert_close(F.read_audio(source, offset=offset, duration=duration)[0], whole[:, part])
    samples, rate = F.read_audio(path, duration=1, sample_rate=12000)
    assert rate == 12000
    assert_close(samples, F.resample(whole[:, :8000], 8000, 12000))
    with pytest.raises(ValueError, match=r"offset is 3 s, past the end of .*sound"):
        F.read_audio(path, offset=3, duration=1)


@pytest.mark.parametrize("suffix", ["wav", "flac"])
def test_a_span_in_the_lost_part_of_a_file_is_an_error(suffix, tmp_path):
    F.write_audio(path := tmp_path / f"sound.{suffix}", noise(80000), 8000)
    with pytest.raises(ap.DecodeError):
        F.read_audio(path.read_bytes()[:80000], offset=4, duration=4)


def test_files_of_any_kind_decode_alike(tmp_path):
    def tone(rate):
        return np.sin(2 * np.pi * 300 * np.arange(rate // 2) / rate) / 2

    for name, rate, channels in [
        ("a.wav", 8000, [1]),
        ("b.flac", 44100, [1.5, 0.5]),
        ("c.ogg", 22050, [1, 1]),
    ]:
        F.write_audio(tmp_path / name, np.outer(channels, tone(rate)), rate)
    a, b, c = sorted(tmp_path.iterdir())
    clips = ops.DecodeAudio(16000).batch([str(a), b, c.read_bytes(), np.fromfile(b, np.uint8)])
    assert_close(clips[:, 200:-200], np.tile(np.float32(tone(16000)[200:-200]), (4, 1)), 0.03)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ops.AddNoise(0, [STEREO]), ValueError, r"clips\[0\] must be one channel"),
        (lambda: ops.AddNoise(0, ["noise.wav"]), TypeError, "as read_audio gives"),
        (lambda: ops.AddNoise(0, []), ValueError, "must not be empty"),
        (lambda: ops.AddNoise(0, STEREO, color=1), ValueError, "cannot be given with clips"),
        (lambda: ops.AddNoise(0, STEREO.T), ValueError, r"time on its last axis, got shape \(150, 2\)"),
        (lambda: ops.Convolve(STEREO[:1].T), ValueError, "time on its last axis"),
        (lambda: ops.Convolve([np.nan]), ValueError, "NaN"),
        (lambda: ops.SpecAugment(fill="zero"), ValueError, "fill must be one of 'mean'"),
        (lambda: ops.Tempo(1.1, 30), ValueError, "multiple of 4"),
        (lambda: ops.KaldiFbank(8000, high_freq=7600), ValueError, "high_freq"),
        (lambda: ops.KaldiFbank(vtln_warp=1.1, vtln_low=10), ValueError, "vtln_low and vtln_high"),
        (lambda: ops.KaldiMfcc(num_ceps=40), ValueError, "num_ceps must be from 1 to 23"),
        (lambda: F.kaldi_fbank(STEREO, channel=2), ValueError, "has only 2"),
        (lambda: F.to_mono(LONG.T), ValueError, r"\(\.\.\., channel, time\)"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_the_example_gives_each_file_what_it_would_get_alone(tmp_path, monkeypatch, capsys):
    example = runpy.run_path(Path(__file__).parents[1] / "examples" / "speech_features.py")
    example["write_stand_ins"](tmp_path)
    [(audio, lengths)], features = example["clips_in"](tmp_path, 4, 2), example["features"]
    out = jax.device_get(jax.jit(features.batch)(audio=audio, lengths=lengths, key=ap.random.fold_in(0, 0)))
    for i, path in enumerate(sorted(tmp_path.iterdir())):
        want = features(F.decode_audio(path), key=ap.random.fold_in(ap.random.fold_in(0, 0), i))
        assert_close(out["audio"][i, :, : out["lengths"][i]], want, 5e-3)
    monkeypatch.setattr(sys, "argv", ["speech_features.py"])
    example["main"]()
    assert f"(4, 80, 220), of which {out['lengths'].tolist()} frames" in capsys.readouterr().out
