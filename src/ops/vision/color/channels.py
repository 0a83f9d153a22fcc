"""Shuffle or drop the channels of an image."""

from ...._core.varying import Varying
from ....functional.vision.color import channels
from ....functional.vision.fills import FillValue
from ...base import Transform

__all__ = ["ChannelDropout", "ChannelShuffle"]


class ChannelShuffle(Transform, function=channels.channel_shuffle):
    pass


class ChannelDropout(Transform, function=channels.channel_dropout):
    count: Varying = 1
    fill_value: FillValue = 0
