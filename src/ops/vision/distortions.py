"""Dense warps: elastic, grid and lens distortion."""

from collections.abc import Sequence
from dataclasses import field

from ..._core.checks import Size
from ..._core.enums import Border, Inter
from ..._core.varying import Varying
from ...functional.vision import distortions
from ...functional.vision.fills import FillValue
from ..base import Transform

__all__ = ["LensDistortion", "RandomElastic", "RandomGridDistortion"]


class RandomElastic(Transform, function=distortions.random_elastic):
    alpha: Varying | Sequence[Varying] = 25.0
    sigma: float = 5.0
    noise: str = field(default="uniform", kw_only=True)
    same_field: bool = field(default=False, kw_only=True)
    kernel_size: int | None = field(default=None, kw_only=True)
    interpolation: Inter = field(default=Inter.BILINEAR, kw_only=True)
    fill_value: FillValue = field(default=0, kw_only=True)
    mask_fill: float = field(default=0, kw_only=True)
    padding_mode: Border = field(default=Border.CONSTANT, kw_only=True)
    convention: str | None = field(default=None, kw_only=True)


class RandomGridDistortion(Transform, function=distortions.random_grid_distortion):
    cells: Size = 5
    stretch: Sequence[float] = (-0.3, 0.3)
    normalized: bool = field(default=True, kw_only=True)
    interpolation: Inter = field(default=Inter.BILINEAR, kw_only=True)
    fill_value: FillValue = field(default=0, kw_only=True)
    mask_fill: float = field(default=0, kw_only=True)
    padding_mode: Border = field(default=Border.CONSTANT, kw_only=True)
    convention: str | None = field(default=None, kw_only=True)


class LensDistortion(Transform, function=distortions.lens_distortion):
    strength: Varying
    model: str = field(default="camera", kw_only=True)
    interpolation: Inter = field(default=Inter.BILINEAR, kw_only=True)
    fill_value: FillValue = field(default=0, kw_only=True)
    mask_fill: float = field(default=0, kw_only=True)
    padding_mode: Border = field(default=Border.CONSTANT, kw_only=True)
    convention: str | None = field(default=None, kw_only=True)
