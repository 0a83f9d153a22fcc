"""Plots of each audio op's input and result."""

import io
from functools import partial

import numpy as np
import soundfile
from gallery import build, each, page
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from arrayprep import functional as F, ops

RATE = 16000
INTRODUCTION = """# Gallery of audio ops

The input is on the left, or in grey. Sounds are synthetic, at 16 kHz unless the op names another rate.
Filters show their gain in dB against Hz, and their phase from -π to π as a dotted line.
Other axes count samples, frames and bins."""


def song(seconds=1.0):
    """Three notes with harmonics and vibrato, over faint noise."""
    time = np.arange(int(seconds * RATE)) / RATE
    note, within = np.divmod(3 * time / seconds, 1)
    turns = np.cumsum(np.array([220, 330, 277])[note.astype(int)] + 6 * np.sin(12 * np.pi * time)) / RATE
    harmonics = sum(np.sin(2 * np.pi * k * turns) / k for k in range(1, 20))
    return np.float32(0.3 * harmonics * np.sin(np.pi * within) ** 0.5 + noise(len(time)) / 1000)


def noise(length):
    return np.random.default_rng(0).normal(size=length).astype(np.float32)


def wav(sound):
    file = io.BytesIO()
    soundfile.write(file, sound, RATE, format="WAV")
    return file.getvalue()


SONG = song()
TONE = np.float32(0.6 * np.sin(np.linspace(0, 6 * np.pi, 300)))
PAIRS, POWERS = F.spectrogram(SONG, power=0), F.spectrogram(SONG)
MELS = F.mel_scale(POWERS, 40)
LOG_MELS = F.amplitude_to_db(MELS)


def decibels(powers):
    return 10 * np.log10(np.maximum(powers, 1e-5))


def line(axes, values, **style):
    axes.plot(np.ravel(values), linewidth=0.8, **style)


def heat(axes, values):
    axes.imshow(np.squeeze(values), origin="lower", aspect="auto", cmap="magma")


def levels(axes, powers):
    heat(axes, decibels(powers))


def spectrum(axes, sound):
    levels(axes, F.spectrogram(np.ravel(sound), 512, hop_length=128))


def pair_levels(axes, pairs):
    levels(axes, F.complex_norm(pairs, 2.0))


def drawn(plot, panels):
    figure = Figure((5.6, 1.9), dpi=110)
    figure.subplots_adjust(0.08, 0.13, 0.98, 0.92, 0.22)
    plot(*figure.subplots(1, panels, squeeze=False)[0])
    for axes in figure.axes:
        axes.tick_params(labelsize=8)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def beside(given, before, after, code):
    def plot(left, right):
        result = build(code)(given, key=0)
        before(left, given)
        after(right, result[0] if isinstance(result, tuple) else result)

    return drawn(plot, 2)


def overlaid(given, code):
    def plot(axes):
        axes.ticklabel_format(axis="y", scilimits=(-3, 3))
        line(axes, given, color="silver")
        line(axes, build(code)(given, key=0))

    return drawn(plot, 1)


def response(code):
    def plot(axes):
        op, impulse = build(code), np.eye(1, 8192, 4096)[0] / 100  # Small, since filters clamp.
        gains = np.fft.rfft(op(impulse) * 100)[1:]
        hertz = np.fft.rfftfreq(8192, 1 / getattr(op, "sample_rate", RATE))[1:]
        axes.set(xscale="log", xlim=(20, hertz[-1]), ylim=(-42, 22))
        axes.axhline(0, color="silver", linewidth=0.8)
        axes.plot(hertz, decibels(np.abs(gains) ** 2))
        phase = axes.twinx()
        phase.set(ylim=(-4, 4), yticks=[])
        phase.plot(hertz, np.angle(gains * (-1) ** np.arange(1, 4097)), ":", color="tab:orange")

    return drawn(plot, 1)


def compare(given, before, after):
    return partial(beside, given, before, after)


SECTIONS = {
    "Filters": each(
        response,
        "LowpassBiquad(16000, 1000)",
        "HighpassBiquad(16000, 300)",
        "BandpassBiquad(16000, 800)",
        "BandrejectBiquad(16000, 800)",
        "BandBiquad(16000, 800)",
        "AllpassBiquad(16000, 800)",
        "EqualizerBiquad(16000, 800, 12.0)",
        "BassBiquad(16000, 12.0)",
        "TrebleBiquad(16000, -12.0)",
        "DeemphBiquad(44100)",
        "RiaaBiquad(44100)",
        "Biquad(0.1, 0.0, -0.1, 1.0, -1.6, 0.9)",
        "LFilter([1.0, 0.0], [1.0, -0.97])",
        "Preemphasis()",
        "Filtfilt([1.0, -0.8], [0.2, 0.0])",
    ),
    "Waveforms": {
        **each(partial(overlaid, TONE), "Gain(-6.0)", "Vol(2.0)", "DCShift(0.3)", "Fade(100, 150)"),
        **each(partial(overlaid, TONE), "Contrast()", "Overdrive()"),
        "Dither()": partial(overlaid, TONE / 10000),
        "MuLawEncoding(16)": compare(TONE, line, line),
        "MuLawDecoding(16)": compare(F.mu_law_encoding(TONE, 16), line, line),
        **each(
            partial(overlaid, TONE),
            "AddNoise(15.0)",
            "RandomPolarity(1.0)",
            "PeakNormalize()",
            "RmsNormalize()",
        ),
        **each(partial(overlaid, TONE), "TimeShift(40)", "FitLength(400, pad='repeat')", "Speed(1.5)"),
        "Convolve(np.eye(1, 30, 29) / 2)": partial(overlaid, TONE),
        "ToMono()": compare(np.stack([TONE, TONE**2]), line, line),
        "DecodeAudio(8000)": compare(wav(TONE), lambda axes, file: line(axes, F.read_audio(file)[0]), line),
        "Vad(16000)": compare(np.concatenate([noise(RATE) / 1000, SONG]), line, line),
    },
    "Time, pitch and sweeps, as spectrograms": {
        **each(
            compare(SONG, spectrum, spectrum), "Resample(16000, 6000)", "PitchShift(16000, 7)", "Tempo(1.5)"
        ),
        **each(
            compare(PAIRS, pair_levels, pair_levels),
            "TimeStretch(fixed_rate=2.0)",
            "PhaseVocoder(0.5, np.linspace(0, 200 * np.pi, 201)[:, None])",
        ),
        **each(
            compare(noise(2 * RATE)[None] / 10, spectrum, spectrum),
            "Flanger(16000, regen=60.0)",
            "Phaser(16000, decay=0.8)",
        ),
    },
    "Features and their inverses": {
        **each(compare(SONG, line, levels), "Spectrogram()", "MelSpectrogram(n_mels=40)"),
        "MFCC(n_mfcc=13, melkwargs={'n_mels': 40})": compare(SONG, line, heat),
        "LFCC(n_filter=40, n_lfcc=13)": compare(SONG, line, heat),
        **each(
            compare(SONG, line, heat),
            "KaldiFbank(num_mel_bins=40, time_last=True)",
            "KaldiMfcc(time_last=True)",
        ),
        "SpectralCentroid(16000)": compare(SONG, spectrum, line),
        "DetectPitchFrequency(16000, win_length=5, freq_low=180)": compare(SONG, spectrum, line),
        "MelScale(40)": compare(POWERS, levels, levels),
        "InverseMelScale(201, 40)": compare(MELS, levels, levels),
        "InverseSpectrogram()": compare(PAIRS, pair_levels, line),
        "GriffinLim()": compare(POWERS, levels, line),
    },
    "On spectra": {
        **each(compare(PAIRS, pair_levels, heat), "ComplexNorm()", "Magphase()", "Angle()"),
        "AmplitudeToDB()": compare(MELS, heat, heat),
        "SlidingWindowCmn(20, center=True)": compare(LOG_MELS.T, heat, heat),
        **each(
            compare(LOG_MELS, heat, heat),
            "DBToAmplitude(1.0, 0.5)",
            "ComputeDeltas()",
            "FrequencyMasking(True, 15, mask_value=-50.0)",
            "TimeMasking(True, 30, mask_value=-50.0)",
            "SpecAugment(freq_width=8, fill='mean', time_warp=5)",
            "MaskAlongAxis(10, 8, -50.0, 1)",
            "MaskAlongAxisIID(30, -50.0, 2)",
        ),
    },
}


def files():
    return page(ops.audio, INTRODUCTION, SECTIONS)
