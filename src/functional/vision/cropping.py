"""Cut a box out of an image."""

from collections.abc import Iterator, Sequence

from ..._core import checks, draws
from ..._core.arrays import Array
from ..._core.checks import Size
from ..._core.draws import Drawn
from ..._core.enums import Border
from ..._core.geometry import Padding, Window, image_size
from ..._core.keys import Key, KeyLike
from ..stages import Image, Step, image_stage, transform
from .fills import FillValue
from .padding import Sides, check_border, check_sides

__all__ = ["center_crop", "crop", "random_crop"]


@transform
def crop(image: Array, coordinates: Sequence[int], size: Size, *, key: KeyLike = None) -> Array:
    """Cut out a box, which must lie inside the image.

    Args:
        coordinates: The box's (top, left).
        size: Its (height, width), or one int for a square.

    >>> F.crop(np.arange(12).reshape(3, 4), (1, 2), 2)
    array([[ 6,  7],
           [10, 11]])
    """
    top, left = checks.sequence("coordinates", coordinates, checks.integer, (2,))
    box = checks.size("size", size)
    return image_stage(lambda image: [crop_inside(image, top, left, box)], geometric=True)(image, key=key)


def crop_inside(image: Image, top: int, left: int, box: tuple[int, int]) -> Window:
    height, width = image_size(image.shape)
    if top + box[0] > height or left + box[1] > width:
        raise ValueError(
            f"a crop of size {box} at {(top, left)} does not fit in an image of size {(height, width)}"
        )
    return Window.crop(top, left, box)


@transform
def center_crop(image: Array, size: Size, *, convention: str | None = None, key: KeyLike = None) -> Array:
    """Cut out the middle of an image, padding it with zeros where it is too small.

    Args:
        size: (height, width), or one int for a square.
        convention: By default an odd pixel is cut from the bottom or right, and padded at the top or left.
            "torchvision" rounds the corner to an even number instead, and pads at the bottom or right.

    >>> F.center_crop(np.array([[1, 2, 3, 4]]), (2, 2))
    array([[0, 0],
           [2, 3]])
    """
    box = checks.size("size", size)
    as_torchvision = checks.option("convention", convention, (None, "torchvision")) is not None

    def lower(image: Image) -> list[Step]:
        height, width = image_size(image.shape)
        inner = min(height, box[0]), min(width, box[1])
        top, left = (
            round(n / 2) if as_torchvision else n // 2 for n in (height - inner[0], width - inner[1])
        )
        window = Window.crop(top, left, inner)
        if inner == box:
            return [window]
        rows, columns = box[0] - inner[0], box[1] - inner[1]
        top, left = (n // 2 if as_torchvision else (n + 1) // 2 for n in (rows, columns))
        return [window, Padding(inner, left, top, columns - left, rows - top)]

    return image_stage(lower, geometric=True, keeps_pil=True)(image, key=key)


@transform
def random_crop(
    image: Array,
    size: Size,
    padding: int | Sequence[int] | None = None,
    pad_if_needed: bool = False,
    fill_value: FillValue = 0,
    padding_mode: Border = Border.CONSTANT,
    *,
    mask_fill: float = 0,
    key: KeyLike,
) -> Array:
    """Cut out a box at a uniformly drawn position.

    Args:
        size: (height, width), or one int for a square.
        padding: Added first: one width for all sides, (left and right, top and bottom), or
            (left, top, right, bottom).
        pad_if_needed: If the image is still too small, add the shortfall on both sides rather than fail.
        fill_value: For `Border.CONSTANT`: one value, or one per channel. A grey image takes the first.
        padding_mode: What the padding holds.
        mask_fill: What `fill_value` is to the image, for the target `mask`.

    >>> F.random_crop(np.zeros((32, 32, 3), np.uint8), 32, padding=4, key=0).shape
    (32, 32, 3)
    """
    box = checks.size("size", size)
    sides = check_sides(0 if padding is None else padding)
    checks.flag("pad_if_needed", pad_if_needed)
    border = check_border(fill_value, padding_mode, mask_fill)

    def draw(image: Image, key: Key) -> dict[str, Drawn]:
        height, width = image_size(image.shape)
        area = height + sides[1] + sides[3], width + sides[0] + sides[2]
        rows, columns = max(box[0] - area[0], 0), max(box[1] - area[1], 0)
        if (rows or columns) and not pad_if_needed:
            raise ValueError(
                f"the crop size {box} exceeds the image's, {area}; pass pad_if_needed=True to pad"
            )
        top, left = draw_corner(key, (area[0] + 2 * rows, area[1] + 2 * columns), box)
        return {"top": top, "left": left, "_needed": (columns, rows, columns, rows)}

    def lower(image: Image, top: Drawn, left: Drawn, _needed: Sides) -> Iterator[Step]:
        yield from border(image, sides)
        yield from border(image, _needed)
        yield Window.crop(top, left, box)

    return image_stage(lower, draw, geometric=True, keeps_pil=True, one_size=True)(image, key=key)


def draw_corner(key: Key, area: tuple[int, int], box: tuple[Drawn, Drawn]) -> tuple[Drawn, Drawn]:
    """A uniform (top, left) that keeps `box` inside `area`. It uses slot 0."""
    down, across = draws.words(key)
    return draws.below(down, area[0] - box[0] + 1), draws.below(across, area[1] - box[1] + 1)
