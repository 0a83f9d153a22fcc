"""Round samples to a few levels."""

from ..._core.enums import DensityFunction
from ...functional.audio import quantizing
from ..base import Transform

__all__ = ["Dither", "MuLawDecoding", "MuLawEncoding"]


class MuLawEncoding(Transform, function=quantizing.mu_law_encoding):
    quantization_channels: int = 256


class MuLawDecoding(Transform, function=quantizing.mu_law_decoding):
    quantization_channels: int = 256


class Dither(Transform, function=quantizing.dither):
    density_function: DensityFunction = DensityFunction.TPDF
    noise_shaping: bool = False
