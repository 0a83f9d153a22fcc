"""Turn an image into the tokens of a vision transformer, and choose some of them to hide."""

import math
from typing import Any

import numpy as np

from ..._core import checks, draws, varying
from ..._core.arrays import Array, Shape, as_array, beside, fresh_copy, namespace
from ..._core.checks import Size
from ..._core.draws import Drawn
from ..._core.geometry import image_size
from ..._core.keys import Key, KeyLike, random_words
from ..._core.layout import doubt_layout
from ..._core.varying import Varying
from ..stages import Sample, Stage, transform
from ..stages.action import Action
from ..stages.base import ArrayStage, Values, joining, one_by_one

__all__ = ["patchify", "token_mask"]

_BLOCKS = 32  # These leave few patches uncovered, which then come in a random order.
_BLOCK_SHARES = 0.04, 0.2
_MOST_OBLONG = 10 / 3
_ROOT_SHARES = np.sqrt(np.interp(draws.quantiles(), (0, 1), _BLOCK_SHARES)).astype(np.float32)
_ROOT_RATIOS = (_MOST_OBLONG ** (draws.quantiles() - 0.5)).astype(np.float32)


@transform
def patchify(image: Array, patch_size: Size, *, is_hwc: bool = True, key: KeyLike = None) -> Array:
    """Cut an image into a grid of patches, and give them row by row as (..., patches, values).

    A patch's values go by row, column and channel, in either layout. The patches must fill the image.

    Args:
        patch_size: (height, width), or one int for a square.
        is_hwc: False for images of shape (..., C, H, W).

    >>> F.patchify(np.arange(8).reshape(2, 4), 2)
    array([[0, 1, 4, 5],
           [2, 3, 6, 7]])
    """
    return _Patchify(checks.size("patch_size", patch_size), checks.flag("is_hwc", is_hwc))(image, key=key)


@transform
def token_mask(
    image: Array,
    patch_size: Size,
    ratio: Varying = 0.75,
    *,
    blocks: bool = False,
    is_hwc: bool = True,
    key: KeyLike,
) -> tuple[Array, Array]:
    """The image as it is, and a flag for each of `patchify`'s patches that says whether to hide it.

    With named targets, the flags are added as `token_mask`.

    Args:
        ratio: The share of patches to hide. Their number is exactly that, rounded up.
        blocks: Hide whole boxes of patches until the number is reached, rather than scattered ones as MAE
            does (He et al., 2022). Each covers 4% to 20% of the image, with an aspect ratio from 0.3 to 3.3.
        is_hwc: False for images of shape (..., C, H, W).

    >>> _, hidden = F.token_mask(np.zeros((224, 224, 3)), 16, key=0)
    >>> hidden.shape, int(hidden.sum())
    ((196,), 147)
    """
    patch, ratio = checks.size("patch_size", patch_size), varying.probability("ratio", ratio)
    checks.flag("blocks", blocks)

    def hidden(grid: Shape, key: Key, ratio: Drawn) -> Array:
        count = math.prod(grid)
        ranks = draws.shuffled(key, count)
        if blocks:
            first = _first_blocks(key.fold_in(0), grid).reshape(ranks.shape)
            among_equals = namespace(first).where(first < _BLOCKS, np.arange(count, dtype=np.int32), ranks)
            ranks = (first * count + among_equals).argsort().argsort()
        return ranks < draws.column(ratio) * count * (
            1 - 2**-20
        )  # A whole number stays one in any precision.

    stage = _TokenMask(Action(hidden, None, {"ratio": ratio}), patch, checks.flag("is_hwc", is_hwc))
    result: tuple[Array, Array] = stage(image, key=key)
    return result


def _first_blocks(key: Key, grid: Shape) -> Array:
    """For each patch, the number of the first block that covers it, or `_BLOCKS`."""
    for_shapes, for_places = random_words(None, key, 2 * _BLOCKS)
    xp, covered = namespace(for_shapes), []
    side = draws.pick(for_shapes[..., ::2], _ROOT_SHARES) * np.float32(math.sqrt(math.prod(grid)))
    for axis, length in enumerate(grid):
        stretch = draws.pick(for_shapes[..., 1::2], _ROOT_RATIOS[::-1] if axis else _ROOT_RATIOS)
        sides = draws.clip(draws.to_int(draws.rounded(side * stretch)), 1, length)
        places = np.arange(length) - draws.below(for_places[..., axis::2], length - sides + 1)[..., None]
        covered.append((places >= 0) & (places < sides[..., None]))
    inside = covered[0][..., :, None] & covered[1][..., None, :]
    return xp.min(xp.where(inside, np.arange(_BLOCKS, dtype=np.int32)[:, None, None], _BLOCKS), axis=-3)


def _grid(shape: Shape, patch: tuple[int, int], is_hwc: bool) -> Shape:
    """The rows and columns of patches in one sample."""
    if len(shape) < 2 or 0 in shape[-3:]:
        raise ValueError(f"expected an image of rank 2 or more that has pixels, got shape {shape}")
    doubt_layout(shape, is_hwc)
    size = image_size(shape) if is_hwc else shape[-2:]
    if size[0] % patch[0] or size[1] % patch[1]:
        raise ValueError(
            f"patches of size {patch} do not fill an image of size {size}; resize or pad it first"
        )
    return size[0] // patch[0], size[1] // patch[1]


class _Patchify(ArrayStage):
    def __init__(self, patch: tuple[int, int], is_hwc: bool) -> None:
        self._patch, self._is_hwc = patch, is_hwc

    def with_channels_first(self) -> Stage:
        return _Patchify(self._patch, False)

    def apply(self, inputs: Values, key: Any, batch_axes: int) -> Values:
        return tuple(self._cut(as_array(x), batch_axes) for x in inputs)

    def _cut(self, x: Array, batch_axes: int) -> Array:
        xp, (height, width) = namespace(x), self._patch
        rows, columns = _grid(tuple(x.shape[batch_axes:]), self._patch, self._is_hwc)
        x = x[..., None] if x.ndim - batch_axes == 2 else x if self._is_hwc else xp.moveaxis(x, -3, -1)
        leading, channels = x.shape[:-3], x.shape[-1]
        patches = xp.moveaxis(xp.reshape(x, (*leading, rows, height, columns, width, channels)), -4, -3)
        return xp.reshape(fresh_copy(patches), (*leading, rows * columns, height * width * channels))


class _TokenMask(Stage):
    random = True

    def __init__(self, action: Action, patch: tuple[int, int], is_hwc: bool) -> None:
        self._action, self._patch, self._is_hwc = action, patch, is_hwc
        self.borrows = action.anchor(None) is None

    def with_channels_first(self) -> Stage:
        return _TokenMask(self._action, self._patch, False)

    def run(self, sample: Sample, key: Any) -> Sample:
        if sample.is_ragged:
            return one_by_one(self, sample, key)
        axes = sample.batch_axes
        image = as_array(sample.targets[sample.image_names()[0]] if sample.names else sample.values[0])
        grid = _grid(tuple(image.shape[axes:]), self._patch, self._is_hwc)
        flags = self._action(grid, key, tuple(image.shape[:axes]))
        flags = beside(flags, joining(image, self._action.anchor(key)))
        if sample.names:
            return sample.with_targets(sample.targets | {"token_mask": flags})
        return Sample((*sample.values, flags), axes)
