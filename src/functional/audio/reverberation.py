"""Convolve with impulse responses."""

import numpy as np

from ..._core import checks, draws
from ..._core.arrays import Array, namespace
from ..._core.draws import Drawn
from ..._core.keys import Key, KeyLike
from ..primitives.audio.constants import Constant
from ..primitives.audio.convolution import convolved
from ..primitives.audio.padded import zero_beyond
from ..primitives.audio.samples import check_length
from ..stages import transform
from .levels import energy_of, ratio
from .sounds import Sounds, check_sounds
from .stage import by_rows, map_audio, per_row

__all__ = ["convolve"]


@transform
def convolve(
    waveform: Array,
    responses: Sounds,
    *,
    full: bool = False,
    align: bool = False,
    keep_level: bool = False,
    key: KeyLike = None,
) -> Array:
    """Convolve each channel with an impulse response, such as a room's, and keep the length.

    Args:
        responses: A vector, at the waveform's sample rate; or several, of which one is drawn.
        full: Keep the tail too, which is one sample shorter than the longest response.
        align: Take out the delay before the response's peak, so that labels in time stay right.
        keep_level: Scale the result to the energy of the input.

    >>> F.convolve([1.0, 2.0, 0.0], [1.0, 0.5], full=True).round(6) + 0
    array([1. , 2.5, 1. , 0. ])
    """
    sounds = check_sounds("responses", responses)
    delays = [int(abs(sound).argmax()) * checks.flag("align", align) for sound in sounds]
    start = max(delays)  # In one table, all the peaks lie there.
    tail = max(len(sound) - delay - 1 for sound, delay in zip(sounds, delays, strict=True))
    table = Constant(np.zeros((len(sounds), start + 1 + tail), np.float32))
    for row, sound, delay in zip(table.values, sounds, delays, strict=True):
        row[start - delay :][: len(sound)] = sound
    added = tail * checks.flag("full", full)
    checks.flag("keep_level", keep_level)

    def new_lengths(lengths: Array) -> Array:
        return namespace(lengths).where(lengths > 0, lengths + added, 0)

    def draw(blank: Array, key: Key) -> dict[str, Drawn]:
        return {"response": draws.one_of(key, len(sounds))}

    def apply(x: Array, batch_axes: int, lengths: Array | None, **drawn: Drawn) -> Array:
        if 0 in x.shape:
            return x
        xp, count, response = namespace(x), x.shape[-1] + added, drawn.get("response", 0)
        check_length(x, count)
        if draws.is_number(response):
            chosen = table.like(x)[response : response + 1, :]
        else:
            chosen = xp.take(table.like(x), xp.reshape(per_row(response, x), (-1,)), axis=0)
        result = by_rows(lambda rows: convolved(rows, chosen, start, count), x)
        if not keep_level:
            return result
        result = zero_beyond(result, None if lengths is None else new_lengths(lengths))
        return result * ratio(energy_of(x, batch_axes), energy_of(result, batch_axes), root=True)

    return map_audio(apply, draw if sounds[1:] else None).timed(new_lengths)(waveform, key=key)
