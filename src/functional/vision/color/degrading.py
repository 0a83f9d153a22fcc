"""Lose detail, as a poor camera or a small file would."""

from ...._core import checks, draws, varying
from ...._core.arrays import Array, namespace
from ...._core.draws import Drawn
from ...._core.enums import Inter
from ...._core.geometry import Window, image_size
from ...._core.keys import KeyLike
from ...._core.layout import doubt_layout
from ...._core.varying import Bounded, Varying
from ...primitives.jpeg_loss import jpeg_round_trip
from ...primitives.shrink import shrink
from ...stages import Image, Replace, Step, transform
from .checking import check_grey_or_rgb, check_max_value, check_numbers
from .lowering import as_vector, color_stage, on_bytes

__all__ = ["downscale", "jpeg_compression"]

_FILTERS = (Inter.NEAREST, Inter.BILINEAR, Inter.BICUBIC, Inter.AREA)
_LEAST_SCALE = 1e-3


@transform
def jpeg_compression(
    image: Array,
    quality: Varying = 75,
    *,
    bgr: bool = False,
    max_value: float | None = None,
    key: KeyLike = None,
) -> Array:
    """What libjpeg would give for a grey or RGB image that it had saved, with chroma at half the size.

    Dtypes other than uint8 are rounded to 256 levels on the way.

    Args:
        quality: From 1 to 100.
        bgr: The channels are in that order.
        max_value: White. By default 255 for uint8, 65535 for uint16 and 1 for floats.

    >>> F.jpeg_compression(np.array([[0, 0, 200, 0]], np.uint8), 5)
    array([[  0,  12, 210,   0]], dtype=uint8)
    """
    checks.flag("bgr", bgr)
    max_value = check_max_value(max_value)

    def lower(image: Image, quality: Drawn) -> list[Step]:
        qualities = as_vector(quality)
        return on_bytes(image, max_value, lambda pixels: jpeg_round_trip(pixels, qualities, bgr))

    quality = varying.integer("quality", quality, 1, 100)
    return color_stage(lower, check=check_grey_or_rgb, keeps_pil=True, quality=quality)(image, key=key)


@transform
def downscale(
    image: Array,
    scale: Bounded = 0.25,
    down: Inter = Inter.NEAREST,
    up: Inter = Inter.NEAREST,
    *,
    key: KeyLike = None,
) -> Array:
    """Shrink by the factor `scale`, without antialiasing, and enlarge again to the same size.

    Args:
        down: The filter that shrinks: `NEAREST`, `BILINEAR`, `BICUBIC` or `AREA`.
        up: The one that enlarges.

    >>> F.downscale(np.array([[10, 30, 50, 70]], np.uint8), 0.5, ap.Inter.AREA)
    array([[20, 20, 60, 60]], dtype=uint8)
    """
    scale = varying.number("scale", scale, _LEAST_SCALE, 1)
    least, most = min(varying.extremes(scale)), max(varying.extremes(scale))
    for name, interpolation in {"down": down, "up": up}.items():
        if checks.member(name, interpolation, Inter) not in _FILTERS:
            allowed = ", ".join(map(checks.spelled, _FILTERS))
            raise ValueError(f"{name} must be one of {allowed}, got {checks.spelled(interpolation)}")

    def lower(image: Image, scale: Drawn) -> list[Step]:
        doubt_layout(image.shape)
        size, scale = image_size(image.shape), draws.widened(scale)
        room = _shrunk(size, scale if draws.is_number(scale) else most)
        small = shrink(image.pixels(), as_vector(scale), least, room, down)
        return [Replace(small), Window.resize(0, 0, _shrunk(size, scale), size, up)]

    return color_stage(lower, check=check_numbers, keeps_pil=True, scale=scale)(image, key=key)


def _shrunk(size: tuple[int, int], scale: Drawn) -> tuple[Drawn, Drawn]:
    nearest = round if draws.is_number(scale) else namespace(scale).round
    height, width = (draws.clip(draws.to_int(nearest(length * scale)), 1, length) for length in size)
    return height, width
