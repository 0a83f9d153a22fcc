"""Sharpen and blur."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...._core import checks, draws
from ...._core.arrays import Array
from ...._core.draws import Drawn
from ...._core.keys import KeyLike
from ...._core.layout import doubt_layout
from ...._core.notes import note
from ...primitives.image_filters import blur, sharpen
from ...stages import Image, Replace, Stage, Step
from .checking import check_factor, check_factors, check_numbers
from .lowering import as_vector, color_stage, draw_applied

_LARGEST_KERNEL = 4095


def adjust_sharpness(image: Array, sharpness_factor: float) -> Array:
    """Scale each pixel's distance from a 3 by 3 smoothing: 0 gives that, 1 the image, and more sharpens.

    The outermost pixels stay as they are.

    >>> F.adjust_sharpness(np.pad(np.uint8([[130]]), 1), 0)[1]
    array([ 0, 50,  0], dtype=uint8)
    """
    return prepare_adjust_sharpness(sharpness_factor)(image)


def random_adjust_sharpness(image: Array, degree: float, prob: float = 0.5, *, key: KeyLike) -> Array:
    """With probability `prob`, do as `adjust_sharpness` does with the factor `degree`.

    >>> F.random_adjust_sharpness(np.pad(np.uint8([[130]]), 1), 2, 1.0, key=0)[1]
    array([  0, 210,   0], dtype=uint8)
    """
    return prepare_random_adjust_sharpness(degree, prob)(image, key=key)


def random_sharpness(image: Array, degrees: Sequence[float] = (0.1, 1.9), *, key: KeyLike) -> Array:
    """Do as `adjust_sharpness` does, with a factor drawn uniformly from `degrees`.

    >>> F.random_sharpness(np.pad(np.uint8([[130]]), 1), (0.5, 0.5), key=0)[1]
    array([ 0, 90,  0], dtype=uint8)
    """
    return prepare_random_sharpness(degrees)(image, key=key)


def prepare_adjust_sharpness(sharpness_factor: float) -> Stage:
    factor = check_factor("sharpness_factor", sharpness_factor)
    return color_stage(lambda image, key: sharpness_steps(image, factor), check_numbers)


def prepare_random_adjust_sharpness(degree: float, prob: float) -> Stage:
    degree, prob = check_factor("degree", degree), checks.probability("prob", prob)

    def lower(image: Image, key: Any) -> list[Step]:
        applied = draw_applied("RandomAdjustSharpness", key, prob)
        return sharpness_steps(image, draws.where(applied == 1, degree, 1.0))

    return color_stage(lower, check_numbers, random=True)


def prepare_random_sharpness(degrees: Sequence[float]) -> Stage:
    low, high = check_factors("degrees", degrees)

    def lower(image: Image, key: Any) -> list[Step]:
        factor = draws.uniform(draws.words(key)[0], low, high)
        note("RandomSharpness", factor=factor)
        return sharpness_steps(image, factor)

    return color_stage(lower, check_numbers, random=True, keeps_pil=True)


def sharpness_steps(image: Image, factor: Drawn) -> list[Step]:
    doubt_layout(image.shape)
    if type(factor) is float and factor == 1:
        return []
    return [Replace(sharpen(image.pixels(), as_vector(factor)))]


def gaussian_blur(
    image: Array, kernel_size: int | Sequence[int], sigma: float | Sequence[float] | None = None
) -> Array:
    """Blur with a Gaussian. The image is mirrored about its outermost pixels.

    Args:
        kernel_size: An odd number, or two as (width, height).
        sigma: The standard deviation in pixels, or two as (across, down). For None or 0 it is
            `0.3 * ((size - 1) / 2 - 1) + 0.8`, from the kernel's size on that axis.

    >>> F.gaussian_blur(np.array([[0, 0, 100, 0, 0]], np.uint8), 3)
    array([[ 0, 24, 52, 24,  0]], dtype=uint8)
    """
    return prepare_gaussian_blur(kernel_size, sigma)(image)


def prepare_gaussian_blur(kernel_size: int | Sequence[int], sigma: float | Sequence[float] | None) -> Stage:
    sizes = checks.one_or_more("kernel_size", kernel_size, _check_kernel_size, (1, 2))
    sigmas = checks.one_or_more("sigma", 0 if sigma is None else sigma, check_factor, (1, 2))
    across, down = _gaussian(sizes[0], sigmas[0]), _gaussian(sizes[-1], sigmas[-1])

    def lower(image: Image, key: None) -> list[Step]:
        doubt_layout(image.shape)
        return [Replace(blur(image.pixels(), down, across))]

    return color_stage(lower, check_numbers)


def _check_kernel_size(name: str, value: Any) -> int:
    size = checks.integer(name, value, 1, _LARGEST_KERNEL)
    if size % 2 == 0:
        raise ValueError(f"{name} must be odd, got {value}")
    return size


def _gaussian(size: int, sigma: float) -> NDArray[np.float64]:
    radius = size // 2
    sigma = max(sigma, 1e-3) if sigma else 0.3 * (radius - 1) + 0.8
    weights = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    weights = weights[weights > 0]
    normalised: NDArray[np.float64] = weights / weights.sum()
    return normalised
