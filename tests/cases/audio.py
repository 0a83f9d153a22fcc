import dataclasses

import numpy as np
from harness.case import RECORDED, Case
from harness.mindspore import counterpart
from harness.sounds import PAIRS, POWERS, STEREO, noise, voice

from arrayprep import (
    BorderType,
    DensityFunction,
    FadeShape,
    GainType,
    Interpolation,
    MelType,
    Modulation,
    NormMode,
    NormType,
    ResampleMethod,
    ScaleType,
    WindowType,
    ops,
)

JAX = ("jax", "jit")


class Sound(Case):
    """MindSpore's result, to within the rounding of float32 samples."""

    def __init__(self, op, x=STEREO, *, gives=RECORDED, atol=2e-5, **options):
        super().__init__(op, x, gives=gives, atol=atol, **options)

    def from_mindspore(self):
        return counterpart(self.op)(self.inputs[0].copy())  # Its InverseSpectrogram writes to the input.


def variant(op, x=STEREO, **options):
    """A case whose array code another case covers, which spares JAX's compiler."""
    return Sound(op, x, skip=JAX, **options)


class FromTorchaudio(Sound):
    """Where MindSpore is at fault. `peer` takes `torchaudio.transforms`, and gives the transform."""

    def __init__(self, op, x, peer=None, **options):
        super().__init__(op, x, **options)
        self.peer = peer

    def from_mindspore(self):
        import torch
        from torchaudio import transforms

        if self.peer:
            return self.peer(transforms)(torch.from_numpy(self.inputs[0])).numpy()
        same = getattr(transforms, type(self.op).__name__)(**dataclasses.asdict(self.op))
        return same(torch.from_numpy(self.inputs[0])).numpy()


def hamming(length):
    import torch

    return torch.hamming_window(length)


FILTER, POWER, DELAY = ["linear_filter"], ["band_powers"], ["swept_delay"]
FRAMES = {"n_fft": 16, "win_length": 12, "hop_length": 5, "window": WindowType.HAMMING}
EDGES = {"pad": 3, "normalized": True, "pad_mode": BorderType.SYMMETRIC}
BANDS = {"sample_rate": 8000, "f_min": 300.0, "f_max": 3500.0, "norm": NormType.SLANEY}
LONG_FRAMES = {"n_fft": 1024, "win_length": 300, "hop_length": 100, "window": WindowType.BLACKMAN}
LOWPASS = [1.0, -1.161917, 0.695943, -0.137761], [0.5, 1.5, 1.5, 0.5]
LONG = noise(1100)
SPEECH = np.concatenate([noise(1500) / 300, voice(300, 2000), noise(300) / 300, voice(900, 2000)])
MELS = 1 + POWERS[:, :3]
PITCHED = np.stack([voice(400, 4000, 140), voice(400, 4000, 310)])
SMALL_MELS = {"n_fft": 16, "n_mels": 4, "hop_length": 5}


FILTERS = [
    Sound(ops.LFilter(*LOWPASS, clamp=False), kernels=FILTER),
    Sound(ops.Filtfilt(*LOWPASS, clamp=False), atol=1e-4, kernels=FILTER),
    variant(ops.LFilter([2.0], [6.0])),
    variant(ops.LFilter([1, -1], [0.1, 0]), gives=np.cumsum(STEREO / 10, axis=-1)),
    Sound(ops.Biquad(2, 0.3, 0.1, 0.8, -0.6, 0.25), kernels=FILTER),
    variant(ops.AllpassBiquad(8000, 900, 0.4)),
    variant(ops.BandBiquad(8000, 900, 0.4, noise=True)),
    variant(ops.BandBiquad(8000, 900), STEREO.astype(np.float64), atol=1e-6),
    variant(ops.BandpassBiquad(8000, 900, 0.4, const_skirt_gain=True)),
    variant(ops.BandrejectBiquad(8000, 900, 0.4)),
    variant(ops.BassBiquad(8000, 6, 300, 0.4)),
    variant(ops.DeemphBiquad(48000)),
    variant(ops.EqualizerBiquad(8000, 900, -9, 0.4)),
    variant(ops.HighpassBiquad(8000, 900, 0.4)),
    variant(ops.LowpassBiquad(8000, 900, 0.4)),
    variant(ops.RiaaBiquad(44100)),
    variant(ops.TrebleBiquad(8000, 6, 2000, 0.4)),
]

SPECTRA = [
    Sound(ops.Spectrogram(**FRAMES, **EDGES, power=1.0, onesided=False), kernels=POWER),
    Sound(ops.Spectrogram(15, 14, power=0, center=False), kernels=POWER),
    variant(ops.Spectrogram(16, window=WindowType.KAISER, power=0.7, pad_mode=BorderType.EDGE)),
    variant(ops.Spectrogram(16, window=WindowType.BARTLETT), STEREO[:, :3]),
    Sound(
        ops.InverseSpectrogram(40, **FRAMES, **EDGES),
        PAIRS,
        inert=["pad_mode", "onesided"],
        kernels=["overlap_add"],
    ),
    variant(ops.InverseSpectrogram(50, 16, window=WindowType.HAMMING, center=False), PAIRS, atol=5e-5),
    FromTorchaudio(
        ops.GriffinLim(16, 2, 12, 5, WindowType.HAMMING, 1.0, 0.5, 52, rand_init=False),
        MELS[:, :1] + POWERS,
        lambda peer: peer.GriffinLim(16, 2, 12, 5, hamming, 1.0, None, 0.5, 52, False),
        atol=2e-4,
        kernels=["frame_spectra", "overlap_add", "direction"],
    ),
    Sound(ops.GriffinLim(16, 1), POWERS, gives=None, atol=2e-4, skip=["jax"]),
    Sound(
        ops.MelSpectrogram(**LONG_FRAMES, **BANDS, **EDGES, n_mels=3, power=1.0, mel_scale=MelType.SLANEY),
        LONG,
        skip=JAX,
        inert=["onesided"],
    ),
    Sound(ops.MelSpectrogram(**SMALL_MELS, center=False), kernels=POWER),
    variant(ops.MelScale(3, **BANDS, n_stft=400, mel_type=MelType.SLANEY), noise(400, 2) ** 2),
    Sound(ops.MelScale(3, n_stft=9), POWERS),
    variant(ops.InverseMelScale(400, 3, **BANDS, mel_type=MelType.SLANEY), MELS[0, :, :2] / 100, gives=None),
    Sound(ops.InverseMelScale(9, 3, max_iter=4, sgdargs={"sgd_lr": 0.03}), MELS, gives=None),
    variant(ops.InverseMelScale(9, 3, tolerance_loss=0.01), MELS, gives=None),
    variant(ops.InverseMelScale(9, 3, tolerance_change=0.01), MELS, gives=None),
    FromTorchaudio(
        ops.MFCC(8000, 3, norm=NormMode.NONE, log_mels=True, melkwargs={"n_fft": 512, "n_mels": 40}),
        LONG,
        lambda peer: peer.MFCC(8000, 3, norm=None, log_mels=True, melkwargs={"n_fft": 512, "n_mels": 40}),
        atol=5e-4,
        skip=JAX,
        inert=["dct_type", "melkwargs"],
    ),
    FromTorchaudio(
        ops.MFCC(n_mfcc=3, melkwargs=SMALL_MELS),
        STEREO,
        lambda peer: peer.MFCC(n_mfcc=3, melkwargs=SMALL_MELS),
        atol=5e-4,
    ),
    FromTorchaudio(
        ops.LFCC(8000, 40, 3, 100.0, 3900.0, norm=NormMode.NONE, log_lf=True, speckwargs={"n_fft": 512}),
        LONG,
        lambda peer: peer.LFCC(8000, 40, 100.0, 3900.0, 3, norm=None, log_lf=True, speckwargs={"n_fft": 512}),
        atol=5e-4,
        skip=["jax"],
        inert=["dct_type"],
    ),
    Sound(ops.SpectralCentroid(8000, **FRAMES, pad=3), atol=5e-3),
    variant(ops.SpectralCentroid(8000, 16, silent_value=-1), 0 * STEREO, gives=np.full((2, 1, 19), -1, "f")),
    Sound(ops.AmplitudeToDB(ScaleType.MAGNITUDE, 0.5, 1e-10, 30.0), POWERS),
    variant(ops.AmplitudeToDB(amin=0.01), np.float32([[0, 10]]), gives=np.float32([[-20, 10]])),
    Sound(ops.DBToAmplitude(2.0, 0.5)),
    Sound(ops.Angle(), PAIRS),
    Sound(ops.ComplexNorm(0.7), PAIRS),
    Sound(ops.Magphase(2.0), PAIRS),
    Sound(ops.ComputeDeltas(7, BorderType.REFLECT), POWERS),
    Sound(ops.SlidingWindowCmn(4, 3, norm_vars=True), 1 + PAIRS[..., 0], atol=2e-4),
    variant(ops.SlidingWindowCmn(4, center=True), POWERS),
    variant(
        ops.SlidingWindowCmn(1, 2, time_last=True), np.float32([[1, 3, 8]]), gives=np.float32([[-1, 1, 2.5]])
    ),
]

TIME_AND_PITCH = [
    Sound(ops.Resample(4410, 1600, ResampleMethod.KAISER_WINDOW, 8, 0.9, 7.0), kernels=["polyphase"]),
    variant(ops.Resample(2, 3)),
    variant(ops.Resample(1031, 1033), atol=2e-4),
    Sound(ops.TimeStretch(4, 9, 1.3), PAIRS, inert=["hop_length"]),
    variant(ops.PhaseVocoder(0.7, np.linspace(0, 4 * np.pi, 9, dtype=np.float32)[:, None]), PAIRS, atol=1e-4),
    Sound(ops.PitchShift(100, 5, 24, **FRAMES), atol=2e-4, skip=["jax"]),
    Sound(ops.DetectPitchFrequency(4000, 0.02, 3, 150, 280), PITCHED, atol=1e-3, kernels=["lag_products"]),
    FromTorchaudio(
        ops.Vad(2000, 6.0, 0.4, 0.6, 0.05, 0.02, 0.2, 0.3, 0.05, 1.0, 25.0, 0.06, 0.1, 100, 900, 100, 500),
        SPEECH,
        host=True,
        # The result moves in whole measures, so test_audio_time.py shows these on a longer clip.
        inert=[field.name for field in dataclasses.fields(ops.Vad)],
    ),
]

EFFECTS = [
    Sound(ops.Contrast(40.0)),
    Sound(ops.DCShift(0.7, 0.05)),
    variant(ops.DCShift(-0.7)),
    Sound(ops.Dither(DensityFunction.RPDF, noise_shaping=True), gives=None, atol=0),
    Sound(ops.Dither(), gives=None, atol=0),
    Sound(ops.Fade(100, 80, FadeShape.HALF_SINE)),
    variant(ops.Fade(10, 0, FadeShape.EXPONENTIAL)),
    variant(ops.Fade(0, 150, FadeShape.QUARTER_SINE)),
    Sound(
        ops.Flanger(1000, 2, 5, -60, 50, 10, 40, Modulation.TRIANGULAR, Interpolation.QUADRATIC),
        kernels=DELAY,
    ),
    variant(ops.Flanger(1000, speed=10)),
    Sound(ops.Gain(-6)),
    Sound(ops.Overdrive(6.0, 50.0), kernels=FILTER),
    variant(ops.Phaser(1000, 0.9, 1.5, 5.0, 0.8, 2.0, sinusoidal=False), LONG, kernels=DELAY),
    Sound(ops.Phaser(1000, mod_speed=2.0)),
    Sound(ops.Vol(9.0, GainType.DB)),
    variant(ops.Vol(2.0, GainType.POWER)),
    Sound(ops.MuLawEncoding(16), atol=0),
    Sound(ops.MuLawDecoding(16), np.arange(16, dtype=np.int32)),
]

MASKS = [
    Sound(ops.MaskAlongAxis(2, 3, -1.5, 2), POWERS, atol=0),
    Sound(ops.MaskAlongAxisIID(5, -1.5, 1), POWERS, gives=None, atol=0),
    variant(ops.FrequencyMasking(False, 3, 2, 0.5), POWERS, atol=0),
    variant(ops.FrequencyMasking(True, 4), POWERS, gives=None, atol=0),
    variant(ops.TimeMasking(False, 3, 2, 0.5), POWERS, atol=0),
    Sound(ops.TimeMasking(True, 4), POWERS[0], gives=None, atol=0),
]

CASES = [*FILTERS, *SPECTRA, *TIME_AND_PITCH, *EFFECTS, *MASKS]
