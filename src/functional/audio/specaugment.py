"""SpecAugment (Park and others, 2019), with the adaptive widths of Park and others, 2020."""

import math

from ..._core import checks, draws, varying
from ..._core.arrays import Array, namespace
from ..._core.draws import Drawn
from ..._core.keys import Key, KeyLike, random_words
from ..._core.varying import Varying
from ..primitives.audio.padded import at_times, fill_spans, times
from ..stages import transform
from .arguments import named
from .extents import at_least_0, length_of, share_of, smaller, together, up_to
from .masking import LARGEST_FLOAT32, draw_spans
from .stage import SPECTROGRAM, as_factor, check_rank, map_audio, per_clip

__all__ = ["spec_augment"]

_MOST_MASKS = 100


@transform
def spec_augment(
    spectrogram: Array,
    *,
    freq_masks: int = 2,
    freq_width: Varying = 27,
    freq_share: Varying = 0.5,
    time_masks: int = 2,
    time_width: Varying = 100,
    time_share: Varying = 0.2,
    fill: Varying | str = 0.0,
    time_warp: Varying = 0,
    key: KeyLike,
) -> Array:
    """Warp the time of (..., freq, time), and then blank bands and stretches of it. Channels share the draw.

    Args:
        freq_masks: How many bands to blank. They may overlap.
        freq_width: The width of each is uniform from 0 to this, both included.
        freq_share: Or to this share of the axis, if that is less. So no clip is too short.
        time_masks: Likewise for time, with `time_width` and `time_share`.
        fill: A number, or "mean" for that of the clip.
        time_warp: Move one frame by up to so many, and stretch the two sides linearly to follow it.

    >>> masked = F.spec_augment(np.ones((80, 50)), key=0)
    >>> int((masked == 0).all(axis=0).sum()) <= 2 * 10
    True
    """
    bands, stretches = (
        checks.integer(name, n, 0, _MOST_MASKS)
        for name, n in {"freq_masks": freq_masks, "time_masks": time_masks}.items()
    )
    by_mean = isinstance(fill, str) and bool(named("fill", fill, ("mean",)))
    warps = not (draws.is_number(time_warp) and time_warp == 0)

    def draw(blank: Array, key: Key, lengths: Array | None, **given: Drawn) -> dict[str, Drawn]:
        check_rank(blank, 0, SPECTROGRAM)
        sizes, words = (
            {"freq": blank.shape[-2], "time": length_of(blank, lengths)},
            random_words(None, key, 1 + bands + stretches),
        )
        drawn = _draw_warp(key, given["time_warp"], sizes["time"]) if warps else {}
        for axis, slots in {"freq": slice(1, 1 + bands), "time": slice(1 + bands, None)}.items():
            widest = smaller(given[f"{axis}_width"], share_of(sizes[axis], given[f"{axis}_share"]))
            spans = draw_spans(words[0][..., slots], words[1][..., slots], widest, sizes[axis])
            drawn[f"{axis}_starts"], drawn[f"{axis}_widths"] = spans
        return drawn

    def apply(x: Array, batch_axes: int, lengths: Array | None, fill: Drawn, **drawn: Drawn) -> Array:
        if 0 in x.shape:
            return x
        xp, frames = namespace(x), per_clip(length_of(x, lengths), x)
        if by_mean:
            total = xp.sum(
                xp.sum(x, axis=-1, keepdims=True), axis=tuple(range(batch_axes, x.ndim)), keepdims=True
            )
            fill = total / (xp.astype(xp.maximum(frames, 1), x.dtype) * math.prod(x.shape[batch_axes:-1]))
        if warps:
            x = _warped(x, frames, per_clip(drawn["warp_from"], x), per_clip(drawn["warp_to"], x))
        spans = [(drawn[f"{axis}_starts"], drawn[f"{axis}_widths"]) for axis in ("freq", "time")]
        return fill_spans(x, spans[0], spans[1], as_factor(fill, x), frames)

    return map_audio(
        apply,
        draw,
        freq_width=varying.integer("freq_width", freq_width),
        freq_share=varying.probability("freq_share", freq_share),
        time_width=varying.integer("time_width", time_width),
        time_share=varying.probability("time_share", time_share),
        fill=0.0 if by_mean else varying.number("fill", fill, -LARGEST_FLOAT32, LARGEST_FLOAT32),
        time_warp=varying.integer("time_warp", time_warp),
    )(spectrogram, key=key)


def _draw_warp(key: Key, farthest: Drawn, frames: Drawn) -> dict[str, Drawn]:
    """Neither place is the first frame or the last, which stay where they are."""
    inner = at_least_0(frames - 3)
    reach, inner = together(at_least_0(smaller(farthest, inner // 2)), inner)
    for_place, for_move = draws.words(key)
    place = 1 + reach + up_to(for_place, inner - 2 * reach)
    return {"warp_from": place, "warp_to": place - reach + up_to(for_move, 2 * reach)}


def _warped(x: Array, frames: Array, source: Array, target: Array) -> Array:
    xp, now, last = namespace(x), times(x), at_least_0(frames - 1)

    def real(whole: Array) -> Array:
        return xp.astype(whole, x.dtype)

    nearness = xp.minimum(real(now) / real(target), real(last - now) / real(xp.maximum(last - target, 1)))
    moved = real(source - target) * xp.maximum(nearness, 0.0)
    before = xp.minimum(xp.maximum(now + xp.astype(xp.floor(moved), now.dtype), 0), last)
    earlier = at_times(x, before)
    return (at_times(x, xp.minimum(before + 1, last)) - earlier) * (moved - xp.floor(moved)) + earlier
