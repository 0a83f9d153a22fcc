"""Cut a box out of an image."""

from collections.abc import Iterator, Sequence

from ..._core import checks, draws
from ..._core.arrays import Array
from ..._core.checks import Size
from ..._core.draws import Drawn
from ..._core.enums import Border
from ..._core.geometry import Padding, Window, image_size
from ..._core.keys import Key, KeyLike
from ..._core.layout import doubt_layout
from ..._core.notes import note
from ..stages import Image, ImageStage, Part, Stage, Step
from .fills import FillValue
from .padding import check_sides, prepare_border


def crop(image: Array, coordinates: Sequence[int], size: Size) -> Array:
    """Cut out a box, which must lie inside the image.

    Args:
        coordinates: The box's (top, left).
        size: Its (height, width), or one int for a square.

    >>> F.crop(np.arange(12).reshape(3, 4), (1, 2), 2)
    array([[ 6,  7],
           [10, 11]])
    """
    return prepare_crop(coordinates, size)(image)


def prepare_crop(coordinates: Sequence[int], size: Size) -> Stage:
    top, left = checks.sequence("coordinates", coordinates, checks.integer, (2,))
    box = checks.size("size", size)
    return ImageStage.of(lambda image, key: [crop_inside(image, top, left, box)], geometric=True)


def crop_inside(image: Image, top: int, left: int, box: tuple[int, int]) -> Window:
    height, width = image_size(image.shape)
    if top + box[0] > height or left + box[1] > width:
        raise ValueError(
            f"a crop of size {box} at {(top, left)} does not fit in an image of size {(height, width)}"
        )
    return Window.crop(top, left, box)


def center_crop(image: Array, size: Size) -> Array:
    """Cut out the middle of an image, padding it with zeros where it is too small.

    Args:
        size: (height, width), or one int for a square.

    >>> F.center_crop(np.array([[1, 2, 3, 4]]), (2, 2))
    array([[0, 0],
           [2, 3]])
    """
    return prepare_center_crop(size)(image)


def prepare_center_crop(size: Size) -> Stage:
    box = checks.size("size", size)

    def lower(image: Image, key: None) -> list[Step]:
        height, width = image_size(image.shape)
        inner = min(height, box[0]), min(width, box[1])
        window = Window.crop((height - inner[0]) // 2, (width - inner[1]) // 2, inner)
        if inner == box:
            return [window]
        rows, columns = box[0] - inner[0], box[1] - inner[1]
        return [window, Padding(inner, (columns + 1) // 2, (rows + 1) // 2, columns // 2, rows // 2)]

    return ImageStage.of(lower, geometric=True, keeps_pil=True)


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
    return prepare_random_crop(size, padding, pad_if_needed, fill_value, padding_mode, mask_fill)(
        image, key=key
    )


def prepare_random_crop(
    size: Size,
    padding: int | Sequence[int] | None,
    pad_if_needed: bool,
    fill_value: FillValue,
    padding_mode: Border,
    mask_fill: float = 0,
) -> Stage:
    box = checks.size("size", size)
    sides = check_sides(0 if padding is None else padding)
    checks.flag("pad_if_needed", pad_if_needed)
    border = prepare_border(fill_value, padding_mode, mask_fill)
    is_padded = any(sides)

    def lower(image: Image, key: Key) -> Iterator[Step]:
        if is_padded:
            yield from border(image, sides)
        area = image_size(image.shape)
        if box[0] > area[0] or box[1] > area[1]:
            if not pad_if_needed:
                raise ValueError(
                    f"the crop size {box} exceeds the image's, {area}; pass pad_if_needed=True to pad"
                )
            rows, columns = max(box[0] - area[0], 0), max(box[1] - area[1], 0)
            yield from border(image, (columns, rows, columns, rows))
            area = image_size(image.shape)
        yield Window.crop(*draw(key, area), box)

    def draw(key: Key, area: tuple[int, int]) -> tuple[Drawn, Drawn]:
        top, left = draw_corner(key, area, box)
        note("RandomCrop", top=top, left=left)
        return top, left

    def shortcut(image: Array, key: Key) -> Array | None:
        height, width, _ = shape = image.shape
        if is_padded or box[0] > height or box[1] > width:
            return None
        doubt_layout(shape)
        top, left = draw(key, (height, width))
        return image[top : top + box[0], left : left + box[1]].copy()

    return ImageStage(
        Part(lower, random=True, geometric=True, keeps_pil=True, one_size=True), shortcut=shortcut
    )


def draw_corner(key: Key, area: tuple[int, int], box: tuple[Drawn, Drawn]) -> tuple[Drawn, Drawn]:
    """A uniform (top, left) that keeps `box` inside `area`. It uses slot 0."""
    down, across = draws.words(key)
    return draws.below(down, area[0] - box[0] + 1), draws.below(across, area[1] - box[1] + 1)
