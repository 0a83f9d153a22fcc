"""Mirror images."""

from functools import lru_cache

from ..._core import draws, varying
from ..._core.arrays import Array
from ..._core.draws import Drawn
from ..._core.geometry import Span, Window, image_size
from ..._core.keys import KeyLike
from ..._core.varying import Varying
from ..stages import Image, Stage, Step, image_stage, transform
from ..stages.action import toss

__all__ = ["horizontal_flip", "random_horizontal_flip", "random_vertical_flip", "vertical_flip"]


@transform
def horizontal_flip(image: Array) -> Array:
    """Mirror an image from left to right.

    >>> F.horizontal_flip(np.array([[1, 2], [3, 4]]))
    array([[2, 1],
           [4, 3]])
    """
    return _flip(vertical=False)(image)


@transform
def vertical_flip(image: Array) -> Array:
    """Mirror an image from top to bottom.

    >>> F.vertical_flip(np.array([[1, 2], [3, 4]]))
    array([[3, 4],
           [1, 2]])
    """
    return _flip(vertical=True)(image)


@transform
def random_horizontal_flip(image: Array, prob: Varying = 0.5, *, key: KeyLike) -> Array:
    """Mirror an image from left to right with probability `prob`.

    >>> [F.random_horizontal_flip([[1, 2]], key=k).tolist() for k in range(3)]
    [[[2, 1]], [[2, 1]], [[1, 2]]]
    """
    return _random_flip(prob, vertical=False)(image, key=key)


@transform
def random_vertical_flip(image: Array, prob: Varying = 0.5, *, key: KeyLike) -> Array:
    """Mirror an image from top to bottom with probability `prob`.

    >>> F.random_vertical_flip([[1], [2]], 1.0, key=0).tolist()
    [[2], [1]]
    """
    return _random_flip(prob, vertical=True)(image, key=key)


def _flip(*, vertical: bool) -> Stage:
    return image_stage(lambda image: flip_steps(image, 1, vertical), geometric=True, any_sizes=True)


def _random_flip(prob: Varying, *, vertical: bool) -> Stage:
    def lower(image: Image, applied: Drawn) -> list[Step]:
        return flip_steps(image, draws.to_int(applied), vertical)

    return image_stage(
        lower, toss, geometric=True, any_sizes=True, keeps_pil=True, prob=varying.probability("prob", prob)
    )


def flip_steps(image: Image, flipped: Drawn, vertical: bool) -> list[Step]:
    if type(flipped) is int and not flipped:
        return []
    height, width = image_size(image.shape)
    is_fixed = type(flipped) is type(height) is type(width) is int
    return [(_mirror if is_fixed else _mirror.__wrapped__)(height, width, flipped, vertical)]


@lru_cache(maxsize=256)
def _mirror(height: int, width: int, flipped: Drawn, vertical: bool) -> Window:
    rows, columns = (flipped, 0) if vertical else (0, flipped)
    return Window.copy(_span(height, rows), _span(width, columns))


def _span(length: int, backwards: Drawn) -> Span:
    return Span(backwards * (length - 1), 1 - 2 * backwards, length)
