"""Recursive filters, delay lines, resampling and spectra, for all rows of a batch at once."""

import math
import threading
from functools import lru_cache
from typing import Any

import numpy as np

from ..._core.arrays import Array, Shape, namespace
from ..._core.dtypes import cast, name_of
from ..._core.keys import Key
from ...functional.primitives.audio import unmixing
from ...functional.primitives.audio.constants import Constant
from ...functional.primitives.audio.delay import Mix, Sweep, audible_echoes
from ...functional.primitives.audio.fourier import band_extents
from ...functional.primitives.audio.polyphase import Sinc, bands_of
from ...functional.primitives.audio.realization import Coefficients, realize
from ...functional.primitives.audio.recurrence import state_variables
from .launch import THREADS, Strided, blocks_for, empty, launch, noise_macros, serves, with_one_leading_axis

_HIGHEST_ORDER = 8  # The work for a sample grows with its square, so beyond this matrix products win.
_PER_THREAD_STREAM = 2  # One handle, which means another stream in each thread.
_WARP = 32
_TILE = 8
_UNMIXING = {name: getattr(unmixing, name) for name in ("FLOOR", "SMALLEST_FACTOR", "PATIENCE", "PROGRESS")}


@serves("queue_of")
def queue_of(x: Array) -> Any:
    stream = namespace(x).cuda.get_current_stream().ptr
    return (stream, threading.get_ident()) if stream == _PER_THREAD_STREAM else stream


@serves("linear_filter")
def linear_filter(rows: Array, b: Coefficients, a: Coefficients, clamp: bool) -> Array:
    if len(a) - 1 > _HIGHEST_ORDER:
        return NotImplemented
    return _launch_filter(
        rows, len(a) - 1, _filter_table(b, a, _stretch(rows)), 0, 1.0 if clamp else math.inf
    )


@serves("varying_biquad")
def varying_biquad(rows: Array, numerator: Array, denominator: Array) -> Array:
    xp = namespace(rows)
    (a, b, c, d), drives, taps, direct = state_variables(
        cast(numerator, "float64"), cast(denominator, "float64")
    )
    transition = xp.concat([1 + a, b, c, 1 + d], axis=1)
    leap = step = xp.reshape(transition, (-1, 2, 2))
    for bit in f"{_stretch(rows):b}"[1:]:
        leap = leap @ leap @ step if bit == "1" else leap @ leap
    filters = xp.concat([transition, *drives, *taps, direct, xp.reshape(leap, (-1, 4))], axis=1)
    return _launch_filter(rows, 2, filters, 1, 1.0)


def _stretch(rows: Array) -> int:
    """The samples of a row that each thread filters."""
    return -(-int(rows.shape[1]) // THREADS)


def _launch_filter(rows: Array, order: int, filters: Array, filters_per_row: int, limit: float) -> Array:
    blocks, result = rows.shape[0] if rows.shape[1] else 0, empty(rows.shape, rows.dtype, rows)
    arguments = Strided(rows), filters, filters_per_row, _stretch(rows), limit
    return launch("linear_filter", _types(rows) | {"ORDER": order}, blocks, result, *arguments)


@serves("swept_delay")
def swept_delay(rows: Array, sweep: Sweep, feedback: float, mix: Mix) -> Array:
    delays, offsets = sweep.delays.like(rows), namespace(rows).asarray(np.array(sweep.offsets, np.int64))
    line = delays, delays.size, offsets, offsets.size, float(feedback)
    wet = None
    for weights in [None] * audible_echoes(rows, feedback) + [np.array(mix, rows.dtype)]:
        wet = _for_each("swept_delay", rows.shape, rows, wet, *line, weights, TAPS=sweep.taps)
    return wet


@serves("polyphase")
def polyphase(rows: Array, sinc: Sinc, length: int) -> Array:
    down, up, starts, weights = bands_of(sinc, name_of(rows.dtype))
    bands = down, up, starts.astype(np.int64), weights.like(rows), *weights.values.shape[1:]
    return _for_each("polyphase", (rows.shape[0], length), rows, length, *bands)


@serves("lag_products")
def lag_products(frames: Array, size: int) -> Array:
    shape = (*frames.shape[:-1], frames.shape[-1] - size)
    return _for_each("lag_products", shape, with_one_leading_axis(frames, 1), size)


@serves("round_with_noise")
def round_with_noise(rows: Array, key: Key, table: Constant, steps: int) -> Array:
    noise = key.to_array(), table.like(rows)
    return _for_each("round_with_noise", rows.shape, rows, *noise, float(steps), **noise_macros(table.values))


@serves("frame_spectra")
def frame_spectra(rows: Array, window: Constant, hop: int) -> Array:
    size = window.values.size
    count = len(range(0, rows.shape[1] - size + 1, hop))
    frames = empty((rows.shape[0], count, size), rows.dtype, rows)
    blocks = blocks_for(rows.shape[0] * count * _WARP)
    launch("window_frames", _types(rows), blocks, frames, Strided(rows), window.like(rows), size, hop, count)
    return namespace(rows).fft.rfft(frames)


@serves("band_powers")
def band_powers(rows: Array, window: Constant, hop: int, power: float, bank: Constant | None) -> Array:
    if not power:
        return NotImplemented
    spectra = frame_spectra(rows, window, hop)
    count, frames, bins = spectra.shape
    bands = bins if bank is None else len(bank.values)
    return launch(
        "band_powers",
        _types(rows) | {"TILE": _TILE},
        count * -(-frames // _TILE),
        empty((count, bands, frames), rows.dtype, rows),
        spectra,
        frames,
        bins,
        float(power),
        *((None, None) if bank is None else (bank.like(rows), band_extents(bank))),
        bands,
    )


@serves("unmix")
def unmix(bands: Array, bank: Constant, descent: unmixing.Descent) -> Array:
    (count, height, frames), shares = bands.shape, _shares(bank)
    bins = len(shares.values)
    return launch(
        "unmix",
        _types(bands) | _UNMIXING,
        blocks_for(count * frames),
        empty((count, bins, frames), bands.dtype, bands),
        Strided(bands[..., None]),
        empty((count, 3, height, frames), bands.dtype, bands),
        *(bank.like(bands), band_extents(bank)),
        *(shares.like(bands), band_extents(shares)),
        bank.values.sum(axis=1).astype(bands.dtype),
        bins,
        descent.max_iter,
        np.array(descent[1:], bands.dtype),
    )


def _types(rows: Array) -> dict[str, Any]:
    return {"REAL": name_of(rows.dtype)}


def _for_each(name: str, shape: Shape, rows: Array, *arguments: Any, **macros: Any) -> Array:
    """`launch`, with a thread for each value of a result of `shape`."""
    result = empty(shape, rows.dtype, rows)
    return launch(name, _types(rows) | macros, blocks_for(result.size), result, Strided(rows), *arguments)


_realize = lru_cache(maxsize=64)(realize)


@lru_cache(maxsize=256)
def _filter_table(b: Coefficients, a: Coefficients, stretch: int) -> Array:
    """The kernel's `Filter`."""
    form = _realize(b, a)
    with np.errstate(over="ignore", invalid="ignore"):  # An unstable filter outgrows every float.
        return np.concatenate([*form, np.linalg.matrix_power(form.transition, stretch)], axis=None)


@lru_cache(maxsize=32)
def _shares(bank: Constant) -> Constant:
    """For each bin, the share of each band in its weights."""
    return Constant((bank.values / np.maximum(bank.values.sum(axis=0), np.finfo(float).tiny)).T)
