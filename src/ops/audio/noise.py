"""Add noise at a ratio to the signal."""

from dataclasses import KW_ONLY

from ..._core.varying import Varying
from ...functional.audio import noise
from ...functional.audio.sounds import Sounds
from ..base import Transform

__all__ = ["AddNoise"]


class AddNoise(Transform, function=noise.add_noise):
    snr_db: Varying = 10.0
    clips: Sounds | None = None
    _: KW_ONLY
    color: Varying = 0.0
