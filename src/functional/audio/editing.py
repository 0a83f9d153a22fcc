"""Move, cut and mix down the samples of a clip."""

from ..._core import checks, varying
from ..._core.arrays import Array, namespace
from ..._core.draws import Drawn
from ..._core.keys import KeyLike
from ..._core.varying import Varying
from ..primitives.audio.padded import read_from
from ..primitives.audio.samples import check_length
from ..stages import transform
from .arguments import named
from .extents import length_of, share_of, smaller
from .stage import map_audio, per_clip

__all__ = ["fit_length", "time_shift", "to_mono"]

_FARTHEST = 2**30
_MOST_CHANNELS = 255


@transform
def time_shift(waveform: Array, shift: Varying, wrap: bool = False, *, key: KeyLike = None) -> Array:
    """Delay by `shift` samples or frames, or bring forward if it is negative, and keep the length.

    Args:
        wrap: What leaves at one end comes back at the other. Otherwise silence does.

    >>> F.time_shift([1.0, 2.0, 3.0], 1), F.time_shift([1.0, 2.0, 3.0], -1, wrap=True)
    (array([0., 1., 2.]), array([2., 3., 1.]))
    """
    checks.flag("wrap", wrap)

    def apply(x: Array, lengths: Array | None, shift: Drawn) -> Array:
        return read_from(x, per_clip(-shift, x), x.shape[-1], per_clip(length_of(x, lengths), x), wrap)

    return map_audio(apply, shift=varying.integer("shift", shift, -_FARTHEST, _FARTHEST))(waveform, key=key)


@transform
def fit_length(
    waveform: Array, length: int, position: Varying = 0.0, pad: str = "zeros", *, key: KeyLike = None
) -> Array:
    """Crop or pad to `length` samples or frames.

    Args:
        position: Where to crop a longer clip, from 0 for its start to 1 for its end. `Uniform(0, 1)` makes
            every place as likely.
        pad: What follows a shorter clip, and counts as part of it: "zeros", "repeat" or "none".

    >>> F.fit_length([1.0, 2.0, 3.0], 2, 1.0), F.fit_length([1.0, 2.0], 3, pad="repeat")
    (array([2., 3.]), array([1., 2., 1.]))
    """
    length, pad = checks.count("length", length), named("pad", pad, ("zeros", "repeat", "none"))

    def apply(x: Array, lengths: Array | None, position: Drawn) -> Array:
        count, own = min(length, x.shape[-1]) if pad == "none" else length, length_of(x, lengths)
        check_length(x, count)
        spare = own - smaller(own, length)
        start = smaller(share_of(spare + 1, position), spare)
        return read_from(x, per_clip(start, x), count, per_clip(own, x), pad == "repeat")

    stage = map_audio(apply, position=varying.probability("position", position))
    return stage.timed(lambda lengths: smaller(lengths, length) if pad == "none" else 0 * lengths + length)(
        waveform, key=key
    )


@transform
def to_mono(waveform: Array) -> Array:
    """The mean of the channels: from (..., channel, time) to (..., time). A lone (time,) stays as it is.

    >>> F.to_mono([[1.0, 0.0], [0.0, 0.0]])
    array([0.5, 0. ])
    """

    def apply(x: Array, batch_axes: int) -> Array:
        if x.ndim == batch_axes + 1:
            return x
        if not 1 <= x.shape[-2] <= _MOST_CHANNELS:
            raise ValueError(
                f"expected (..., channel, time) with 1 to {_MOST_CHANNELS} channels, got shape "
                f"{tuple(x.shape[batch_axes:])}"
            )
        first, *others = namespace(x).unstack(x, axis=-2)
        return sum(others, first) * (1 / x.shape[-2])

    return map_audio(apply).timed()(waveform)
