"""Convolve with impulse responses."""

from dataclasses import KW_ONLY

from ...functional.audio import reverberation
from ...functional.audio.sounds import Sounds
from ..base import Transform

__all__ = ["Convolve"]


class Convolve(Transform, function=reverberation.convolve):
    responses: Sounds
    _: KW_ONLY
    full: bool = False
    align: bool = False
    keep_level: bool = False
