"""Rotate an image."""

from collections.abc import Sequence

from ..._core import checks, draws, varying
from ..._core.arrays import Array
from ..._core.draws import Drawn
from ..._core.enums import Border, Inter
from ..._core.geometry import image_size
from ..._core.homography import Homography
from ..._core.keys import Key, KeyLike
from ..._core.varying import Varying, is_fixed
from ..stages import Image, Step, image_stage, transform
from ..stages.images import Lowering
from .fills import FillValue
from .warps import WarpOptions, centre_of, check_angles, check_center, ends_of

__all__ = ["random_rotation", "rotate"]


@transform
def rotate(
    image: Array,
    degrees: Varying,
    resample: Inter = Inter.NEAREST,
    expand: bool = False,
    center: Sequence[Varying] | None = None,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    padding_mode: Border = Border.CONSTANT,
    key: KeyLike = None,
) -> Array:
    """Rotate an image counter-clockwise.

    Args:
        resample: See `Inter`.
        expand: Enlarge the result so that it holds the whole of an image that turns about its middle.
        center: The (x, y) to turn about, with pixel centres at whole numbers. By default it is the middle.
        fill_value: What lies outside the image: one value, or one per channel.
        mask_fill: What `fill_value` is to the image, for the target `mask`.
        padding_mode: What lies outside the image, if not the fill. Mirrored objects get no boxes.

    >>> F.rotate(np.array([[1, 2, 3], [4, 5, 6]]), 90, expand=True)
    array([[3, 6],
           [2, 5],
           [1, 4]])
    """
    angle = varying.number("degrees", degrees)
    lower = _rotation(resample, expand, fill_value, mask_fill, padding_mode)
    ragged = expand and not is_fixed(angle)
    return image_stage(lower, geometric=True, ragged=ragged, degrees=angle, center=check_center(center))(
        image, key=key
    )


@transform
def random_rotation(
    image: Array,
    degrees: Varying | Sequence[Varying],
    resample: Inter = Inter.NEAREST,
    expand: bool = False,
    center: Sequence[Varying] | None = None,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    padding_mode: Border = Border.CONSTANT,
    key: KeyLike,
) -> Array:
    """`rotate` by a uniformly drawn angle. With `expand` the size depends on the draw, which `jit` forbids.

    Args:
        degrees: The range (min, max), or one number `a` for (-a, a).

    >>> F.random_rotation(np.zeros((32, 32, 3), np.uint8), 15, key=0).shape
    (32, 32, 3)
    """

    def draw(image: Image, key: Key, degrees: Drawn) -> dict[str, Drawn]:
        return {"degrees": draws.within(draws.words(key)[0], *ends_of(degrees)[:2])}

    return image_stage(
        _rotation(resample, expand, fill_value, mask_fill, padding_mode),
        draw,
        geometric=True,
        keeps_pil=True,
        one_size=True,
        ragged=expand,
        degrees=check_angles("degrees", degrees, varying.number),
        center=check_center(center),
    )(image, key=key)


def _rotation(
    resample: Inter, expand: bool, fill_value: FillValue, mask_fill: float, padding_mode: Border
) -> Lowering:
    options = WarpOptions.checked("resample", resample, fill_value, mask_fill, padding_mode)
    checks.flag("expand", expand)

    def steps(image: Image, degrees: Drawn, center: Drawn) -> list[Step]:
        turn = Homography.turn(-degrees)
        forward = turn.about(*(center or centre_of(image)))
        if not expand:
            return [options.warp(image, forward)]
        if not draws.is_number(degrees):
            raise TypeError(
                "with expand=True a drawn or traced angle sets the result's size, so it cannot run under jit"
            )
        height, width = image_size(image.shape)
        cos, sin = abs(turn.a), abs(turn.b)
        rows, columns = height * cos + width * sin, width * cos + height * sin
        centred = forward.then(Homography.shift((columns - width) / 2, (rows - height) / 2))
        return [options.warp(image, centred, (int(rows + 0.5), int(columns + 0.5)))]

    return steps
