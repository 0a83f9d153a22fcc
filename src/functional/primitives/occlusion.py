"""Replace boxes of images, or blend images with one another.

Images are (N, P, H, W, C) here: N samples, each of P planes or frames that are treated alike. Boxes are
(N, K, 4) int32, as top, left, bottom, right, and may stick out of the image. Parameters may be on the host.
"""

from ..._core import draws
from ..._core.arrays import Array, beside, device_of, namespace, take
from ..._core.dispatch import primitive
from ..._core.dtypes import cast, name_of, saturate, working_float
from ..._core.keys import Key

# Each random word gives two values of noise, and so each slot four.
NOISE_PER_SLOT = 4


@primitive
def fill_boxes(images: Array, boxes: Array, source: Array, picks: Array | None, overwrite: bool) -> Array:
    """Fill the boxes of sample i with the pixels at the same place in `source[picks[i]]`.

    `source` has the images' dtype. Without `picks` it is broadcast against them. With `overwrite`, a
    kernel may write to `images` and return them.
    """
    xp = namespace(images)
    boxes = beside(boxes, images)
    rows = _covered(boxes[..., 0], boxes[..., 2], images.shape[2])
    columns = _covered(boxes[..., 1], boxes[..., 3], images.shape[3])
    if boxes.shape[1] == 1:
        inside = rows[:, 0, :, None] & columns
    else:  # The product counts the boxes over each pixel, without a mask for each box.
        inside = cast(rows, "float32").mT @ cast(columns, "float32") > 0
    source = beside(source, images, images.dtype)
    return xp.where(inside[:, None, ..., None], source if picks is None else take(source, picks, 0), images)


def _covered(start: Array, stop: Array, length: int) -> Array:
    positions = namespace(start).arange(length, dtype=start.dtype, device=device_of(start))
    return (positions >= start[..., None]) & (positions < stop[..., None])


@primitive
def fill_boxes_with_noise(images: Array, boxes: Array, keys: Array, levels: Array, overwrite: bool) -> Array:
    """`fill_boxes` from noise: uniform picks from `levels`, a table for `draws.pick` in the images' dtype.

    `keys` is (N, 2) uint32. A sample's values are numbered as they lie in memory, and take the upper and
    lower halves of the words of its key in turn, so that a kernel need draw only inside the boxes.
    """
    xp = namespace(keys)
    _, planes, height, width, channels = images.shape
    count = planes * height * width * channels
    slots = xp.arange(-(-count // NOISE_PER_SLOT), dtype=xp.uint32)
    noise = draws.picks(*draws.words(Key(keys[:, :1], keys[:, 1:]), slots), levels, count)
    return fill_boxes(images, boxes, xp.reshape(noise, images.shape), None, overwrite)


@primitive
def mix_samples(samples: Array, source: Array, picks: Array, weights: Array) -> Array:
    """`weights[i] * samples[i] + (1 - weights[i]) * source[picks[i]]`, for samples of any shape.

    The weights are float32, from 0 to 1. The result is rounded to the dtype that the two arrays share.
    """
    dtype = name_of(samples.dtype)
    work = working_float(dtype)
    own = cast(beside(weights, samples), work)[(slice(None), *[None] * (samples.ndim - 1))]
    return saturate(own * cast(samples, work) + (1 - own) * cast(take(source, picks, 0), work), dtype)
