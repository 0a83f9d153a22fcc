"""The checked arguments of a short-time Fourier transform, and the work on both sides of it."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..._core import checks, limits
from ..._core.arrays import Array, beside, namespace
from ..._core.blocks import joined
from ..._core.dtypes import name_of
from ..._core.enums import BorderType, WindowType
from ..primitives.audio.constants import Constant
from ..primitives.audio.fourier import NO_WEIGHT, band_powers, frame_spectra, overlap_add, overlap_add_clips
from ..primitives.audio.padded import pad_clips
from ..primitives.audio.samples import check_length, excerpt, pad_time
from .arguments import count_or

_KAISER_BETA = 12
_SYMMETRIC_WINDOWS: dict[WindowType, Callable[[int], Array]] = {
    WindowType.BARTLETT: np.bartlett,
    WindowType.BLACKMAN: np.blackman,
    WindowType.HAMMING: np.hamming,
    WindowType.HANN: np.hanning,
    WindowType.KAISER: lambda length: np.kaiser(length, _KAISER_BETA),
}


def periodic_window(kind: WindowType, length: int) -> Array:
    return _SYMMETRIC_WINDOWS[kind](length + 1)[:-1] if length > 1 else np.ones(length)


@lru_cache(maxsize=64)
def _window(kind: WindowType, win_length: int, n_fft: int, normalized: bool) -> Constant:
    limits.check_table("the window for this n_fft", (n_fft,), 8)
    window = periodic_window(kind, win_length)
    before = (n_fft - win_length) // 2
    scale = 1 / np.linalg.norm(window) if normalized else 1
    return Constant(np.pad(scale * window, (before, n_fft - win_length - before)))


class Framing(NamedTuple):
    window: Constant
    hop: int
    pad: int
    margin: int  # What centring adds to each end.
    pad_mode: BorderType

    @classmethod
    def checked(
        cls,
        n_fft: int,
        win_length: int | None,
        hop_length: int | None,
        window: WindowType,
        pad: int = 0,
        normalized: bool = False,
        center: bool = True,
        pad_mode: BorderType = BorderType.REFLECT,
        *,
        hops_per_window: int = 2,
    ) -> "Framing":
        n_fft = checks.count("n_fft", n_fft)
        win_length = count_or("win_length", win_length, n_fft)
        if win_length > n_fft:
            raise ValueError(f"win_length must be at most n_fft, {n_fft}, got {win_length}")
        kind = checks.member("window", window, WindowType)
        return cls(
            _window(kind, win_length, n_fft, checks.flag("normalized", normalized)),
            count_or("hop_length", hop_length, max(win_length // hops_per_window, 1)),
            checks.integer("pad", pad),
            n_fft // 2 if checks.flag("center", center) else 0,
            checks.member("pad_mode", pad_mode, BorderType),
        )

    @property
    def n_fft(self) -> int:
        return self.window.values.size

    @property
    def bins(self) -> int:
        return self.n_fft // 2 + 1

    def frame_count(self, length: Array) -> Array:
        return (length + 2 * (self.pad + self.margin) - self.n_fft) // self.hop + 1

    def frame_counts(self, lengths: Array) -> Array:
        """For padded clips, of which an empty one has no frames."""
        return namespace(lengths).where(lengths > 0, self.frame_count(lengths), 0)

    def natural_length(self, frames: Array) -> Array:
        return self.n_fft + self.hop * (frames - 1) - 2 * self.margin

    def spectra(self, rows: Array) -> Array:
        """Complex (rows, frames, bins)."""
        return frame_spectra(self._padded(rows, 2 * self.bins), self.window, self.hop)

    def powers(self, rows: Array, lengths: Array | None, power: float, bank: Constant | None = None) -> Array:
        """(rows, bins, frames), or (rows, bands, frames) with a bank. Complex if `power` is 0."""
        height = self.bins if bank is None else len(bank.values)
        padded = self._padded(rows, height if power else 2 * height, lengths)
        return band_powers(padded, self.window, self.hop, power, bank)

    def frame_reader(self, rows: Array) -> Callable[[int, int], Array]:
        """Gives the complex (rows, bins, frames) from a start to a stop, with zeros after the last frame."""
        padded, frames = self._padded(rows, 2 * self.bins), self.frame_count(rows.shape[-1])

        def read(start: int, stop: int) -> Array:
            samples = padded[:, start * self.hop : (min(stop, frames) - 1) * self.hop + self.n_fft]
            return excerpt(band_powers(samples, self.window, self.hop, 0, None), 0, stop - start)

        return read

    def _padded(self, rows: Array, height: int, lengths: Array | None = None) -> Array:
        length = rows.shape[-1]
        if length == 0:
            raise ValueError("the waveform is empty, so it has no spectrum")
        if self.frame_count(length) < 1:
            raise ValueError(
                f"a waveform of {length} samples does not fill one frame of n_fft={self.n_fft}; pad it, or "
                "pass center=True"
            )
        check_length(rows, height, self.frame_count(length))
        lengths = None if lengths is None else lengths + 2 * self.pad
        return pad_clips(pad_time(rows, self.pad, self.pad), lengths, self.margin, self.margin, self.pad_mode)

    def invertible(self) -> "Framing":
        """Refuse frames between which some samples have no weight."""
        squares = self.window.values**2
        if (
            self.hop > self.n_fft
            or _overlapped(squares, self.hop).sum(axis=0).min() < NO_WEIGHT * squares.max()
        ):
            raise ValueError(
                f"hop_length must be short enough for the windows to overlap, or the samples between them "
                f"are lost; got {self.hop}"
            )
        return self

    def inverse(self, like: Array, frames: int, length: int | None) -> Callable[[Array], Array]:
        """The function from (rows, `frames`, bins), as precise as the real array `like`, to waveforms."""
        finish = self._finishing(like, frames, length)
        return lambda spectra: finish(overlap_add(spectra, self.window, self.hop))

    def inverse_of_clips(self, spectra: Array, counts: Array, length: int | None) -> Array:
        """`inverse` of rows that have only a column of `counts` frames, and zeros after those."""
        wave = overlap_add_clips(spectra, counts, self.window, self.hop)
        return excerpt(wave, *self._extent(spectra.shape[1], length))

    def _extent(self, frames: int, length: int | None) -> tuple[int, int]:
        start = self.margin + (0 if length is None else self.pad)
        return start, start + (self.natural_length(frames) if length is None else length)

    def inverse_of_blocks(self, like: Array, frames: int, length: int, blocks: Iterable[Array]) -> Array:
        """`inverse` of spectra that come a run of frames at a time."""

        def pieces() -> Iterator[Array]:
            tail = like[:, :0]
            for spectra in blocks:
                wave, done = overlap_add(spectra, self.window, self.hop), spectra.shape[1] * self.hop
                wave = wave + excerpt(tail, 0, wave.shape[1]) if tail.shape[1] else wave
                yield wave[:, :done]
                tail = excerpt(wave, done, wave.shape[1])
            yield tail

        return self._finishing(like, frames, length)(joined(pieces()))

    def _finishing(self, like: Array, frames: int, length: int | None) -> Callable[[Array], Array]:
        """The function that cuts added frames to length, and undoes their windows."""
        if frames == 0:
            raise ValueError("the spectrogram has no frames")
        start, stop = self._extent(frames, length)
        limits.check_output(
            (like.shape[0], max(stop, self.hop * frames)), np.dtype(name_of(like.dtype)).itemsize
        )
        scale = beside(excerpt(self._unweighting(frames, name_of(like.dtype)), start, stop), like)
        return lambda summed: excerpt(summed, start, stop) * scale

    def _unweighting(self, frames: int, dtype: str) -> Array:
        """One over the sum of the squared windows on each sample, or 0 where no window reaches."""
        layers = _overlapped(self.window.values**2, self.hop)
        # Away from the ends every hop is alike, so a few frames are enough to find them all.
        few = min(frames, len(layers))
        weights = np.zeros((few + len(layers) - 1, self.hop))
        for first in range(few):
            weights[first : first + len(layers)] += layers
        scale = (1 / np.where(weights < NO_WEIGHT * layers.max(), np.inf, weights)).astype(dtype)
        repeats = np.ones(len(scale), int)
        repeats[few - 1] += frames - few
        return np.repeat(scale, repeats, axis=0).ravel()


def _overlapped(values: Array, hop: int) -> Array:
    return np.pad(values, (0, -len(values) % hop)).reshape(-1, hop)
