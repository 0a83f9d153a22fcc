"""Bring an image's values and axes into the form that a network takes."""

from collections.abc import Sequence

from ..._core import checks
from ..._core.arrays import Array
from ..._core.dtypes import FLOATS, DTypeLike, parse_dtype
from ..._core.finish import Finish, Scaling
from ..._core.geometry import image_channels
from ..stages import Image, ImageStage, Stage, Step
from ..stages.steps import ChannelsLast, GreyAsChannel


def normalize(image: Array, mean: Sequence[float], std: Sequence[float], is_hwc: bool = True) -> Array:
    """`(image - mean) / std` for each channel, as float32.

    Args:
        mean: One value for each channel, or one for all, in the image's own units: 0 to 255 for uint8.
        std: Likewise.
        is_hwc: False for images of shape (..., C, H, W).

    >>> F.normalize(np.array([[[0, 128, 255]]], np.uint8), [128], [64])
    array([[[-2.      ,  0.      ,  1.984375]]], dtype=float32)
    """
    return prepare_normalize(mean, std, is_hwc)(image)


def prepare_normalize(mean: Sequence[float], std: Sequence[float], is_hwc: bool) -> Stage:
    means = checks.sequence("mean", mean, checks.number)
    spreads = checks.sequence("std", std, checks.positive)
    checks.flag("is_hwc", is_hwc)
    if len(means) != len(spreads):
        raise ValueError(f"mean and std must be equally long, got {len(means)} and {len(spreads)} values")
    scaling = Scaling(means, tuple(1 / spread for spread in spreads), (0.0,) * len(means))
    in_place: list[Step] = [Finish(scaling, "float32")]
    transposing: list[Step] = [ChannelsLast(), Finish(scaling, "float32", channels_first=True)]

    def lower(image: Image, key: None) -> list[Step]:
        planar = not is_hwc and len(image.shape) > 2
        channels = image.shape[-3] if planar else image_channels(image.shape)
        if len(means) not in (1, channels):
            raise ValueError(
                f"mean and std hold {len(means)} values, but with is_hwc={is_hwc} an image of shape "
                f"{image.shape} has {channels} channel(s)"
            )
        return transposing if planar else in_place

    return ImageStage.of(lower)


def rescale(image: Array, rescale: float, shift: float) -> Array:
    """`image * rescale + shift`, as float32. The factor must not be negative.

    >>> F.rescale(np.array([[0, 4]], np.uint8), 0.5, -1)
    array([[-1.,  1.]], dtype=float32)
    """
    return prepare_rescale(rescale, shift)(image)


def prepare_rescale(rescale: float, shift: float) -> Stage:
    scaling = Scaling((0.0,), (checks.number("rescale", rescale, low=0),), (checks.number("shift", shift),))
    steps = [Finish(scaling, "float32")]
    return ImageStage.of(lambda image, key: steps)


def hwc2chw(image: Array) -> Array:
    """Move the channels in front of the rows, in memory too. An (H, W) image stays as it is.

    >>> F.hwc2chw(np.zeros((4, 6, 3))).shape
    (3, 4, 6)
    """
    return prepare_hwc2chw()(image)


def prepare_hwc2chw() -> Stage:
    steps = [Finish(channels_first=True)]
    return ImageStage.of(lambda image, key: steps if len(image.shape) > 2 else [])


def to_tensor(image: Array, output_type: DTypeLike = "float32") -> Array:
    """Divide by 255, whatever the dtype, and move the channels first. (H, W) becomes (1, H, W).

    Args:
        output_type: A float dtype.

    >>> F.to_tensor(np.array([[0, 255]], np.uint8))
    array([[[0., 1.]]], dtype=float32)
    """
    return prepare_to_tensor(output_type)(image)


def prepare_to_tensor(output_type: DTypeLike) -> Stage:
    dtype = parse_dtype("output_type", output_type, FLOATS)
    steps: list[Step] = [
        GreyAsChannel(),
        Finish(Scaling((0.0,), (1 / 255,), (0.0,)), dtype, channels_first=True),
    ]
    return ImageStage.of(lambda image, key: steps)
