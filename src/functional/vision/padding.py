"""Put a border around an image."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from ..._core import checks
from ..._core.arrays import Array
from ..._core.checks import Size
from ..._core.enums import Border
from ..._core.geometry import Padding, image_size
from ..._core.keys import KeyLike
from ..stages import Image, Step, image_stage, transform
from .fills import FillValue, check_fill, fill_for

__all__ = ["pad", "pad_to_size"]

Sides: TypeAlias = tuple[int, int, int, int]  # Left, top, right, bottom.


@transform
def pad(
    image: Array,
    padding: int | Sequence[int],
    fill_value: FillValue = 0,
    padding_mode: Border = Border.CONSTANT,
    *,
    mask_fill: float = 0,
    key: KeyLike = None,
) -> Array:
    """Put a border around an image.

    Args:
        padding: One width for all sides, (left and right, top and bottom), or (left, top, right, bottom).
        fill_value: For `Border.CONSTANT`: one value, or one per channel. A grey image takes the first.
        padding_mode: What the border holds.
        mask_fill: What `fill_value` is to the image, for the target `mask`.

    >>> F.pad(np.array([[1, 2]]), (1, 0, 0, 1), fill_value=9)
    array([[9, 1, 2],
           [9, 9, 9]])
    """
    sides, border = check_sides(padding), check_border(fill_value, padding_mode, mask_fill)
    return image_stage(lambda image: border(image, sides), geometric=True, keeps_pil=True)(image, key=key)


@transform
def pad_to_size(
    image: Array,
    size: Size,
    offset: int | Sequence[int] | None = None,
    fill_value: FillValue = 0,
    padding_mode: Border = Border.CONSTANT,
    *,
    mask_fill: float = 0,
    key: KeyLike = None,
) -> Array:
    """Pad an image, as `pad` does, until it has a given size.

    Args:
        size: (height, width), or one int for a square. The image must fit.
        offset: The padding at the (top, left), or one int for both. By default the image is centred, with an
            odd pixel at the bottom or right.

    >>> F.pad_to_size(np.array([[7]]), (2, 3))
    array([[0, 7, 0],
           [0, 0, 0]])
    """
    target = checks.size("size", size)
    centred = offset is None or (checks.is_sequence(offset) and len(offset) == 0)  # type: ignore[arg-type]
    corner = () if centred else checks.one_or_more("offset", offset, checks.integer, (2,))
    border = check_border(fill_value, padding_mode, mask_fill)

    def lower(image: Image) -> list[Step]:
        height, width = image_size(image.shape)
        rows, columns = target[0] - height, target[1] - width
        top, left = (rows // 2, columns // 2) if centred else (corner[0], corner[-1])
        if top > rows or left > columns or min(rows, columns) < 0:
            place = "" if centred else f" at offset {(top, left)}"
            raise ValueError(f"an image of size {(height, width)}{place} does not fit in size {target}")
        return border(image, (left, top, columns - left, rows - top))

    return image_stage(lower, geometric=True)(image, key=key)


def check_sides(padding: Any) -> Sides:
    widths = checks.one_or_more("padding", padding, checks.integer)
    if checks.is_sequence(padding) and len(widths) not in (2, 4):
        raise ValueError(f"padding must be an int, or hold 2 or 4 values, got {padding!r}")
    left, top, right, bottom = widths * (4 // len(widths))
    return left, top, right, bottom


def check_border(
    fill_value: FillValue, padding_mode: Border, mask_fill: float
) -> Callable[[Image, Sides], list[Step]]:
    fill, mask_fill = check_fill("fill_value", fill_value), checks.number("mask_fill", mask_fill)
    checks.member("padding_mode", padding_mode, Border)

    def steps(image: Image, sides: Sides) -> list[Step]:
        if not any(sides):
            return []
        return [Padding(image_size(image.shape), *sides, padding_mode, fill_for(image, fill), mask_fill)]

    return steps
