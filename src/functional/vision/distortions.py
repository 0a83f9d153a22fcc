"""Dense warps: elastic, grid and lens distortion."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core import checks, draws, varying
from ..._core.arrays import Array, Shape, beside, namespace
from ..._core.checks import Size
from ..._core.draws import Drawn
from ..._core.dtypes import cast
from ..._core.enums import Border, Inter
from ..._core.geometry import image_size
from ..._core.keys import Key, KeyLike, random_words
from ..._core.varying import Varying
from ..primitives.projection import project
from ..stages import Image, Step, image_stage, transform
from .custom import warp_by_field
from .fills import FillValue
from .warps import WarpOptions

__all__ = ["lens_distortion", "random_elastic", "random_grid_distortion"]

_CONVENTIONS = (None, "albumentations")
_MOST_SIGMA = 1e4
_PIXELS_IN_A_BLOCK = 64
_MOST_BLOCKS = 32
_MOST_CELLS = 1000
_CELLS_PER_SIGMA = 2  # Noise is drawn this finely, which keeps the shifts' deviation to within 1%.


@transform
def random_elastic(
    image: Array,
    alpha: Varying | Sequence[Varying] = 25.0,
    sigma: float = 5.0,
    *,
    noise: str = "uniform",
    same_field: bool = False,
    kernel_size: int | None = None,
    interpolation: Inter = Inter.BILINEAR,
    fill_value: FillValue = 0,
    mask_fill: float = 0,
    padding_mode: Border = Border.CONSTANT,
    convention: str | None = None,
    key: KeyLike,
) -> Array:
    """Shift each pixel by `alpha` times noise that a Gaussian has blurred (Simard et al., 2003).

    Away from the edges, uniform noise gives shifts with a deviation of `0.163 alpha / sigma` pixels.

    Args:
        alpha: One number, or (along x, along y). torchvision's is twice this.
        sigma: The deviation of the blur, in pixels.
        noise: "uniform" from -1 to 1, or "normal", scaled so that its largest value is about 1.
        same_field: Use the same noise along x and y.
        kernel_size: The odd width of the blur; by default it reaches 4 `sigma` each way.
        interpolation: See `Inter`.
        fill_value: What lies outside the image: one value, or one per channel.
        mask_fill: What `fill_value` is to the image, for the target `mask`.
        padding_mode: What lies outside the image, if not the fill.
        convention: "albumentations" repeats the noise's edge rather than mirror it, so edges move more.

    >>> F.random_elastic(np.zeros((32, 32, 3), np.uint8), key=0).shape
    (32, 32, 3)
    """
    alphas = (
        checks.sequence("alpha", alpha, varying.number, (2,))
        if checks.is_sequence(alpha)
        else varying.number("alpha", alpha)
    )
    spread = checks.number("sigma", checks.positive("sigma", sigma), high=_MOST_SIGMA)
    width = (
        int(8 * spread + 1) | 1
        if kernel_size is None
        else checks.integer("kernel_size", kernel_size, 1, int(8 * _MOST_SIGMA + 1))
    )
    if width % 2 == 0:
        raise ValueError(f"kernel_size must be odd, got {kernel_size}")
    is_normal, fields = (
        checks.option("noise", noise, ("uniform", "normal")) == "normal",
        2 - checks.flag("same_field", same_field),
    )
    edge = Border.EDGE if checks.option("convention", convention, _CONVENTIONS) else Border.REFLECT
    options = WarpOptions.checked("interpolation", interpolation, fill_value, mask_fill, padding_mode)

    def lower(image: Image, key: Key, alpha: Drawn) -> list[Step]:
        like, size = image.like(), image_size(image.shape)
        down, across = (_blur_of_cells(length, spread, width, edge) for length in size)
        cells = down[-1][0].stop, across[-1][0].stop
        gain = (math.sqrt(3) / _largest_normal(fields * size[0] * size[1]) if is_normal else 1) / 2**15
        words = random_words(like, key, (cells[0] * cells[1] + 1) // 2)[:fields] * (2 // fields)

        def along_rows(word: Array, own: Drawn) -> Array:
            values = _centred_halves(word, like, (*image.batch, *cells)) * _for_fields(own * gain, like)
            parts = (project(values[..., part], beside(blur, like).mT) for part, blur in across)
            return _joined(parts, -1, size[1])

        def along_columns(values: Array) -> Array:
            return _joined(
                (project(beside(blur, like), values[..., part, :]) for part, blur in down), -2, size[0]
            )

        shifts = list(map(along_rows, words, alpha if type(alpha) is tuple else (alpha, alpha)))
        del words
        return [options.displacement(image, *(along_columns(shifts.pop(0)) for _ in range(2)))]

    return image_stage(lower, geometric=True, keeps_pil=True, one_size=True, alpha=alphas)(image, key=key)


def _centred_halves(words: Array, like: Array, shape: Shape) -> Array:
    """Floats of `shape`, uniform about zero, from the sixteen bits in each half of the words."""
    xp = namespace(like)
    halves = xp.concat(
        [beside(cast(half, "float32"), like) for half in (words >> 16, words & 0xFFFF)], axis=-1
    )
    return xp.reshape(halves[..., : shape[-2] * shape[-1]], shape) - (2**15 - 0.5)


def _joined(parts: Iterator[Array], axis: int, length: int) -> Array:
    """`concat`. On the host each part is dropped once in place, as a field is larger than its image."""
    first = next(parts)
    if type(first) is not np.ndarray:
        return namespace(first).concat([first, *parts], axis=axis)
    whole, start = np.empty((*first.shape[:axis], length, *first.shape[axis:][1:]), first.dtype), 0
    for part in chain([first], parts):
        whole.swapaxes(axis, 0)[start : start + part.shape[axis]] = part.swapaxes(axis, 0)
        start += part.shape[axis]
    return whole


@lru_cache(maxsize=64)
def _blur_of_cells(
    length: int, sigma: float, width: int, edge: Border
) -> list[tuple[slice, NDArray[np.float32]]]:
    """A blur along one axis. For each block of pixels: the cells that it reads, and (pixels, cells) weights.

    A blur much wider than a cell treats its pixels alike, so one value with the variance of their sum stands
    for them. The end pixels, which a repeated edge weighs heavily, are cells of their own.
    """
    step = max(int(min(sigma / _CELLS_PER_SIGMA, width / 16)), 1)
    cell_of = (np.arange(length) + step - 1) // step
    cell_of[-1] = cell_of[-2] + 1 if length > 1 else 0
    taps = np.exp(-0.5 * ((np.arange(width) - width // 2) / sigma) ** 2)
    sources, scales = (
        np.pad(cell_of, width // 2, edge.value),
        1 / (taps.sum() * np.sqrt(np.bincount(cell_of))),
    )
    block, blocks = max(_PIXELS_IN_A_BLOCK, length // _MOST_BLOCKS), []
    for start in range(0, length, block):
        read = sources[start : start + block + width - 1]
        part = slice(int(read.min()), int(read.max()) + 1)
        windows = np.lib.stride_tricks.sliding_window_view(read - part.start, width)
        weights = np.stack([np.bincount(cells, taps, part.stop - part.start) for cells in windows])
        blocks.append((part, (weights * scales[part]).astype(np.float32)))
    return blocks


def _largest_normal(count: int) -> float:
    """About the expected largest magnitude among `count` normal values, by Gumbel's limit."""
    root = math.sqrt(2 * math.log(2 * count + 2))
    return root + (np.euler_gamma - math.log(2 * math.pi * root**2) / 2) / root


def _for_fields(value: Drawn, like: Array) -> Drawn:
    """One number for each sample, ready to broadcast against (..., H, W)."""
    return value if draws.is_number(value) else cast(beside(value, like), "float32")[..., None, None]


@transform
def random_grid_distortion(
    image: Array,
    cells: Size = 5,
    stretch: Sequence[float] = (-0.3, 0.3),
    *,
    normalized: bool = True,
    interpolation: Inter = Inter.BILINEAR,
    fill_value: FillValue = 0,
    mask_fill: float = 0,
    padding_mode: Border = Border.CONSTANT,
    convention: str | None = None,
    key: KeyLike,
) -> Array:
    """Cut the result into a grid, and let each row and column of it show a wider or a narrower strip.

    Args:
        cells: The number of (rows, columns), or one int for both.
        stretch: The range of the share by which a strip is wider than its cell, drawn uniformly.
        normalized: Scale the strips so that together they show the whole image.
        convention: "albumentations" rounds the cells down to whole pixels, adds one for what is left, and
            reads the end of each strip twice.

    >>> F.random_grid_distortion(np.zeros((32, 32, 3), np.uint8), key=0).shape
    (32, 32, 3)
    """
    counts, (low, high) = checks.size("cells", cells), checks.interval("stretch", stretch, -1, _MOST_CELLS)
    checks.integer("cells", max(counts), 1, _MOST_CELLS)
    checks.flag("normalized", normalized)
    whole_pixels = checks.option("convention", convention, _CONVENTIONS) is not None
    options = WarpOptions.checked("interpolation", interpolation, fill_value, mask_fill, padding_mode)

    def draw(image: Image, key: Key) -> dict[str, Drawn]:
        slots = np.arange(max(counts) + 1, dtype=np.uint32)
        words = draws.words(key if key.is_single else key.at((..., None)), slots)
        rows, columns = (
            draws.uniform(w[..., : n + whole_pixels], 1 + low, 1 + high)
            for w, n in zip(words, counts, strict=True)
        )
        return {"rows": rows, "columns": columns}

    def shifts(widths: Array, length: int, count: int) -> Array:
        if whole_pixels and length < count:
            raise ValueError(f"a side of {length} pixels is too short for {count} cells")
        xp, (passed, sizes, own) = namespace(widths), _strips(length, count, whole_pixels)
        if normalized:
            widths = widths * sizes
            widths = widths * (length / xp.maximum(xp.sum(widths, axis=-1, keepdims=True), 1e-6))
        else:
            widths = widths * sizes[0]
        return xp.sum(widths[..., None, :] * passed, axis=-1) - own

    def lower(image: Image, rows: Drawn, columns: Drawn) -> list[Step]:
        like, size = image.like(), image_size(image.shape)
        down, across = (beside(x, like) for x in map(shifts, (rows, columns), size, counts))
        fields = (
            namespace(like).broadcast_to(x, (*image.batch, *size))
            for x in (across[..., None, :], down[..., None])
        )
        return [options.displacement(image, *fields)]

    return image_stage(lower, draw, geometric=True, keeps_pil=True, one_size=True)(image, key=key)


@lru_cache(maxsize=64)
def _strips(length: int, count: int, whole_pixels: bool) -> tuple[NDArray[np.float32], ...]:
    """The share of each cell that lies before each pixel, the cells' lengths, and each pixel's own place."""
    step = length // count if whole_pixels else length / count
    starts = np.arange(count + whole_pixels) * step
    sizes, own = np.minimum(length - starts, step), np.arange(length) + (0 if whole_pixels else 0.5)
    passed = (own[:, None] - starts) / (np.maximum(sizes - 1, 1) if whole_pixels else sizes)
    return tuple(x.astype(np.float32) for x in (passed.clip(0, 1), sizes, own))


@transform
def lens_distortion(
    image: Array,
    strength: Varying,
    *,
    model: str = "camera",
    interpolation: Inter = Inter.BILINEAR,
    fill_value: FillValue = 0,
    mask_fill: float = 0,
    padding_mode: Border = Border.CONSTANT,
    convention: str | None = None,
    key: KeyLike = None,
) -> Array:
    """Bend an image about its middle: each pixel reads it `1 + strength * f` times as far out.

    Args:
        strength: Above 0 gives a barrel, and below 0 a pincushion.
        model: For "camera", `f` is `r^2 + r^4`, with `r` in shares of the width and height. For "fisheye" it
            is `r^2`, with `r` = 1 at the corners.
        convention: With "albumentations", the middle of the input lies half a pixel further down and right.
            For "fisheye", so does that of the result.

    >>> F.lens_distortion(np.uint8([[0, 30, 60, 90, 120]]), -0.5, model="fisheye")
    array([[ 18,  32,  60,  88, 102]], dtype=uint8)
    """
    is_camera = checks.option("model", model, ("camera", "fisheye")) == "camera"
    half = 0.5 if checks.option("convention", convention, _CONVENTIONS) else 0.0
    shift, off_centre = (half, 0.0) if is_camera else (0.0, half)

    def field(grid: Any, strength: Drawn) -> tuple[Array, Array]:
        width, height = grid[0].shape[-1], grid[1].shape[-2]
        x, y = grid[0] - (width / 2 + off_centre), grid[1] - (height / 2 + off_centre)
        wide, tall = (width, height) if is_camera else (math.hypot(width, height) / 2,) * 2
        bend = (x / wide) ** 2 + (y / tall) ** 2
        if is_camera:
            bend = bend * (bend + 1)
        shifts = bend * (x * strength), bend * (y * strength)
        return (shifts[0] + shift, shifts[1] + shift) if shift else shifts

    return warp_by_field(
        field,
        interpolation=interpolation,
        fill_value=fill_value,
        mask_fill=mask_fill,
        padding_mode=padding_mode,
        strength=varying.number("strength", strength),
    )(image, key=key)
