"""The speech features of Kaldi (Povey and others, 2011), with the options that torchaudio has for them."""

from dataclasses import KW_ONLY

from ...functional.audio import kaldi
from ..base import Transform

__all__ = ["KaldiFbank", "KaldiMfcc"]


class KaldiFbank(Transform, function=kaldi.kaldi_fbank):
    sample_rate: float = 16000
    _: KW_ONLY
    num_mel_bins: int = 23
    frame_length: float = 25.0
    frame_shift: float = 10.0
    snip_edges: bool = True
    min_duration: float = 0.0
    channel: int = -1
    dither: float = 0.0
    remove_dc_offset: bool = True
    preemphasis_coefficient: float = 0.97
    window_type: str = "povey"
    blackman_coeff: float = 0.42
    round_to_power_of_two: bool = True
    low_freq: float = 20.0
    high_freq: float = 0.0
    vtln_warp: float = 1.0
    vtln_low: float = 100.0
    vtln_high: float = -500.0
    use_power: bool = True
    use_log_fbank: bool = True
    use_energy: bool = False
    raw_energy: bool = True
    energy_floor: float = 1.0
    htk_compat: bool = False
    subtract_mean: bool = False
    time_last: bool = False


class KaldiMfcc(Transform, function=kaldi.kaldi_mfcc):
    sample_rate: float = 16000
    _: KW_ONLY
    num_ceps: int = 13
    cepstral_lifter: float = 22.0
    num_mel_bins: int = 23
    frame_length: float = 25.0
    frame_shift: float = 10.0
    snip_edges: bool = True
    min_duration: float = 0.0
    channel: int = -1
    dither: float = 0.0
    remove_dc_offset: bool = True
    preemphasis_coefficient: float = 0.97
    window_type: str = "povey"
    blackman_coeff: float = 0.42
    round_to_power_of_two: bool = True
    low_freq: float = 20.0
    high_freq: float = 0.0
    vtln_warp: float = 1.0
    vtln_low: float = 100.0
    vtln_high: float = -500.0
    use_energy: bool = False
    raw_energy: bool = True
    energy_floor: float = 1.0
    htk_compat: bool = False
    subtract_mean: bool = False
    time_last: bool = False
