"""From sound files of any kind to waveforms of one kind."""

from ...functional.audio import decoding
from ..base import Transform

__all__ = ["DecodeAudio"]


class DecodeAudio(Transform, function=decoding.decode_audio):
    sample_rate: int = 16000
    mono: bool = True
