"""Statistics of features over neighbouring frames."""

import numpy as np

from ..._core import checks
from ..._core.arrays import Array, beside, namespace, take
from ..._core.dtypes import cast
from ..._core.enums import BorderType
from ..primitives.audio.samples import pad_time
from ..stages import Stage
from .stage import SPECTROGRAM, AudioStage, Call, by_rows, floats, on_rows


def compute_deltas(spectrogram: Array, win_length: int = 5, pad_mode: BorderType = BorderType.EDGE) -> Array:
    """The slope over time of (..., freq, time), from a line fitted to `win_length` frames around each.

    Args:
        win_length: 3 or more. An even length acts as the odd one below it.

    >>> F.compute_deltas([[0.0, 2.0, 4.0, 6.0]], 3)
    array([[1., 2., 2., 1.]])
    """
    return prepare_compute_deltas(win_length, pad_mode)(spectrogram)


def prepare_compute_deltas(win_length: int, pad_mode: BorderType) -> Stage:
    reach = (checks.integer("win_length", win_length, low=3) - 1) // 2
    checks.member("pad_mode", pad_mode, BorderType)
    spread = reach * (reach + 1) * (2 * reach + 1) / 3

    def slopes(rows: Array) -> Array:
        frames = rows.shape[-1]
        if frames == 0:
            return rows
        padded = pad_time(rows, reach, reach, pad_mode)

        def rise(step: int) -> Array:
            later, earlier = (padded[..., start : start + frames] for start in (reach + step, reach - step))
            return (later - earlier) * (step / spread)

        return sum(map(rise, range(2, reach + 1)), rise(1))

    return on_rows(slopes, SPECTROGRAM)


def sliding_window_cmn(
    features: Array,
    cmn_window: int = 600,
    min_cmn_window: int = 100,
    center: bool = False,
    norm_vars: bool = False,
) -> Array:
    """Subtract from (..., time, feature) its mean over a sliding window. Note the order of the axes.

    As in MindSpore and torchaudio, a lone frame of shape (1, feature) gives (feature,).

    Args:
        cmn_window: The frames before each that its window holds, or with `center` all its frames. A window
            that would pass an end slides back inside.
        min_cmn_window: Without `center`, the windows of the first frames reach at least to this frame.
        norm_vars: Also divide by the standard deviation. A feature that does not vary gives 0.

    >>> F.sliding_window_cmn([[1.0], [3.0], [8.0]], 1, 2).T
    array([[-1. ,  1. ,  2.5]])
    """
    return prepare_sliding_window_cmn(cmn_window, min_cmn_window, center, norm_vars)(features)


def prepare_sliding_window_cmn(cmn_window: int, min_cmn_window: int, center: bool, norm_vars: bool) -> Stage:
    cmn_window = checks.integer("cmn_window", cmn_window, low=int(checks.flag("center", center)))
    min_cmn_window = checks.integer("min_cmn_window", min_cmn_window)
    checks.flag("norm_vars", norm_vars)

    def normalize(rows: Array) -> Array:
        xp, frames = namespace(rows), rows.shape[1]
        if frames == 0:
            return rows
        now = np.arange(frames)
        starts = np.maximum(now - (cmn_window // 2 if center else cmn_window), 0)
        stops = starts + cmn_window if center else np.maximum(now + 1, min_cmn_window)
        starts, stops = np.maximum(starts - np.maximum(stops - frames, 0), 0), np.minimum(stops, frames)
        # Running sums lose least when they are wide, and of values near 0.
        values = cast(rows, "float64")
        values = values - xp.mean(values, axis=1, keepdims=True)
        counts = beside((stops - starts)[:, None], values, values.dtype)

        def sums_to_each_end(terms: Array) -> tuple[Array, Array]:
            sums = xp.cumulative_sum(terms, axis=1, include_initial=True)
            return take(sums, starts, 1), take(sums, stops, 1)

        before, through = sums_to_each_end(values)
        means = (through - before) / counts
        result = values - means
        if norm_vars:
            before, through = sums_to_each_end(values**2)
            variances = (through - before) / counts - means**2
            rounding = float(xp.finfo(values.dtype).eps) * (4 * through / counts + 16 * means**2)
            flat = variances <= rounding
            result = xp.where(flat, 0.0, result / xp.sqrt(xp.where(flat, 1.0, variances)))
        return xp.astype(result, rows.dtype, copy=False)

    def apply(features: Array, call: Call) -> Array:
        result = by_rows(normalize, floats(features, call, ("time", "feature")), 2)
        return result[..., 0, :] if result.shape[call.batch_axes : -1] == (1,) else result

    return AudioStage(apply)
