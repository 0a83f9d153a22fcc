"""Shuffle or drop the channels of an image."""

import numpy as np

from ...._core import draws, varying
from ...._core.arrays import Array, beside, contiguous, namespace
from ...._core.draws import Drawn
from ...._core.geometry import image_channels
from ...._core.keys import Key, KeyLike
from ...._core.layout import doubt_layout
from ...._core.varying import Varying
from ...primitives.color import reorder_channels
from ...stages import ByteTable, Image, Replace, Step, image_stage, transform
from ..fills import FillValue, check_fill, fill_for
from .checking import check_numbers
from .lowering import BYTES, color_stage, for_channels

__all__ = ["channel_dropout", "channel_shuffle"]


@transform
def channel_shuffle(image: Array, *, key: KeyLike) -> Array:
    """Put the channels in a random order. Every order is as likely as any other, the given one included.

    >>> sorted(F.channel_shuffle(np.array([[[1, 2, 3]]], np.uint8), key=0).ravel().tolist())
    [1, 2, 3]
    """

    def draw(image: Image, key: Key) -> dict[str, Drawn]:
        return {"order": draws.shuffled(key, image_channels(image.shape))}

    return image_stage(reorder_steps, draw)(image, key=key)


def reorder_steps(image: Image, order: Array) -> list[Step]:
    doubt_layout(image.shape)
    return [Replace(reorder_channels(image.pixels(), order.reshape(-1, order.shape[-1])))]


@transform
def channel_dropout(image: Array, count: Varying = 1, fill_value: FillValue = 0, *, key: KeyLike) -> Array:
    """Fill `count` channels, chosen at random. It must be fewer than the image has.

    Args:
        fill_value: One number, or one for each channel, in the image's own units.

    >>> sorted(F.channel_dropout(np.array([[[7, 7, 7]]], np.uint8), 2, key=0).ravel().tolist())
    [0, 0, 7]
    """
    count, fill = varying.integer("count", count), check_fill("fill_value", fill_value)
    most = max(varying.extremes(count), default=0)

    def check(image: Image) -> None:
        check_numbers(image)
        doubt_layout(image.shape)
        if most >= image_channels(image.shape):
            raise ValueError(
                f"dropping {most} channel(s) would leave none of an image of shape {image.shape}"
            )

    def draw(image: Image, key: Key, count: Drawn) -> dict[str, Drawn]:
        return {"dropped": draws.shuffled(key, image_channels(image.shape)) < draws.column(count)}

    def lower(image: Image, dropped: Array) -> list[Step]:
        fills = fill_for(image, fill)
        if image.dtype == "uint8":
            table = namespace(dropped).where(dropped[..., None], np.array(fills, np.uint8)[:, None], BYTES)
            return [ByteTable(table)]
        pixels = image.pixels()
        chosen = beside(for_channels(image, dropped)[..., None, None, :], pixels)
        return [
            Replace(contiguous(namespace(pixels).where(chosen, beside(fills, pixels, pixels.dtype), pixels)))
        ]

    return color_stage(lower, draw, check, keeps_pil=True, count=count)(image, key=key)
