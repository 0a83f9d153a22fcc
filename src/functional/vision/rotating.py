"""Rotate an image."""

from collections.abc import Callable, Sequence

from ..._core import checks, draws
from ..._core.arrays import Array, is_traced
from ..._core.draws import Drawn
from ..._core.enums import Inter
from ..._core.geometry import image_size
from ..._core.homography import Homography
from ..._core.keys import Key, KeyLike
from ..._core.notes import note
from ..stages import Image, ImageStage, Stage, Step
from .fills import FillValue
from .warps import Brush, centre_of, check_angles, draw_within


def rotate(
    image: Array,
    degrees: float,
    resample: Inter = Inter.NEAREST,
    expand: bool = False,
    center: Sequence[float] | None = None,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
) -> Array:
    """Rotate an image counter-clockwise.

    Args:
        resample: See `Inter`.
        expand: Enlarge the result so that it holds the whole of an image that turns about its middle.
        center: The (x, y) to turn about, with pixel centres at whole numbers. By default it is the middle.
        fill_value: What lies outside the image: one value, or one per channel.
        mask_fill: What `fill_value` is to the image, for the target `mask`.

    >>> F.rotate(np.array([[1, 2, 3], [4, 5, 6]]), 90, expand=True)
    array([[3, 6],
           [2, 5],
           [1, 4]])
    """
    return prepare_rotate(degrees, resample, expand, center, fill_value, mask_fill)(image)


def prepare_rotate(
    degrees: float,
    resample: Inter,
    expand: bool,
    center: Sequence[float] | None,
    fill_value: FillValue,
    mask_fill: float,
) -> Stage:
    angle = checks.number("degrees", degrees)
    rotation = _rotation(resample, expand, center, fill_value, mask_fill)
    return ImageStage.of(lambda image, key: rotation(image, angle), geometric=True)


def random_rotation(
    image: Array,
    degrees: float | Sequence[float],
    resample: Inter = Inter.NEAREST,
    expand: bool = False,
    center: Sequence[float] | None = None,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    key: KeyLike,
) -> Array:
    """`rotate` by a uniformly drawn angle. With `expand` the size depends on the draw, which `jit` forbids.

    Args:
        degrees: The range (min, max), or one number `a` for (-a, a).

    >>> F.random_rotation(np.zeros((32, 32, 3), np.uint8), 15, key=0).shape
    (32, 32, 3)
    """
    return prepare_random_rotation(degrees, resample, expand, center, fill_value, mask_fill)(image, key=key)


def prepare_random_rotation(
    degrees: float | Sequence[float],
    resample: Inter,
    expand: bool,
    center: Sequence[float] | None,
    fill_value: FillValue,
    mask_fill: float,
) -> Stage:
    [angles] = check_angles("degrees", degrees, checks.number)
    rotation = _rotation(resample, expand, center, fill_value, mask_fill)

    def lower(image: Image, key: Key) -> list[Step]:
        angle = draw_within(draws.words(key)[0], angles)
        if expand and is_traced(angle):
            raise TypeError(
                "with expand=True the result's size depends on the draw, so it cannot run under jit"
            )
        note("RandomRotation", degrees=angle)
        return rotation(image, angle)

    return ImageStage.of(lower, random=True, geometric=True, keeps_pil=True, one_size=True, ragged=expand)


def _rotation(
    resample: Inter, expand: bool, center: Sequence[float] | None, fill_value: FillValue, mask_fill: float
) -> Callable[[Image, Drawn], list[Step]]:
    brush = Brush.checked("resample", resample, fill_value, mask_fill)
    checks.flag("expand", expand)
    pivot = None if center is None else checks.sequence("center", center, checks.number, (2,))

    def steps(image: Image, degrees: Drawn) -> list[Step]:
        turn = Homography.turn(-degrees)
        forward = turn.about(*(pivot or centre_of(image)))
        if not expand:
            return [brush.warp(image, forward)]
        height, width = image_size(image.shape)
        cos, sin = abs(turn.a), abs(turn.b)
        rows, columns = height * cos + width * sin, width * cos + height * sin
        centred = forward.then(Homography.shift((columns - width) / 2, (rows - height) / 2))
        return [brush.warp(image, centred, (int(rows + 0.5), int(columns + 0.5)))]

    return steps
