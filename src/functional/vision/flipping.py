"""Mirror images."""

from functools import lru_cache

from ..._core import checks, draws
from ..._core.arrays import Array
from ..._core.draws import Drawn
from ..._core.finish import NO_FINISH
from ..._core.geometry import Span, Window, image_size
from ..._core.keys import Key, KeyLike
from ..._core.layout import doubt_layout
from ..._core.notes import note
from ..primitives.resample import resample
from ..stages import Image, ImageStage, Part, Stage, Step


def horizontal_flip(image: Array) -> Array:
    """Mirror an image from left to right.

    >>> F.horizontal_flip(np.array([[1, 2], [3, 4]]))
    array([[2, 1],
           [4, 3]])
    """
    return prepare_flip(vertical=False)(image)


def vertical_flip(image: Array) -> Array:
    """Mirror an image from top to bottom.

    >>> F.vertical_flip(np.array([[1, 2], [3, 4]]))
    array([[3, 4],
           [1, 2]])
    """
    return prepare_flip(vertical=True)(image)


def random_horizontal_flip(image: Array, prob: float = 0.5, *, key: KeyLike) -> Array:
    """Mirror an image from left to right with probability `prob`.

    >>> [F.random_horizontal_flip([[1, 2]], key=k).tolist() for k in range(3)]
    [[[2, 1]], [[2, 1]], [[1, 2]]]
    """
    return prepare_random_flip(prob, vertical=False)(image, key=key)


def random_vertical_flip(image: Array, prob: float = 0.5, *, key: KeyLike) -> Array:
    """Mirror an image from top to bottom with probability `prob`.

    >>> F.random_vertical_flip([[1], [2]], 1.0, key=0).tolist()
    [[2], [1]]
    """
    return prepare_random_flip(prob, vertical=True)(image, key=key)


def prepare_flip(*, vertical: bool) -> Stage:
    return ImageStage.of(lambda image, key: flip_steps(image, 1, vertical), geometric=True)


def prepare_random_flip(prob: float, *, vertical: bool) -> Stage:
    prob = checks.probability("prob", prob)
    name = "RandomVerticalFlip" if vertical else "RandomHorizontalFlip"

    def draw(key: Key) -> Drawn:
        flipped = draws.coin(key, prob)
        note(name, applied=flipped == 1)
        return flipped

    def lower(image: Image, key: Key) -> list[Step]:
        return flip_steps(image, draw(key), vertical)

    def shortcut(image: Array, key: Key) -> Array:
        doubt_layout(image.shape)
        if not draw(key):
            return image.copy()
        if vertical:
            return image[::-1].copy()
        return resample(image, _mirror(*image.shape[:2], 1, False), NO_FINISH)

    return ImageStage(Part(lower, random=True, geometric=True, keeps_pil=True), shortcut=shortcut)


def flip_steps(image: Image, flipped: Drawn, vertical: bool) -> list[Step]:
    if type(flipped) is int and not flipped:
        return []
    height, width = image_size(image.shape)
    return [(_mirror if type(flipped) is int else _mirror.__wrapped__)(height, width, flipped, vertical)]


@lru_cache(maxsize=256)
def _mirror(height: int, width: int, flipped: Drawn, vertical: bool) -> Window:
    rows, columns = (flipped, 0) if vertical else (0, flipped)
    return Window.copy(_span(height, rows), _span(width, columns))


def _span(length: int, backwards: Drawn) -> Span:
    return Span(backwards * (length - 1), 1 - 2 * backwards, length)
