"""Bring an image's values and axes into the form that a network takes."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any, TypeAlias

from ..._core import checks, draws, varying
from ..._core.arrays import Array, beside, contiguous, namespace
from ..._core.draws import Drawn
from ..._core.dtypes import FLOATS, DTypeLike, cast, parse_dtype
from ..._core.finish import Finish, Scaling
from ..._core.geometry import image_channels
from ..._core.keys import KeyLike
from ..._core.varying import Varying, is_fixed, is_live
from ..primitives.color import as_float
from ..stages import Image, Replace, Stage, Step, image_stage, transform
from ..stages.steps import ChannelsLast, GreyAsChannel
from ..standardizing import check_axis, normalizing_along

__all__ = ["hwc2chw", "normalize", "rescale", "to_tensor"]

Spare: TypeAlias = Callable[[Array, bool], Array]

_GLIMPSES = 61
_STATISTICS_OF_FLOATS = (
    "this mean and std are below 1, but the image is uint8, from 0 to 255. They are in the image's own "
    "units: multiply both by 255, or put ToTensor first and pass is_hwc=False"
)
_FLOATS_ALREADY = (
    "ToTensor divides by 255 whatever the dtype, but these floats already lie from 0 to 1. Use HWC2CHW, "
    "which only moves the channels"
)


@transform
def normalize(
    image: Array,
    mean: Sequence[Varying],
    std: Sequence[Varying],
    is_hwc: bool = True,
    *,
    axis: int | None = None,
    key: KeyLike = None,
) -> Array:
    """`(image - mean) / std` for each channel, as float32.

    Args:
        mean: One value for each channel, or one for all, in the image's own units: 0 to 255 for uint8.
        std: Likewise.
        is_hwc: False for images of shape (..., C, H, W).
        axis: For a table, a spectrum or any other array: the axis of a sample along which the statistics lie.

    >>> F.normalize(np.array([[[0, 128, 255]]], np.uint8), [128], [64])
    array([[[-2.      ,  0.      ,  1.984375]]], dtype=float32)
    """
    if axis is None:
        return normalizing(mean, std, is_hwc, "float32")(image, key=key)
    if not checks.flag("is_hwc", is_hwc):
        raise ValueError("pass either axis or is_hwc=False, as both say where the statistics lie")
    return normalizing_along(check_axis("axis", axis), *_check_statistics(mean, std))(image, key=key)


@transform
def rescale(image: Array, rescale: Varying, shift: Varying, *, key: KeyLike = None) -> Array:
    """`image * rescale + shift`, as float32. The factor must not be negative.

    >>> F.rescale(np.array([[0, 4]], np.uint8), 0.5, -1)
    array([[-1.,  1.]], dtype=float32)
    """

    def lower(image: Image, rescale: Drawn, shift: Drawn) -> list[Step]:
        return _varying_steps(image, Finish(Scaling((0.0,), (rescale,), (shift,)), "float32"))

    factor = varying.number("rescale", rescale, low=0)
    return image_stage(lower, rescale=factor, shift=varying.number("shift", shift))(image, key=key)


@transform
def hwc2chw(image: Array, *, add_channel: bool = False) -> Array:
    """Move the channels in front of the rows, in memory too.

    Args:
        add_channel: Make an (H, W) image (1, H, W), rather than leave it as it is.

    >>> F.hwc2chw(np.zeros((4, 6, 3))).shape
    (3, 4, 6)
    """
    steps: list[Step] = [Finish(channels_first=True)]
    for_grey = [GreyAsChannel(), *steps] if checks.flag("add_channel", add_channel) else []
    return image_stage(lambda image: steps if len(image.shape) > 2 else for_grey)(image)


@transform
def to_tensor(image: Array, output_type: DTypeLike = "float32") -> Array:
    """Divide by 255, whatever the dtype, and move the channels first. (H, W) becomes (1, H, W).

    Args:
        output_type: A float dtype.

    >>> F.to_tensor(np.array([[0, 255]], np.uint8))
    array([[[0., 1.]]], dtype=float32)
    """
    dtype = parse_dtype("output_type", output_type, FLOATS)
    steps: list[Step] = [
        GreyAsChannel(),
        Finish(Scaling((0.0,), (1 / 255,), (0.0,)), dtype, channels_first=True),
    ]
    return image_stage(lambda image: steps, check=_doubt_unit_floats)(image)


def normalizing(mean: Any, std: Any, is_hwc: bool, dtype: str, spare: Spare | None = None) -> Stage:
    """`spare` adds a channel to the pixels, which comes out as zeros."""
    means, spreads = map(tuple, _check_statistics(mean, std))
    count = max(len(means), len(spreads))
    for_unit_floats = is_fixed(means, spreads) and min(means) >= 0 and max(means + spreads) < 1
    checks.flag("is_hwc", is_hwc)

    def scaling_of(channels: int, mean: tuple[Drawn, ...], std: tuple[Drawn, ...]) -> Scaling:
        rows = [values * (count // len(values)) for values in (mean, tuple([1 / x for x in std]), (0.0,))]
        return Scaling(*([(*row * (channels // count), 0.0) for row in rows] if spare else rows))

    fixed = is_fixed(means, spreads)
    scaling = cache(scaling_of) if fixed else scaling_of

    def lower(image: Image, mean: tuple[Drawn, ...], std: tuple[Drawn, ...]) -> Iterator[Step]:
        if for_unit_floats and image.dtype == "uint8":
            warnings.warn(_STATISTICS_OF_FLOATS, stacklevel=1)
        planar = not is_hwc and len(image.shape) > 2
        channels = image.shape[-3] if planar else image_channels(image.shape)
        if count not in (1, channels):
            raise ValueError(
                f"mean and std hold {count} values, but with is_hwc={is_hwc} an image of shape "
                f"{image.shape} has {channels} channel(s)"
            )
        if spare:  # It is added while the pixels are small. Whatever it holds, a scale of 0 makes it 0.
            yield Replace(spare(image.pixels(), planar), flat=False)
        if planar:
            yield ChannelsLast()
        finish = Finish(scaling(channels, mean, std), dtype, not is_hwc if spare else planar)
        yield from [finish] if fixed else _varying_steps(image, finish)

    return image_stage(lower, planar=not is_hwc, mean=means, std=spreads)


def _doubt_unit_floats(image: Image) -> None:
    """A few values clear nearly every image that runs up to 255."""
    values = image.values_at_hand() if image.dtype in FLOATS else None
    if values is not None and values.size:
        few = values.flat[:: values.size // _GLIMPSES + 1]
        if 0 < few.max() <= 1 and values.max() <= 1:
            warnings.warn(_FLOATS_ALREADY, stacklevel=1)


def _check_statistics(mean: Any, std: Any) -> tuple[Any, Any]:
    """Each as a tuple or a traced vector. One value that is drawn or traced serves every channel."""

    def checked(name: str, value: Any, check: Callable[[str, Any], Any]) -> Any:
        if not (checks.is_sequence(value) or is_fixed(value)):
            return (check(name, value),)
        return value if is_live(value) else checks.sequence(name, value, check)

    means, spreads = (
        checked("mean", mean, varying.number),
        checked("std", std, varying.varying(checks.positive)),
    )
    if len(means) != len(spreads) and checks.is_sequence(mean) and checks.is_sequence(std):
        raise ValueError(f"mean and std must be equally long, got {len(means)} and {len(spreads)} values")
    return means, spreads


def _varying_steps(image: Image, finish: Any) -> list[Step]:
    """The steps for a `Finish` whose scaling may differ by sample or be traced."""
    scaling, dtype, channels_first = finish
    if draws.anchor(*chain(*scaling)) is None:
        return [finish]
    x = as_float(image.pixels())
    rows = [beside(draws.stack(values), x, x.dtype) for values in scaling]
    offset, scale, shift = (
        namespace(x).reshape(r, (*r.shape[:-1], *[1] * (x.ndim - r.ndim), r.shape[-1])) for r in rows
    )
    return [
        Replace(contiguous(cast((x - offset) * scale + shift, dtype))),
        Finish(channels_first=channels_first),
    ]
