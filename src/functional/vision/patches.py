"""Cut an image into several."""

from functools import cache
from itertools import product

from ..._core import checks
from ..._core.arrays import Array
from ..._core.checks import Size
from ..._core.enums import Border, SliceMode
from ..._core.geometry import Window, image_size
from ..._core.keys import KeyLike
from ..stages import Image, Stage, Step, image_stage, transform
from ..stages.chain import Chain, Link
from ..stages.views import Views
from .cropping import crop_inside
from .fills import FillValue
from .flipping import flip_steps
from .padding import check_border

__all__ = ["five_crop", "slice_patches", "ten_crop"]

# How far down and across each crop lies, in halves of the room that it leaves.
_FIVE_PLACES = ((0, 0), (0, 2), (2, 0), (2, 2), (1, 1))


@transform
def five_crop(
    image: Array, size: Size, *, convention: str | None = None, key: KeyLike = None
) -> tuple[Array, ...]:
    """Five crops: the top left, top right, bottom left and bottom right corners, and the middle.

    Args:
        size: (height, width), or one int for a square.
        convention: For the middle crop, as in `center_crop`.

    >>> [int(crop[0, 0]) for crop in F.five_crop(np.arange(9).reshape(3, 3), 1)]
    [0, 2, 6, 8, 4]
    """
    crops = _five(size, convention, None)
    result: tuple[Array, ...] = Views(lambda: crops)(image, key=key)
    return result


@transform
def ten_crop(
    image: Array,
    size: Size,
    use_vertical_flip: bool = False,
    *,
    convention: str | None = None,
    key: KeyLike = None,
) -> tuple[Array, ...]:
    """`five_crop` of the image, and then of its mirror image.

    Args:
        use_vertical_flip: Mirror from top to bottom rather than from left to right.

    >>> [int(crop[0, 0]) for crop in F.ten_crop(np.arange(9).reshape(3, 3), 1)]
    [0, 2, 6, 8, 4, 2, 0, 8, 6, 4]
    """
    crops = _five(size, convention, None) + _five(
        size, convention, checks.flag("use_vertical_flip", use_vertical_flip)
    )
    result: tuple[Array, ...] = Views(lambda: crops)(image, key=key)
    return result


def _five(size: Size, convention: str | None, vertical_flip: bool | None) -> list[Stage]:
    box = checks.size("size", size)
    whole = round if checks.option("convention", convention, (None, "torchvision")) else int

    def lower(image: Image, down: int, across: int) -> list[Step]:
        height, width = image_size(image.shape)
        top, left = whole(max(height - box[0], 0) * down / 2), whole(max(width - box[1], 0) * across / 2)
        flip = [] if vertical_flip is None else flip_steps(image, 1, vertical_flip)
        return [*flip, crop_inside(image, top, left, box)]

    return [
        image_stage(lower, down=down, across=across, geometric=True, keeps_pil=True)
        for down, across in _FIVE_PLACES
    ]


@transform
def slice_patches(
    image: Array,
    num_height: int = 1,
    num_width: int = 1,
    slice_mode: SliceMode = SliceMode.PAD,
    fill_value: FillValue = 0,
    *,
    mask_fill: float = 0,
    key: KeyLike = None,
) -> tuple[Array, ...] | Array:
    """Cut an image into a grid of equal patches, and give them row by row. A single patch is not in a tuple.

    Args:
        num_height: The number of rows of patches.
        num_width: The number of columns.
        slice_mode: Whether to pad, or to drop pixels, at the bottom and right until the sides divide evenly.
        fill_value: What the padding holds: one value, or one per channel.
        mask_fill: What `fill_value` is to the image, for the target `mask`.

    >>> F.slice_patches(np.array([[1, 2, 3]]), 1, 2)
    (array([[1, 2]]), array([[3, 0]]))
    """
    rows, columns = checks.count("num_height", num_height), checks.count("num_width", num_width)
    pads = checks.member("slice_mode", slice_mode, SliceMode) is SliceMode.PAD
    border = check_border(fill_value, Border.CONSTANT, mask_fill)

    def make_even(image: Image) -> list[Step]:
        height, width = image_size(image.shape)
        if rows > height or columns > width:
            raise ValueError(
                f"an image of size {(height, width)} is too small for num_height={rows}, num_width={columns}"
            )
        return border(image, (0, 0, -width % columns, -height % rows)) if pads else []

    def cut(image: Image, row: int, column: int) -> list[Step]:
        height, width = image_size(image.shape)
        box = height // rows, width // columns
        return [Window.crop(row * box[0], column * box[1], box)]

    @cache  # Built once an image has shown that the grid is not absurd.
    def patches() -> list[Stage]:
        return [
            image_stage(cut, geometric=True, row=row, column=column)
            for row, column in product(range(rows), range(columns))
        ]

    return Chain([Link(image_stage(make_even, geometric=True)), Link(Views(patches))])(image, key=key)
