"""Statistics of features over neighbouring frames."""

import numpy as np

from ..._core import checks
from ..._core.arrays import Array, beside, fresh_copy, namespace, take
from ..._core.dtypes import cast
from ..._core.enums import BorderType
from ..._core.keys import KeyLike
from ..primitives.audio.padded import pad_clips, times
from ..stages import transform
from .stage import SPECTROGRAM, AudioStage, by_rows, floats, on_rows

__all__ = ["compute_deltas", "sliding_window_cmn"]


@transform
def compute_deltas(
    spectrogram: Array, win_length: int = 5, pad_mode: BorderType = BorderType.EDGE, *, key: KeyLike = None
) -> Array:
    """The slope over time of (..., freq, time), from a line fitted to `win_length` frames around each.

    Args:
        win_length: 3 or more. An even length acts as the odd one below it.

    >>> F.compute_deltas([[0.0, 2.0, 4.0, 6.0]], 3)
    array([[1., 2., 2., 1.]])
    """
    reach = (checks.integer("win_length", win_length, low=3) - 1) // 2
    checks.member("pad_mode", pad_mode, BorderType)
    spread = reach * (reach + 1) * (2 * reach + 1) / 3

    def slopes(rows: Array, lengths: Array | None) -> Array:
        frames = rows.shape[-1]
        if frames == 0:
            return rows
        padded = pad_clips(rows, lengths, reach, reach, pad_mode)

        def rise(step: int) -> Array:
            later, earlier = (padded[..., start : start + frames] for start in (reach + step, reach - step))
            return (later - earlier) * (step / spread)

        return sum(map(rise, range(2, reach + 1)), rise(1))

    return on_rows(slopes, SPECTROGRAM)(spectrogram, key=key)


@transform
def sliding_window_cmn(
    features: Array,
    cmn_window: int = 600,
    min_cmn_window: int = 100,
    center: bool = False,
    norm_vars: bool = False,
    *,
    time_last: bool = False,
    key: KeyLike = None,
) -> Array:
    """Subtract from (..., time, feature) its mean over a sliding window. Note the order of the axes.

    As in MindSpore and torchaudio, a lone frame of shape (1, feature) gives (feature,).

    Args:
        cmn_window: The frames before each that its window holds, or with `center` all its frames. A window
            that would pass an end slides back inside.
        min_cmn_window: Without `center`, the windows of the first frames reach at least to this frame.
        norm_vars: Also divide by the standard deviation. A feature that does not vary gives 0.
        time_last: Take and give (..., feature, time), as the other ops do.

    >>> F.sliding_window_cmn([[1.0], [3.0], [8.0]], 1, 2).T
    array([[-1. ,  1. ,  2.5]])
    """
    cmn_window = checks.integer("cmn_window", cmn_window, low=int(checks.flag("center", center)))
    min_cmn_window = checks.integer("min_cmn_window", min_cmn_window)
    checks.flag("norm_vars", norm_vars)
    axes = SPECTROGRAM if checks.flag("time_last", time_last) else ("time", "feature")

    def normalize(rows: Array) -> Array:
        xp, frames = namespace(rows), rows.shape[1]
        if frames == 0:
            return rows
        now = np.arange(frames)
        starts = np.maximum(now - (cmn_window // 2 if center else cmn_window), 0)
        stops = starts + cmn_window if center else np.maximum(now + 1, min_cmn_window)
        starts, stops = np.maximum(starts - np.maximum(stops - frames, 0), 0), np.minimum(stops, frames)
        # The first windows all end at one frame. Each of the others holds a multiple of their full length.
        early, length = (0, cmn_window) if center else (min(min_cmn_window, frames), cmn_window + 1)
        anchors = np.where(now < early, stops - 1, -(-starts // length) * length)
        values = cast(rows, "float64")
        parts = [
            _normalized(values, some, starts[some], anchors[some], stops[some], norm_vars)
            for some in (now[:early], now[early:])
            if len(some)
        ]
        return xp.astype(xp.concat(parts, axis=1), rows.dtype, copy=False)

    def at_ends(x: Array, result: Array, lengths: Array) -> Array:
        """The frames whose windows would pass the end of a padded clip all share its last window."""
        xp, now = namespace(x), times(x, x.shape[-2])[:, None]
        stops = xp.maximum(now - cmn_window // 2, 0) + cmn_window if center else min_cmn_window
        inside = (now < lengths) & (now >= lengths - (cmn_window if center else lengths))
        count = xp.maximum(xp.sum(xp.astype(inside, x.dtype), axis=-2, keepdims=True), 1.0)
        last = xp.sum(xp.where(now == lengths - 1, x, 0.0), axis=-2, keepdims=True)
        values = x - last - xp.sum(xp.where(inside, x - last, 0.0), axis=-2, keepdims=True) / count
        if norm_vars:
            values = _scaled(values, xp.sum(xp.where(inside, values**2, 0.0), axis=-2, keepdims=True) / count)
        return xp.where(lengths < stops, values, result)

    def apply(features: Array, batch_axes: int, lengths: Array | None) -> Array:
        x = floats(features, batch_axes, axes)
        x = x.mT if time_last else x
        result = by_rows(normalize, x, 2)
        if lengths is not None:
            result = at_ends(x, result, lengths)
        if time_last:
            return fresh_copy(result.mT)
        return result[..., 0, :] if result.shape[batch_axes:-1] == (1,) and lengths is None else result

    stage = AudioStage(apply).timed(reads=-1 if time_last else -2)
    if not center and min_cmn_window > cmn_window + 1:  # The last windows of a short clip then differ.
        stage.timing = None
    return stage(features, key=key)


def _normalized(rows: Array, now: Array, starts: Array, anchors: Array, stops: Array, scaled: bool) -> Array:
    """The frames `now`, each against its window. An anchor is a frame of the window that many others share.

    Sums run outwards from the anchor, and are of differences from it, so they hold nothing from outside the
    window. One running sum over the clip would drown a quiet passage in float32, and spread a NaN everywhere.
    """
    xp, (count, frames, features) = namespace(rows), rows.shape
    distinct, which = np.unique(anchors, return_inverse=True)
    counts = beside((stops - starts)[:, None], rows, rows.dtype)

    def moments(side: int, reach: Array) -> list[Array]:
        width = int(reach.max()) + 1
        positions = np.clip(distinct[:, None] + side * np.arange(width), 0, frames - 1).ravel()
        near = xp.reshape(take(rows, positions, 1), (count, len(distinct), width, features))
        terms = near - near[:, :, :1, :]
        sums = (xp.cumulative_sum(x, axis=2) for x in ([terms, terms * terms] if scaled else [terms]))
        ends = which * width + reach
        return [take(xp.reshape(x, (count, len(positions), features)), ends, 1) / counts for x in sums]

    before, after = moments(-1, anchors - starts), moments(1, stops - 1 - anchors)
    means = before[0] + after[0]
    result = take(rows, now, 1) - take(rows, anchors, 1) - means
    return _scaled(result, before[1] + after[1] - means**2) if scaled else result


def _scaled(values: Array, variances: Array) -> Array:
    xp, flat = namespace(values), variances <= 0
    return xp.where(flat, 0.0, values / xp.sqrt(xp.where(flat, 1.0, variances)))
