"""Every audio op on a 10 s clip, against torchaudio; three also against librosa, SciPy and soxr.

Arguments select the rows whose titles start with them. Every contender gives a contiguous result.
"""

import sys
import time
import tracemalloc
from functools import partial

import librosa
import numpy as np
import soxr
import torch
from scipy import signal
from timing import OURS, compare
from torchaudio import functional as taf, transforms as tat

from arrayprep import DensityFunction, ops

RATE = 16000
FRAMES = {"n_fft": 400, "hop_length": 160}
MELS = {**FRAMES, "n_mels": 80}
SECONDS_FOR_A_ROW = 0.5


def clip(rate, seconds=10):
    """Two seconds of faint noise, then a buzz with vibrato over it."""
    time = np.arange(rate * seconds) / rate
    buzz = (140 * (time + np.sin(19 * time) / 400)) % 1 - 0.5
    noise = np.random.default_rng(0).normal(0, 0.003, len(time))
    return (noise + 0.6 * buzz * (time > 2)).astype(np.float32)


WAVE = clip(RATE)
POWERS = ops.Spectrogram(**FRAMES)(WAVE)
COMPLEX = ops.Spectrogram(**FRAMES, power=0)(WAVE).view(np.complex64)[..., 0]
BANDS = ops.MelScale(80)(POWERS)
DECIBELS = ops.AmplitudeToDB()(BANDS)
ADVANCE = np.linspace(0, np.pi * 160, 201, dtype=np.float32)[:, None]
B, A = signal.butter(4, 0.2)


def same(name, x, *arguments, **options):
    """A class that torchaudio has under the same name, with the same arguments."""
    return getattr(ops, name)(*arguments, **options), getattr(tat, name)(*arguments, **options), x


def like(op, function, *arguments, x=WAVE):
    return op, lambda x: function(x, *arguments), x


def biquad(name, *arguments):
    return like(getattr(ops, f"{name}Biquad")(*arguments), getattr(taf, f"{name.lower()}_biquad"), *arguments)


def against_torchaudio():
    """(our op, torchaudio's, the input)."""
    a, b = torch.tensor(A, dtype=torch.float32), torch.tensor(B, dtype=torch.float32)
    return [
        *(biquad(name, RATE, 1000) for name in ["Allpass", "Band", "Bandpass", "Bandreject", "Highpass"]),
        *(biquad(name, RATE, 6) for name in ["Bass", "Treble"]),
        *(biquad(name, 44100) for name in ["Deemph", "Riaa"]),
        biquad("Equalizer", RATE, 1000, 6),
        like(ops.Biquad(0.2, 0.3, 0.1, 1, -0.6, 0.25), taf.biquad, 0.2, 0.3, 0.1, 1.0, -0.6, 0.25),
        like(ops.LFilter(A, B), taf.lfilter, a, b),
        like(ops.Filtfilt(A, B), taf.filtfilt, a, b),
        same("Spectrogram", WAVE, **FRAMES),
        (ops.Spectrogram(**FRAMES, power=0), tat.Spectrogram(**FRAMES, power=None), WAVE),
        same("InverseSpectrogram", COMPLEX, **FRAMES),
        same("GriffinLim", POWERS, **FRAMES),
        same("MelScale", POWERS, 80),
        same("InverseMelScale", ops.MelScale(40)(POWERS), 201, 40),  # torchaudio fails on 64 or 80.
        same("MFCC", WAVE, melkwargs=MELS),
        same("LFCC", WAVE, speckwargs=FRAMES),
        same("SpectralCentroid", WAVE, RATE, **FRAMES),
        same("AmplitudeToDB", BANDS, top_db=80),
        like(ops.DBToAmplitude(1, 0.5), taf.DB_to_amplitude, 1, 0.5, x=DECIBELS),
        (ops.Angle(), torch.angle, COMPLEX),
        (ops.ComplexNorm(), torch.abs, COMPLEX),
        (ops.Magphase(), lambda x: (x.abs(), x.angle()), COMPLEX),
        same("ComputeDeltas", DECIBELS),
        same("SlidingWindowCmn", DECIBELS.T.copy()),
        same("Resample", clip(48000), 48000, RATE),
        same("Resample", clip(8000), 8000, RATE),
        like(ops.PhaseVocoder(1.2, ADVANCE), taf.phase_vocoder, 1.2, torch.from_numpy(ADVANCE), x=COMPLEX),
        same("TimeStretch", COMPLEX, 160, 201, 0.8),
        same("PitchShift", WAVE, RATE, 12),  # At other steps, torchaudio's filter has 80 million weights.
        like(ops.DetectPitchFrequency(RATE), taf.detect_pitch_frequency, RATE),
        same("Vad", WAVE, RATE),
        like(ops.Contrast(), taf.contrast),
        like(ops.DCShift(0.1), taf.dcshift, 0.1),
        like(ops.Dither(), taf.dither),
        like(ops.Dither(DensityFunction.RPDF), taf.dither, "RPDF"),
        same("Fade", WAVE, 8000, 8000),
        like(ops.Gain(3), taf.gain, 3),
        like(ops.Overdrive(), taf.overdrive),
        same("Vol", WAVE, 2),
        same("MuLawEncoding", WAVE),
        same("MuLawDecoding", ops.MuLawEncoding()(WAVE)),
        (ops.FrequencyMasking(True, 27), tat.FrequencyMasking(27), DECIBELS),
        (ops.TimeMasking(True, 100), tat.TimeMasking(100), DECIBELS),
        like(ops.MaskAlongAxis(10, 50, 0, 2), taf.mask_along_axis, 100, 0, 1, x=DECIBELS),
        like(ops.MaskAlongAxisIID(100, 0, 2), taf.mask_along_axis_iid, 100, 0, 3, x=DECIBELS[None, None]),
        # torchaudio loops over the samples in Python, so these get a quarter of a second.
        like(ops.Flanger(RATE, regen=50), taf.flanger, RATE, 0, 2, 50, x=WAVE[None, -4000:]),
        like(ops.Phaser(RATE), taf.phaser, RATE, x=WAVE[-4000:]),
    ]


def on_torch(transform, x):
    tensor = torch.from_numpy(x)

    def run():
        result = transform(tensor)
        return [y.contiguous() for y in (result if isinstance(result, tuple) else [result])]

    return run


def rows():
    """(title, contenders, target)."""
    op, peer, _ = same("MelSpectrogram", WAVE, **MELS)
    bank = librosa.filters.mel(sr=RATE, n_fft=400, n_mels=80, htk=True, norm=None)
    transform = signal.ShortTimeFFT(signal.get_window("hann", 400), 160, RATE)
    others = {
        "librosa, with a ready bank": lambda: (
            bank @ np.abs(librosa.stft(WAVE, **FRAMES, pad_mode="reflect")) ** 2
        ),
        "SciPy": lambda: bank @ transform.spectrogram(WAVE),
    }
    yield repr(op), {OURS: partial(op, WAVE), "torchaudio": on_torch(peer, WAVE), **others}, 1.5

    op, peer, x = same("Resample", clip(44100), 44100, RATE)
    others = {
        "soxr, HQ": partial(soxr.resample, x, 44100, RATE),
        "soxr, LQ": partial(soxr.resample, x, 44100, RATE, "LQ"),
        "librosa": partial(librosa.resample, x, orig_sr=44100, target_sr=RATE),
        "SciPy": partial(signal.resample_poly, x, 160, 441),
    }
    yield repr(op), {OURS: partial(op, x), "torchaudio": on_torch(peer, x), **others}, 1.5

    op, peer, _ = biquad("Lowpass", RATE, 1000)
    section = signal.butter(2, 1000, fs=RATE, output="sos").astype(np.float32)
    others = {
        "SciPy lfilter": partial(signal.lfilter, section[0, :3], section[0, 3:], WAVE),
        "SciPy sosfilt": partial(signal.sosfilt, section, WAVE),
    }
    yield repr(op), {OURS: partial(op, WAVE), "torchaudio": on_torch(peer, WAVE), **others}, 1.5

    for op, peer, x in against_torchaudio():
        yield repr(op).splitlines()[0][:100], {OURS: partial(op, x), "torchaudio": on_torch(peer, x)}, 0.9


def seconds_for(run):
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def one_hour():
    print("\nOne hour: time against 360 clips of 10 s; extra memory against input + output (target: under 2)")
    for op, rate in [
        (ops.MelSpectrogram(**MELS), RATE),
        (ops.Resample(44100, RATE), 44100),
        (ops.LowpassBiquad(RATE, 1000), RATE),
        (ops.Filtfilt(A.tolist(), B.tolist()), RATE),
    ]:
        short = clip(rate)
        hour = np.tile(short, 360)
        apart = min(
            seconds_for(lambda op=op, x=hour: [op(part) for part in np.split(x, 360)]) for _ in range(2)
        )
        whole = min(seconds_for(partial(op, hour)) for _ in range(2))
        tracemalloc.start()
        size = op(hour).nbytes
        extra = (tracemalloc.get_traced_memory()[1] - size) / (hour.nbytes + size)
        tracemalloc.stop()
        print(
            f"  {type(op).__name__:<18}{whole:6.2f} s, {whole / apart:.2f}x the time, {extra:.2f}x the memory"
        )


def main():
    torch.set_num_threads(1)
    chosen = tuple(sys.argv[1:]) or ("",)
    for title, contenders, target in rows():
        if title.startswith(chosen):
            a_round = min(sum(map(seconds_for, contenders.values())) for _ in range(2))
            rounds = min(max(round(SECONDS_FOR_A_ROW / a_round), 5), 101)
            compare(title, contenders, items=1, target=target, rounds=rounds)
    if "hour".startswith(chosen):
        one_hour()


if __name__ == "__main__":
    main()
