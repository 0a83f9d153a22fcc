"""Read and write sound files, through libsndfile."""

import io
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core import checks, limits
from ..._core.arrays import Array, as_array, is_readable, to_host
from ..._core.dtypes import DTypeLike, dtype_name, item_size, parse_dtype
from ..._core.errors import DecodeError, locate
from ..._core.extras import require
from ..._core.files import PathLike, as_path, replacing
from .file_headers import CUT_SHORT, flaw_in_container, flaw_in_log, flaw_in_mp3, xing_header
from .resampling import resample

__all__ = ["read_audio", "write_audio"]

_FORMATS = {".wav": "WAV", ".flac": "FLAC", ".ogg": "OGG", ".mp3": "MP3"}
_WRITABLE = ("float16", "float32", "float64", "int16", "int32")
_SEEKABLE = ("PCM", "FLOAT", "DOUBLE", "ULAW", "ALAW")  # To libsndfile, FLAC holds PCM.
_UNKNOWN_LENGTH = 2**63 - 1
_MOST_CHANNELS = 255
_UNRECOGNISED_FORMAT = 1  # An error code of libsndfile.
_WIDEST_BIT_RATES = 20  # An MP3 frame is at most this many times the size of another.
_HIGHEST_OGG_RATE = 200_000  # Above it, the Vorbis encoder crashes the process.
# libsndfile's Vorbis encoder keeps a whole call's samples on the stack.
_FRAMES_AT_A_TIME = 2**16
# These encode 16-bit samples, but libsndfile does not clip for them: louder ones wrap around, or crash it.
_UNGUARDED_CODECS = ("ULAW", "ALAW", "ADPCM", "GSM", "G72")
_LOUDEST_16_BITS = 1 - 2**-15


def read_audio(
    filename: PathLike | bytes | NDArray[np.uint8],
    *,
    dtype: DTypeLike = "float32",
    offset: float = 0.0,
    duration: float | None = None,
    sample_rate: int | None = None,
) -> tuple[NDArray[Any], int]:
    """The samples of a WAV, FLAC, OGG or MP3 file as NumPy (channels, time), and its sample rate.

    The format is told by the content. A file that is cut short, or is not audio, raises `DecodeError`.

    Args:
        filename: A path, or the bytes of a file, also as a uint8 vector.
        dtype: float32 or float64. Full scale is 1.
        offset: The second at which to start, to the nearest sample. Past the end it is an error.
        duration: The most seconds to read.
        sample_rate: `resample` to this rate.

    >>> F.write_audio("tone.flac", np.sin(np.arange(800) / 5) / 2, 8000)
    >>> waveform, sample_rate = F.read_audio("tone.flac")
    >>> waveform.shape, sample_rate
    ((1, 800), 8000)
    >>> F.read_audio("tone.flac", offset=0.05, duration=0.02, sample_rate=16000)[0].shape
    (1, 320)
    """
    name = parse_dtype("dtype", dtype, frozenset({"float32", "float64"}))
    soundfile = require("soundfile", "audio")
    if isinstance(filename, np.ndarray) and filename.ndim == 1 and filename.dtype == np.uint8:
        filename = filename.tobytes()  # As a dataset's row holds a file.
    label = "the bytes" if isinstance(filename, bytes) else filename
    source = filename if isinstance(filename, bytes) else as_path("filename", filename)
    span = _Span(
        checks.number("offset", offset, 0, 1e12),
        None if duration is None else checks.number("duration", duration, 0, 1e12),
    )
    wanted = None if sample_rate is None else checks.count("sample_rate", sample_rate)
    try:
        samples, rate = _sought(soundfile, source, name, span) or span.cut(
            *_decode(soundfile, source if isinstance(source, bytes) else source.read_bytes(), name), label
        )
    except soundfile.LibsndfileError as error:
        if error.code == _UNRECOGNISED_FORMAT:
            raise DecodeError(f"cannot read {label!s}: it is not a WAV, FLAC, OGG or MP3 file") from error
        raise DecodeError(f"cannot read {label!s}: libsndfile says: {error.error_string}") from error
    except DecodeError as error:
        locate(error, f"cannot read {label!s}")
        raise
    return (samples, rate) if wanted in (None, rate) else (resample(samples, rate, wanted), wanted)


class _Span(NamedTuple):
    offset: float
    duration: float | None

    def ends(self, rate: int) -> tuple[int, int]:
        start = round(self.offset * rate)
        return start, _UNKNOWN_LENGTH if self.duration is None else start + round(self.duration * rate)

    def cut(self, samples: NDArray[Any], rate: int, label: object) -> tuple[NDArray[Any], int]:
        (start, stop), count = self.ends(rate), samples.shape[1]
        if start > count:
            raise ValueError(f"offset is {self.offset:g} s, past the end of {label!s} at {count / rate:g} s")
        return samples if start == 0 and stop >= count else samples[:, start:stop].copy(), rate


def _sought(soundfile: Any, source: Path | bytes, dtype: str, span: _Span) -> tuple[NDArray[Any], int] | None:
    """A span that lies inside a file in which seeking is exact. Any other needs the whole, and its checks."""
    if span.duration is None:
        return None
    with (
        io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file,
        soundfile.SoundFile(file) as sound,
    ):
        start, stop = span.ends(sound.samplerate)
        if not (sound.subtype.startswith(_SEEKABLE) and start < stop <= sound.frames < _UNKNOWN_LENGTH):
            return None
        limits.check_output((sound.channels, stop - start), item_size(dtype))
        sound.seek(start)
        sound.seekable = lambda: False
        samples = sound.read(stop - start, dtype, always_2d=True)
        return (np.ascontiguousarray(samples.T), sound.samplerate) if len(samples) == stop - start else None


def _decode(soundfile: Any, data: bytes, dtype: str) -> tuple[NDArray[Any], int]:
    if reason := flaw_in_container(data):
        raise DecodeError(reason)
    is_bare = data.startswith((b"ID3", b"\xff")) and xing_header(data) is None
    with soundfile.SoundFile(source := _Source(data, _WIDEST_BIT_RATES if is_bare else 1)) as sound:
        sound.seekable = lambda: False  # Otherwise soundfile seeks after each read, which needs the length.
        is_mpeg = sound.subtype.startswith("MPEG")
        if sound.frames == _UNKNOWN_LENGTH or (is_mpeg and xing_header(data) is None):
            samples, missing = _to_the_end(sound, dtype), 0
        else:
            limits.check_output((sound.channels, sound.frames), item_size(dtype))
            samples = sound.read(sound.frames, dtype, always_2d=True)
            missing = sound.frames - len(samples)
        if is_mpeg:
            reason = flaw_in_mp3(data, source.tell(), missing)
        else:
            reason = CUT_SHORT if missing else flaw_in_log(sound.extra_info)
        if reason:
            raise DecodeError(reason)
        return np.ascontiguousarray(samples.T), sound.samplerate


def _to_the_end(sound: Any, dtype: str) -> NDArray[Any]:
    blocks: list[NDArray[Any]] = []
    while not blocks or len(blocks[-1]) == _FRAMES_AT_A_TIME:
        limits.check_output((sound.channels, len(blocks) * _FRAMES_AT_A_TIME), item_size(dtype))
        blocks.append(sound.read(_FRAMES_AT_A_TIME, dtype, always_2d=True))
    return np.concatenate(blocks)


class _Source:
    """The bytes of a file, for soundfile to read.

    libsndfile guesses the length of a bare MP3 stream from its size and its first frame, and stops there. So
    that it reads on to the real end, the file can claim to be `factor` times its size.
    """

    def __init__(self, data: bytes, factor: int) -> None:
        self._file, self._size = io.BytesIO(data), len(data)
        self._claimed, self._position = factor * self._size, 0

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> None:
        self._position = max((0, self._position, self._claimed)[whence] + offset, 0)

    def readinto(self, buffer: Any) -> int:
        # A look at the claimed end, for a tag, gets the real end.
        beyond = self._position > self._size
        self._file.seek(max(self._position - self._claimed + self._size, 0) if beyond else self._position)
        count: int = self._file.readinto(buffer)
        self._position += count
        return count


def write_audio(filename: PathLike, waveform: Array, sample_rate: int, *, subtype: str | None = None) -> None:
    """Write (channels, time) or (time,) to a .wav, .flac, .ogg or .mp3 file, whole or not at all.

    Args:
        waveform: Floats, with full scale at 1, or int16 or int32, on the host. Floats beyond full scale are
            clipped in a file that holds integers.
        subtype: An encoding of libsndfile, such as "PCM_24" or "FLOAT". None means "PCM_16" for WAV and FLAC.

    >>> F.write_audio("loud.wav", np.array([0.5, 2.0]), 8000, subtype="FLOAT")
    >>> F.read_audio("loud.wav")
    (array([[0.5, 2. ]], dtype=float32), 8000)
    """
    path, rate = as_path("filename", filename), checks.count("sample_rate", sample_rate)
    soundfile = require("soundfile", "audio")
    container = _container(soundfile, path, subtype)
    if container == "OGG":
        checks.integer("the sample_rate of an OGG file", rate, 1, _HIGHEST_OGG_RATE)
    samples = _host_channels(waveform)
    if samples.shape[1] == 0 and container != "WAV":
        raise ValueError(f"cannot write {path}: the waveform is empty, which only a WAV file can be")
    # Encoded in memory, since libsndfile cannot pass on an error such as a full disk.
    encoded = io.BytesIO()
    try:
        with soundfile.SoundFile(encoded, "w", rate, len(samples), subtype, format=container) as sound:
            for start in range(0, samples.shape[1], _FRAMES_AT_A_TIME):
                sound.write(_as_floats(samples[:, start : start + _FRAMES_AT_A_TIME].T, sound.subtype))
    except soundfile.LibsndfileError as error:
        raise ValueError(
            f"cannot write {path} with {len(samples)} channel(s) at {rate} Hz ({error.error_string})"
        ) from error
    with replacing(path) as file:
        file.write(encoded.getbuffer())


def _container(soundfile: Any, path: Path, subtype: str | None) -> str:
    container = _FORMATS.get(path.suffix.lower())
    if container is None:
        raise ValueError(f"filename must end in one of {', '.join(_FORMATS)}, got {path}")
    subtypes = soundfile.available_subtypes(container)
    if subtype is not None and checks.text("subtype", subtype).upper() not in subtypes:
        raise ValueError(f"subtype must be one of {', '.join(subtypes)} for {container}, got {subtype!r}")
    return container


def _host_channels(waveform: Array) -> NDArray[Any]:
    waveform = as_array(waveform)
    if not is_readable(waveform):
        raise TypeError("write_audio needs a waveform on the host; move it there first")
    if dtype_name(waveform) not in _WRITABLE:
        raise TypeError(
            f"waveform must have one of the dtypes {', '.join(_WRITABLE)}, got {dtype_name(waveform)}"
        )
    samples = to_host(waveform)
    if samples.ndim not in (1, 2) or (samples.ndim == 2 and not 1 <= len(samples) <= _MOST_CHANNELS):
        raise ValueError(
            f"waveform must have the shape (time,), or (channels, time) with 1 to {_MOST_CHANNELS} "
            f"channels, got {samples.shape}"
        )
    if not np.isfinite(samples).all():
        raise ValueError("waveform must not hold NaN or infinity")
    return np.atleast_2d(samples)


def _as_floats(samples: NDArray[Any], subtype: str) -> NDArray[np.float64]:
    """libsndfile would not scale integers on their way into a file of floats."""
    full_scale = 2.0 ** (8 * samples.itemsize - 1) if samples.dtype.kind == "i" else 1.0
    values = samples.astype(np.float64) / full_scale
    if any(codec in subtype for codec in _UNGUARDED_CODECS):
        return values.clip(-_LOUDEST_16_BITS, _LOUDEST_16_BITS)
    return values
