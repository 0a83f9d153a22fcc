"""The audio ops that MindSpore lacks. Their recorded results come from torchaudio and librosa."""

import dataclasses
import io
import wave

import numpy as np
from harness.case import RECORDED, Case
from harness.sounds import POWERS, STEREO, noise

from arrayprep import ops

JAX = ("jax", "jit")


class FromPeer(Case):
    """`peer` takes the module of that name, and the input: a tensor, except for librosa."""

    def __init__(self, op, x, module, peer, *, atol=2e-5, **options):
        super().__init__(op, x, gives=RECORDED, atol=atol, **options)
        self.module, self.peer = module, peer

    def from_mindspore(self):
        from importlib import import_module

        import torch

        x = self.inputs[0] if self.module == "librosa" else torch.from_numpy(self.inputs[0])
        return np.asarray(self.peer(import_module(self.module), x))


def like_torchaudio(op, peer, x=STEREO, **options):
    return FromPeer(op, x, "torchaudio.functional", peer, **options)


def like_librosa(op, peer, x=STEREO, **options):
    return FromPeer(op, x, "librosa", peer, **options)


def like_kaldi(op, x, skip=JAX, **options):
    def peer(kaldi, x):
        given = dataclasses.asdict(op)
        _, time_last, given["sample_frequency"] = map(given.pop, ["seed", "time_last", "sample_rate"])
        result = (kaldi.fbank if isinstance(op, ops.KaldiFbank) else kaldi.mfcc)(
            x.reshape(-1, x.shape[-1]), **given
        )
        return result.T if time_last else result

    return FromPeer(op, x, "torchaudio.compliance.kaldi", peer, atol=1e-3, skip=skip, **options)


def wav(channels, rate):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((len(channels), 2, rate, 0, "NONE", ""))
        sound.writeframes(np.array(channels, "<i2").T.tobytes())
    return file.getvalue()


CLIP, OTHER, ROOM = noise(700) + 0.1, noise(2, 700, seed=3), noise(9, seed=4)
RAMP = np.arange(1, 6, dtype=np.float32)
FRAMES = {"frame_length": 20.0, "frame_shift": 7.0, "snip_edges": False, "round_to_power_of_two": False}
WINDOW = {"window_type": "blackman", "blackman_coeff": 0.4, "preemphasis_coefficient": 0.5}
BANDS = {"num_mel_bins": 14, "low_freq": 60.0, "high_freq": -200.0}
WARP = {"vtln_warp": 1.1, "vtln_low": 200.0, "vtln_high": -1500.0}
ENERGY = {"use_energy": True, "raw_energy": False, "energy_floor": 5.0, "remove_dc_offset": False}
EVERY_OPTION = {**FRAMES, **WINDOW, **BANDS, **WARP, **ENERGY, "htk_compat": True, "subtract_mean": True}

KALDI = [
    like_kaldi(
        ops.KaldiFbank(8000, **EVERY_OPTION, channel=1, time_last=True), OTHER, (), kernels=["kaldi_bands"]
    ),
    like_kaldi(ops.KaldiFbank(), CLIP),
    like_kaldi(
        ops.KaldiFbank(use_power=False, use_log_fbank=False, window_type="hamming", use_energy=True), CLIP
    ),
    like_kaldi(
        ops.KaldiFbank(8000, frame_shift=30.0, snip_edges=False, window_type="rectangular", vtln_warp=0.9),
        CLIP,
    ),
    Case(ops.KaldiFbank(min_duration=0.05), CLIP, gives=np.zeros((0, 23), np.float32), atol=1e-3, skip=JAX),
    Case(ops.KaldiFbank(4000, num_mel_bins=4, dither=0.1), STEREO, atol=1e-3, skip=JAX),
    like_kaldi(
        ops.KaldiMfcc(8000, num_ceps=5, cepstral_lifter=3.0, **EVERY_OPTION, channel=1, time_last=True), OTHER
    ),
    like_kaldi(ops.KaldiMfcc(), CLIP, ["jax"], inert=["dither", "min_duration"]),
    like_kaldi(ops.KaldiMfcc(htk_compat=True, cepstral_lifter=0.0, window_type="hanning"), CLIP),
]

AUGMENTATIONS = [
    Case(ops.AddNoise(5.0, color=1.5), STEREO, atol=2e-5, skip=["jax"], kernels=["table_noise", "convolved"]),
    Case(ops.AddNoise(), STEREO, atol=2e-6, skip=JAX),
    Case(
        ops.AddNoise(3.0, [OTHER[0], ROOM, OTHER[1:, :170]]),
        STEREO,
        atol=2e-6,
        skip=["jax"],
        kernels=["looped"],
    ),
    like_torchaudio(
        ops.AddNoise(7.0, CLIP),
        lambda peer, x: peer.add_noise(x, x.new(CLIP), x.new_tensor(7.0)),
        OTHER[0],
        skip=JAX,
    ),
    like_torchaudio(
        ops.Convolve(ROOM, full=True), lambda peer, x: peer.fftconvolve(x, x.new(ROOM[None])), skip=JAX
    ),
    Case(ops.Convolve([ROOM, ROOM[:3], OTHER[0]], align=True, keep_level=True), STEREO, atol=2e-5),
    Case(
        ops.Convolve([0.5, 2, 1], align=True),
        RAMP,
        gives=np.float32([3, 6.5, 10, 13.5, 14]),
        atol=1e-5,
        skip=JAX,
    ),
    like_torchaudio(ops.Speed(1.1), lambda peer, x: peer.speed(x, 1000, 1.1)[0], kernels=["resample_rows"]),
    like_torchaudio(ops.Speed(0.875), lambda peer, x: peer.speed(x, 1000, 0.875)[0], skip=JAX),
    Case(ops.Speed(1.0), STEREO, gives=STEREO, skip=JAX),
    *(
        like_librosa(
            ops.Tempo(factor, 16),
            lambda peer, x, factor=factor: peer.effects.time_stretch(x, rate=factor, n_fft=16),
            atol=2e-4,
            skip=skip,
            kernels=["stretch_rows"],
        )
        for factor, skip in [(1.25, ["jax"]), (0.6, JAX)]
    ),
    Case(ops.Tempo(1.0), STEREO, gives=STEREO, skip=JAX),
    Case(ops.TimeShift(2), RAMP, gives=np.float32([0, 0, 1, 2, 3])),
    Case(ops.TimeShift(-7, wrap=True), STEREO, gives=np.roll(STEREO, -7, -1), skip=JAX),
    Case(ops.TimeShift(-200), STEREO, gives=0 * STEREO, skip=JAX),
    Case(ops.FitLength(2, 0.5), RAMP, gives=np.float32([3, 4])),
    like_librosa(ops.FitLength(190), lambda peer, x: peer.util.fix_length(x, size=190), skip=JAX),
    Case(ops.FitLength(12, pad="repeat"), RAMP, gives=np.resize(RAMP, 12), skip=JAX),
    Case(ops.FitLength(6, 1.0, "none"), RAMP, gives=RAMP, skip=JAX),
    Case(ops.RandomPolarity(1.0), STEREO, gives=-STEREO),
    Case(ops.RandomPolarity(), STEREO, skip=JAX),
    like_librosa(ops.PeakNormalize(-20.0), lambda peer, x: peer.util.normalize(x, axis=None) / 10),
    like_librosa(
        ops.RmsNormalize(-40.0), lambda peer, x: peer.util.normalize(x, norm=2, axis=None) * x.size**0.5 / 100
    ),
    like_torchaudio(ops.Preemphasis(0.9), lambda peer, x: peer.preemphasis(x, 0.9)),
    like_librosa(ops.ToMono(), lambda peer, x: peer.to_mono(x)),
    Case(
        ops.SpecAugment(
            freq_masks=1, freq_width=3, time_masks=3, time_width=4, time_share=0.9, fill="mean", time_warp=2
        ),
        POWERS,
        atol=2e-6,
        skip=["jax"],
    ),
    Case(ops.SpecAugment(freq_share=0.3, fill=-1.0), POWERS[0], skip=JAX),
]

STEREO_FILE = wav([[16384, 0], [0, -8192]], 8000)
FILES = [
    Case(ops.DecodeAudio(8000), STEREO_FILE, gives=np.float32([0.25, -0.125]), host=True),
    Case(ops.DecodeAudio(8000, mono=False), STEREO_FILE, gives=np.float32([[0.5, 0], [0, -0.25]]), host=True),
]

ON_ARRAYS = [*KALDI, *AUGMENTATIONS]
CASES = [*ON_ARRAYS, *FILES]
