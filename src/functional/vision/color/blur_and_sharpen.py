"""Sharpen and blur."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...._core import checks, draws, varying
from ...._core.arrays import Array, beside, namespace
from ...._core.draws import Drawn
from ...._core.keys import KeyLike
from ...._core.layout import doubt_layout
from ...._core.varying import Bounded, Varying, is_fixed
from ...primitives.image_filters import blur, blur_samples, sharpen, trimmed
from ...stages import Image, Step, transform
from ...stages.action import toss
from ...stages.steps import Adjustment, neutral_unless
from .checking import check_factor, check_factors, check_numbers
from .lowering import as_vector, color_stage, draw_factor

__all__ = ["adjust_sharpness", "gaussian_blur", "random_adjust_sharpness", "random_sharpness"]

_LARGEST_KERNEL = 4095


@transform
def adjust_sharpness(image: Array, sharpness_factor: Varying, *, key: KeyLike = None) -> Array:
    """Scale each pixel's distance from a 3 by 3 smoothing: 0 gives that, 1 the image, and more sharpens.

    The outermost pixels stay as they are.

    >>> F.adjust_sharpness(np.pad(np.uint8([[130]]), 1), 0)[1]
    array([ 0, 50,  0], dtype=uint8)
    """

    def lower(image: Image, sharpness_factor: Drawn) -> list[Step]:
        return sharpness_steps(image, sharpness_factor)

    factor = check_factor("sharpness_factor", sharpness_factor)
    return color_stage(lower, check=check_numbers, sharpness_factor=factor)(image, key=key)


@transform
def random_adjust_sharpness(image: Array, degree: Varying, prob: Varying = 0.5, *, key: KeyLike) -> Array:
    """With probability `prob`, do as `adjust_sharpness` does with the factor `degree`.

    >>> F.random_adjust_sharpness(np.pad(np.uint8([[130]]), 1), 2, 1.0, key=0)[1]
    array([  0, 210,   0], dtype=uint8)
    """

    def lower(image: Image, applied: Drawn, degree: Drawn) -> list[Step]:
        return sharpness_steps(image, draws.where(applied, degree, 1.0))

    degree, prob = check_factor("degree", degree), varying.probability("prob", prob)
    return color_stage(lower, toss, check_numbers, degree=degree, prob=prob)(image, key=key)


@transform
def random_sharpness(image: Array, degrees: Sequence[Varying] = (0.1, 1.9), *, key: KeyLike) -> Array:
    """Do as `adjust_sharpness` does, with a factor drawn uniformly from `degrees`.

    >>> F.random_sharpness(np.pad(np.uint8([[130]]), 1), (0.5, 0.5), key=0)[1]
    array([ 0, 90,  0], dtype=uint8)
    """
    ends = check_factors("degrees", degrees)
    return color_stage(sharpness_steps, draw_factor, check_numbers, keeps_pil=True, degrees=ends)(
        image, key=key
    )


def sharpness_steps(image: Image, factor: Drawn) -> list[Step]:
    doubt_layout(image.shape)
    if type(factor) is float and factor == 1:
        return []
    return [Adjustment(lambda pixels, where: sharpen(pixels, neutral_unless(where, as_vector(factor), 1.0)))]


@transform
def gaussian_blur(
    image: Array,
    kernel_size: Bounded | Sequence[Bounded],
    sigma: Varying | Sequence[Varying] | None = None,
    *,
    key: KeyLike = None,
) -> Array:
    """Blur with a Gaussian. The image is mirrored about its outermost pixels.

    Args:
        kernel_size: An odd number, or two as (width, height).
        sigma: The standard deviation in pixels, or two as (across, down). For None or 0 it is
            `0.3 * ((size - 1) / 2 - 1) + 0.8`, from the kernel's size on that axis.

    >>> F.gaussian_blur(np.array([[0, 0, 100, 0, 0]], np.uint8), 3)
    array([[ 0, 24, 52, 24,  0]], dtype=uint8)
    """
    sizes = checks.one_or_more("kernel_size", kernel_size, check_kernel_size, (1, 2))
    sigmas = checks.one_or_more("sigma", 0 if sigma is None else sigma, check_factor, (1, 2))
    fixed, reaches = is_fixed(sizes, sigmas), list(map(reach_of, sizes))

    def lower(image: Image, kernel_size: Drawn, sigma: Drawn) -> list[Step]:
        doubt_layout(image.shape)
        sizes, sigmas = (x if type(x) is tuple else (x,) for x in (kernel_size, sigma))
        across = _gaussian(sizes[0], reaches[0], sigmas[0])
        down = across if len(sizes) == len(sigmas) == 1 else _gaussian(sizes[-1], reaches[-1], sigmas[-1])

        def run(pixels: Array, where: Array | None) -> Array:
            if fixed and where is None:
                return blur(pixels, trimmed(down[0]), trimmed(across[0]))
            return blur_samples(pixels, *(_skipping(where, weights) for weights in (down, across)))

        return [Adjustment(run)]

    kernel_size = sizes if checks.is_sequence(kernel_size) else sizes[0]
    sigma = sigmas if checks.is_sequence(sigma) else sigmas[0]
    return color_stage(lower, check=check_numbers, kernel_size=kernel_size, sigma=sigma)(image, key=key)


@varying.varying
def check_kernel_size(name: str, value: Any, largest: int = _LARGEST_KERNEL) -> int:
    size = checks.integer(name, value, 1, largest)
    if size % 2 == 0:
        raise ValueError(f"{name} must be odd, got {value}")
    return size


def reach_of(kernel_size: Bounded) -> int:
    """How far from its middle the largest kernel reaches."""
    return int(max(varying.extremes(kernel_size))) // 2


def _skipping(where: Array | None, weights: Array) -> Array:
    taps = weights.shape[1]
    return neutral_unless(where, weights, np.arange(taps) == taps // 2)


def _gaussian(size: Drawn, reach: int, sigma: Drawn) -> Array:
    """A row of weights out to `reach` for each size and sigma."""
    radius = size // 2
    sigmas = as_vector(
        draws.widened(draws.where(sigma == 0, 0.3 * (radius - 1) + 0.8, draws.clip(sigma, 1e-3)))
    )
    xp, offsets = namespace(sigmas), np.arange(-reach, reach + 1)
    weights = xp.exp(beside(-0.5 * offsets**2, sigmas) / (sigmas * sigmas)[:, None])
    if not (draws.is_number(radius) and radius == reach):
        weights = weights * (beside(abs(offsets), sigmas) <= beside(as_vector(radius), sigmas)[:, None])
    return weights / xp.sum(weights, axis=-1, keepdims=True)
