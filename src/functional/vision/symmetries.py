"""Quarter turns and their mirror images, which only copy pixels."""

from collections.abc import Sequence

from ..._core import checks, draws
from ..._core.arrays import Array
from ..._core.draws import Drawn
from ..._core.enums import Inter
from ..._core.geometry import Warp, image_size
from ..._core.homography import Homography
from ..._core.keys import Key, KeyLike
from ..stages import Image, Stage, Step, image_stage, transform
from ..stages.action import Action
from ..stages.choice import Choice
from .flipping import flip_steps

__all__ = ["quarter_turn", "random_quarter_turn", "random_symmetry", "transpose"]


@transform
def quarter_turn(image: Array, turns: int = 1, *, key: KeyLike = None) -> Array:
    """Turn an image counter-clockwise by 90 degrees, `turns` times. An odd number swaps height and width.

    >>> F.quarter_turn(np.array([[1, 2, 3], [4, 5, 6]]))
    array([[3, 6],
           [2, 5],
           [1, 4]])
    """
    return _symmetry(checks.integer("turns", turns, -checks.INT32_MAX) % 4, False)(image, key=key)


@transform
def transpose(image: Array) -> Array:
    """Swap the rows and the columns of an image.

    >>> F.transpose(np.array([[1, 2], [3, 4]]))
    array([[1, 3],
           [2, 4]])
    """
    return _symmetry(1, True)(image)


@transform
def random_quarter_turn(image: Array, *, key: KeyLike) -> Array:
    """`quarter_turn` 0 to 3 times, each as likely as any other. Under `jit` the image must be square.

    >>> len({str(F.random_quarter_turn([[1, 2], [3, 4]], key=k)) for k in range(40)})
    4
    """
    return _any_of([False])(image, key=key)


@transform
def random_symmetry(image: Array, *, key: KeyLike) -> Array:
    """One of the eight symmetries of a square: `random_quarter_turn`, half the time after a horizontal flip.

    >>> len({str(F.random_symmetry([[1, 2], [3, 4]], key=k)) for k in range(80)})
    8
    """
    return _any_of([False, True])(image, key=key)


def _any_of(mirrorings: Sequence[bool]) -> Stage:
    branches = [_symmetry(turns, mirrored) for mirrored in mirrorings for turns in range(4)]

    def draw(_: None, key: Key) -> dict[str, Drawn]:
        index = draws.one_of(key, len(branches))
        return {"_index": index, "turns": index % 4} | ({"mirrored": index > 3} if any(mirrorings) else {})

    return Choice(Action(lambda _, _index: _index, draw, {}), branches)


def _symmetry(turns: int, mirrored: bool) -> Stage:
    # Whether the input's rows and columns are read backwards.
    up, back = int(turns > 1), int((turns in (1, 2)) != mirrored)

    def lower(image: Image) -> list[Step]:
        if turns % 2 == 0:
            return [*flip_steps(image, up, True), *flip_steps(image, back, False)]
        height, width = image_size(image.shape)
        backward = Homography(0, 1 - 2 * back, back * (width - 1), 1 - 2 * up, 0, up * (height - 1))
        return [Warp(backward, (width, height), Inter.NEAREST)]

    return image_stage(lower, geometric=True, keeps_pil=True)
