"""The compiled loops over samples."""

import numpy as np

from ...._core.arrays import Array
from ...._core.keys import DRAW
from ..loops import compiled, mix_words, summing

# In silence a state decays into subnormal numbers, which are a hundred times slower, and may stay there.
_FADED = 1e-100
_SAMPLES_BETWEEN_FLUSHES = 256
_SAMPLES_IN_A_TILE = 2048


@compiled
def _limited(value: float, limit: float) -> float:
    """NaN stays NaN."""
    value = limit if value > limit else value
    return -limit if value < -limit else value


@compiled
def scale_and_clip(samples: Array, scale: float, shift: float, limit: float, out: Array) -> None:
    for i in range(len(samples)):
        out[i] = _limited(samples[i] * scale + shift, limit)


@compiled
def _draw_indices(high: int, low: int, start: int, count: int, indices: Array) -> None:
    """Those of `draws.picks`, from a multiple of 4 on."""
    for i in range((count + 3) // 4):
        first, second = mix_words(high, low, np.uint32(DRAW), np.uint32(start // 4 + i))
        indices[4 * i], indices[4 * i + 1] = first >> 20, first >> 4 & 0xFFF
        indices[4 * i + 2], indices[4 * i + 3] = second >> 20, second >> 4 & 0xFFF


@compiled
def table_noise(keys: Array, table: Array, counts: Array, out: Array) -> None:
    indices = np.empty(_SAMPLES_IN_A_TILE, np.uint16)
    for row in range(len(out)):
        out[row, counts[row] :] = 0
        for start in range(0, counts[row], _SAMPLES_IN_A_TILE):
            target = out[row, start : min(start + _SAMPLES_IN_A_TILE, counts[row])]
            _draw_indices(keys[0, row], keys[1, row], start, len(target), indices)
            for i in range(len(target)):
                target[i] = table[indices[i]]


@compiled
def round_with_noise(
    rows: Array, keys: Array, table: Array, spacing: float, steps: float, out: Array
) -> None:
    """`table` has 4096 entries. Unless `spacing` is 0, they are computed, which beats looking them up."""
    indices, noise = np.empty(_SAMPLES_IN_A_TILE, np.uint16), np.empty(_SAMPLES_IN_A_TILE, table.dtype)
    lowest, step = table[0], np.float32(1) / steps
    for row in range(len(rows)):
        high, low = keys[0, row], keys[1, row]
        for start in range(0, rows.shape[1], _SAMPLES_IN_A_TILE):
            source, target = rows[row, start : start + _SAMPLES_IN_A_TILE], out[row, start:]
            _draw_indices(high, low, start, len(source), indices)
            for i in range(len(source)):
                noise[i] = lowest + np.float32(indices[i]) * spacing if spacing else table[indices[i]]
            for i in range(len(source)):
                target[i] = np.rint(source[i] * steps + noise[i]) * step


@compiled
def biquad(rows: Array, b: Array, a: Array, limit: float, out: Array) -> None:
    b0, b1, b2, c1, c2 = b[0], b[1], b[2], -a[1], -a[2]
    for row in range(len(rows)):
        x1 = x2 = y1 = y2 = 0.0
        for start in range(0, rows.shape[1], _SAMPLES_BETWEEN_FLUSHES):
            source, target = rows[row, start : start + _SAMPLES_BETWEEN_FLUSHES], out[row, start:]
            for i in range(len(source)):
                x = np.float64(source[i])
                # The newest output comes last, so that each sample waits for one operation only.
                y = b0 * x + b1 * x1 + b2 * x2 + c2 * y2 + c1 * y1
                x1, x2, y1, y2 = x, x1, y, y1
                target[i] = _limited(y, limit)
            if abs(y1) + abs(y2) < _FADED:
                y1 = y2 = 0.0


@compiled
def any_order(rows: Array, b: Array, a: Array, limit: float, out: Array) -> None:
    """The transposed direct form II."""
    order = len(a) - 1
    for row in range(len(rows)):
        state = np.zeros(order + 1)
        for start in range(0, rows.shape[1], _SAMPLES_BETWEEN_FLUSHES):
            source, target = rows[row, start : start + _SAMPLES_BETWEEN_FLUSHES], out[row, start:]
            for i in range(len(source)):
                x = np.float64(source[i])
                y = b[0] * x + state[0]
                for k in range(order):
                    later = np.uintp(k + 1)
                    state[k] = state[later] + b[later] * x - a[later] * y
                target[i] = _limited(y, limit)
            if abs(state[0]) < _FADED and np.abs(state).max() < _FADED:
                state[:] = 0


@compiled
def swept_delay(
    rows: Array, delays: Array, offsets: Array, quadratic: bool, feedback: float, mix: Array, out: Array
) -> None:
    longest, size = delays.max(), 4
    while size < longest + 3:
        size *= 2
    for row in range(len(rows)):
        line, phase, wet = np.zeros(size), offsets[row % len(offsets)], 0.0
        for i in range(rows.shape[1]):
            x, earlier = np.float64(rows[row, i]), wet
            line[i & (size - 1)] = x + feedback * earlier if abs(earlier) > _FADED and feedback else x
            whole = int(delays[phase])
            part = np.float64(delays[phase]) - whole
            wet, second = line[(i - whole) & (size - 1)], line[(i - whole - 1) & (size - 1)]
            if quadratic:
                bend = wet - 2 * second + line[(i - whole - 2) & (size - 1)]
                wet += part * (second - wet + (part - 1) / 2 * bend)
            elif part:
                wet += part * (second - wet)
            out[row, i] = _limited(mix[0] * x + mix[1] * wet + mix[2] * earlier, 1.0)
            phase = phase + 1 if phase + 1 < len(delays) else 0


@compiled
def add_scaled(rows: Array, scales: Array, added: Array) -> None:
    for row in range(len(rows)):
        source, scale, target = rows[row], scales[row], added[row]
        for i in range(len(source)):
            target[i] = target[i] * scale + source[i]


@summing
def _moment(samples: Array, centre: float, squared: bool) -> float:
    total = 0.0
    for i in range(len(samples)):
        value = np.float64(samples[i]) - centre
        total += value * value if squared else value
    return total / len(samples)


@compiled
def standardize_rows(rows: Array, lengths: Array, least: float, out: Array) -> None:
    for row in range(len(rows)):
        source, target = rows[row, : lengths[row]], out[row]
        target[len(source) :] = 0
        if len(source):
            mean = np.float64(source[0]) + _moment(source, np.float64(source[0]), False)
            scale = 1 / np.sqrt(np.maximum(_moment(source, mean, True), least))
            for i in range(len(source)):
                target[i] = (source[i] - mean) * scale
