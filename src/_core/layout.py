"""Notice an image whose channels seem to lie at the other end. The result is never changed by it."""

import warnings

from .arrays import Shape

_USUAL_CHANNELS = (1, 3, 4)
_SHORTEST_USUAL_SIDE = 16

# Neither holds the shape, or Python would repeat the warning for each size of image.
_SEEMS_FIRST = (
    "this image looks like (C, H, W), but the transform reads it as (H, W, C), with the channels as rows. "
    "Put the transform before ToTensor or HWC2CHW, or in Compose(steps, channels_first=True), or tell it the "
    "layout if it has an argument for that"
)
_SEEMS_LAST = (
    "this image looks like (H, W, C), but the transform reads it as (C, H, W), with only a few columns. Pass "
    "is_hwc=True (ImageBatchFormat.NHWC to CutMixBatch), or put the transform after ToTensor or HWC2CHW"
)
_SEEMS_NOT_FIRST = (
    "this image looks like (H, W, C), but channels_first=True reads it as (C, H, W), with only a few columns"
)


def doubt_layout(shape: Shape, is_hwc: bool = True) -> None:
    """Warn if one sample of `shape` would be a sliver with many channels, and a usual image the other way."""
    if _seems_first(shape) if is_hwc else _seems_last(shape):
        warnings.warn(_SEEMS_FIRST if is_hwc else _SEEMS_LAST, UserWarning, stacklevel=1)


def doubt_channels_first(shape: Shape) -> None:
    if _seems_last(shape):
        warnings.warn(_SEEMS_NOT_FIRST, UserWarning, stacklevel=1)


def _seems_first(shape: Shape) -> bool:
    if len(shape) < 3 or shape[-1] < _SHORTEST_USUAL_SIDE or not _is_plain(shape):
        return False
    first, (short, long) = shape[-3], sorted(shape[-2:])
    # Many planes, such as a score for each class: the other two axes have the proportions of a picture.
    are_planes = first != short == long or (2 * first <= short and long <= 2 * short)
    return short >= _SHORTEST_USUAL_SIDE and (first in _USUAL_CHANNELS or are_planes)


def _seems_last(shape: Shape) -> bool:
    if len(shape) < 3 or not _is_plain(shape) or shape[-3] < _SHORTEST_USUAL_SIDE:
        return False
    return shape[-1] in _USUAL_CHANNELS and shape[-2] >= _SHORTEST_USUAL_SIDE


def _is_plain(shape: Shape) -> bool:
    """Whether no axis has a length for each sample."""
    return all(isinstance(length, int) for length in shape)
