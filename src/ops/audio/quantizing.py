"""Round samples to a few levels."""

from ..._core.enums import DensityFunction
from ...functional.audio import quantizing
from ...functional.stages import Stage
from ..base import RandomTransform, Transform


class MuLawEncoding(Transform, function=quantizing.mu_law_encoding):
    quantization_channels: int = 256

    def _prepare(self) -> Stage:
        return quantizing.prepare_mu_law_encoding(self.quantization_channels)


class MuLawDecoding(Transform, function=quantizing.mu_law_decoding):
    quantization_channels: int = 256

    def _prepare(self) -> Stage:
        return quantizing.prepare_mu_law_decoding(self.quantization_channels)


class Dither(RandomTransform, function=quantizing.dither):
    density_function: DensityFunction = DensityFunction.TPDF
    noise_shaping: bool = False

    def _prepare(self) -> Stage:
        return quantizing.prepare_dither(self.density_function, self.noise_shaping)
