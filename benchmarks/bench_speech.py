"""The ops of speech recipes, and a whole recipe, against torchaudio and audiomentations.

Arguments select the rows whose titles start with them. Single ops get a clip of 10 s.
"""

import sys
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import audiomentations as am
import numpy as np
import soundfile
import torch
from bench_audio import RATE, WAVE, clip, on_torch, seconds_for
from timing import OURS, compare
from torchaudio import functional as taf, transforms as tat
from torchaudio.compliance import kaldi

from arrayprep import functional as F, ops, set_limits
from arrayprep.random import Integers, OneOf, Uniform

SECONDS_FOR_A_ROW = 0.7
FACTORS = [0.9, 1.0, 1.1]
RNG = np.random.default_rng(0)
NOISE = RNG.normal(0, 0.1, 30 * RATE).astype(np.float32)
ROOM = (RNG.normal(size=RATE // 2) * np.exp(-np.arange(RATE // 2) / 1200) / 30).astype(np.float32)
FEATURES = F.kaldi_fbank(WAVE, RATE, num_mel_bins=80, time_last=True)
SLOWER, ANY_SPEED = tat.Speed(RATE, 0.9), tat.SpeedPerturbation(RATE, FACTORS)
SPEC_AUGMENT = tat.SpecAugment(2, 100, 2, 27, p=0.2, zero_masking=True)

RECIPE = ops.Compose(
    [
        ops.Speed(OneOf(FACTORS)),
        ops.AddNoise(Uniform(10, 40)),
        ops.KaldiFbank(RATE, num_mel_bins=80, time_last=True),
        ops.Standardize(axis=-1),
        ops.SpecAugment(),
    ]
)


def white_noise(x, snr_db):
    return taf.add_noise(x, torch.randn_like(x), torch.tensor(snr_db))


def single_ops(folder):
    """(our op, its input, torchaudio's or None, audiomentations' or None)."""
    for name, sound in {"noise": NOISE, "room": ROOM}.items():
        F.write_audio(folder / f"{name}.wav", sound, RATE, subtype="FLOAT")
    noise, room, stereo = (
        torch.from_numpy(NOISE[: len(WAVE)]),
        torch.from_numpy(ROOM),
        np.stack([WAVE, -WAVE / 2]),
    )
    return [
        (ops.KaldiFbank(num_mel_bins=80), WAVE[None], partial(kaldi.fbank, num_mel_bins=80), None),
        (ops.KaldiFbank(), WAVE[None], kaldi.fbank, None),
        (ops.KaldiMfcc(), WAVE[None], kaldi.mfcc, None),
        (ops.SpecAugment(), FEATURES, SPEC_AUGMENT, None),
        (ops.AddNoise(10), WAVE, partial(white_noise, snr_db=10.0), am.AddGaussianSNR(p=1)),
        (ops.AddNoise(color=Uniform(0, 2)), WAVE, None, am.AddColorNoise(p=1)),
        (
            ops.AddNoise(10, NOISE),
            WAVE,
            lambda x: taf.add_noise(x, noise, torch.tensor(10.0)),
            am.AddBackgroundNoise(folder / "noise.wav", p=1),
        ),
        (
            ops.Convolve(ROOM),
            WAVE,
            lambda x: taf.fftconvolve(x, room),
            am.ApplyImpulseResponse(folder / "room.wav", p=1),
        ),
        (ops.Speed(0.9), WAVE, lambda x: SLOWER(x)[0], None),
        (ops.Speed(Uniform(0.9, 1.1)), WAVE, None, am.Resample(14400, 17600, p=1)),
        (ops.Tempo(1.1), WAVE, torch_tempo, am.TimeStretch(1.1, 1.1, leave_length_unchanged=False, p=1)),
        (ops.TimeShift(Integers(-8000, 8000), True), WAVE, None, am.Shift(fade_duration=0, p=1)),
        (
            ops.FitLength(15 * RATE, pad="repeat"),
            WAVE,
            None,
            am.AdjustDuration(15 * RATE, padding_mode="wrap", p=1),
        ),
        (ops.RandomPolarity(1.0), WAVE, None, am.PolarityInversion(p=1)),
        (ops.PeakNormalize(), WAVE, None, am.Normalize(p=1)),
        (ops.RmsNormalize(), WAVE, lambda x: x * (0.1 / x.square().mean().sqrt()), None),
        (ops.Preemphasis(), WAVE, taf.preemphasis, None),
        (ops.ToMono(), stereo, lambda x: x.mean(0), None),
    ]


def torch_tempo(x):
    window, advance = torch.hann_window(512), torch.linspace(0, np.pi * 128, 257)[:, None]
    spectra = torch.stft(x, 512, window=window, return_complex=True)
    return torch.istft(taf.phase_vocoder(spectra, 1.1, advance), 512, window=window)


def torch_recipe(clips):
    """A clip at a time, as its Kaldi features demand, so that it does no work on padding."""
    results = []
    for x in clips:
        x = white_noise(ANY_SPEED(torch.from_numpy(x))[0], RNG.uniform(10, 40))
        features = kaldi.fbank(x[None], num_mel_bins=80)
        features = (features - features.mean(0)) / features.std(0)
        results.append(SPEC_AUGMENT(features.T).T)
    return torch.nn.utils.rnn.pad_sequence(results, batch_first=True), [len(x) for x in results]


def our_recipe(clips):
    audio = np.zeros((len(clips), max(map(len, clips))), np.float32)
    for row, x in zip(audio, clips, strict=True):
        row[: len(x)] = x
    return RECIPE.batch(audio=audio, lengths=[len(x) for x in clips])


def rows(folder):
    """(title, contenders, target)."""
    for op, x, of_torchaudio, of_audiomentations in single_ops(folder):
        contenders = {OURS: partial(op, x)}
        if of_torchaudio:
            contenders["torchaudio"] = on_torch(of_torchaudio, x)
        if of_audiomentations:
            contenders["audiomentations"] = partial(of_audiomentations, x, RATE)
        yield repr(op).splitlines()[0][:60], contenders, 3 if isinstance(op, ops.KaldiFbank) else 1

    # As in LibriSpeech's training sets, most clips last from 11 to 16 s, and a few are short.
    seconds = [*np.linspace(11, 16, 13), 2.5, 5, 8]
    clips = [clip(RATE, 16)[: int(n * RATE)] for n in seconds]
    contenders = {OURS: partial(our_recipe, clips), "torchaudio": partial(torch_recipe, clips)}
    yield "Recipe on 16 decoded clips", contenders, 3
    paths = [folder / f"{i}.flac" for i in range(len(clips))]
    for path, x in zip(paths, clips, strict=True):
        F.write_audio(path, x, RATE)
    decode = ops.DecodeAudio(RATE)
    contenders = {
        OURS: lambda: our_recipe([decode(path) for path in paths]),
        "torchaudio, reading with soundfile": lambda: torch_recipe(
            [soundfile.read(path, dtype="float32")[0] for path in paths]
        ),
    }
    yield "Recipe from 16 FLAC files", contenders, 3


def one_hour():
    print("\nOne hour: peak memory, the result included, against input + output (target: under 2)")
    hour = np.tile(WAVE, 360)
    for op in [
        ops.KaldiFbank(num_mel_bins=80, dither=1e-5, snip_edges=False, use_energy=True, subtract_mean=True),
        ops.KaldiFbank(num_mel_bins=80),
        ops.KaldiMfcc(),
        ops.AddNoise(),
        ops.AddNoise(color=1.0),
        ops.AddNoise(10, NOISE),
        ops.Convolve(ROOM, keep_level=True),
        ops.Speed(0.9),
        ops.Tempo(0.9),
        ops.TimeShift(100),
        ops.RmsNormalize(),
        ops.Preemphasis(),
        ops.SpecAugment(time_warp=80),
        RECIPE,
    ]:
        x = np.tile(FEATURES, 360) if isinstance(op, ops.SpecAugment) else hour
        x[..., -999:] = 0
        op(x[..., :RATE])
        before = set_limits(max_spare_bytes=0)  # Memory that is reused would not be counted.
        tracemalloc.start()
        size = op(audio=x, lengths=x.shape[-1] - 999)["audio"].nbytes
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        set_limits(**before)
        print(f"  {repr(op).splitlines()[0][:60]:<62}{peak / (x.nbytes + size):.2f}x")


def main():
    torch.set_num_threads(1)
    chosen = tuple(sys.argv[1:]) or ("",)
    with tempfile.TemporaryDirectory() as folder:
        for title, contenders, target in rows(Path(folder)):
            if title.startswith(chosen):
                a_round = min(sum(map(seconds_for, contenders.values())) for _ in range(2))
                rounds = min(max(round(SECONDS_FOR_A_ROW / a_round), 7), 101)
                compare(title, contenders, items=1, target=target, rounds=rounds)
    if "hour".startswith(chosen):
        one_hour()


if __name__ == "__main__":
    main()
