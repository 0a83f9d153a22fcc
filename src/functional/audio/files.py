"""Read and write sound files, through libsndfile."""

import io
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..._core import checks, limits
from ..._core.arrays import Array, as_array, is_readable, namespace
from ..._core.dtypes import DTypeLike, dtype_name, item_size, parse_dtype
from ..._core.errors import DecodeError
from ..._core.extras import require
from ..._core.files import PathLike, as_path, replacing
from .truncation import is_cut_short

_FORMATS = {".wav": "WAV", ".flac": "FLAC", ".ogg": "OGG", ".mp3": "MP3"}
_WRITABLE = ("float16", "float32", "float64", "int16", "int32")
_UNKNOWN_LENGTH = 2**63 - 1
_MOST_CHANNELS = 255
# libsndfile's Vorbis encoder keeps a whole call's samples on the stack.
_FRAMES_AT_A_TIME = 2**16


def read_audio(filename: PathLike | bytes, *, dtype: DTypeLike = "float32") -> tuple[NDArray[Any], int]:
    """The samples of a WAV, FLAC, OGG or MP3 file as NumPy (channels, time), and its sample rate.

    The format is told by the content. A file that is cut short, or is not audio, raises `DecodeError`.

    Args:
        filename: A path, or the bytes of a file.
        dtype: float32 or float64. Full scale is 1.

    >>> F.write_audio("tone.flac", np.sin(np.arange(800) / 5) / 2, 8000)
    >>> waveform, sample_rate = F.read_audio("tone.flac")
    >>> waveform.shape, sample_rate
    ((1, 800), 8000)
    """
    name = parse_dtype("dtype", dtype, frozenset({"float32", "float64"}))
    soundfile = require("soundfile", "audio")
    in_memory = isinstance(filename, bytes)
    label = "the bytes" if in_memory else filename
    with (
        io.BytesIO(filename)
        if isinstance(filename, bytes)
        else as_path("filename", filename).open("rb") as file
    ):
        try:
            return _decode(soundfile, file, name)
        except soundfile.LibsndfileError as error:
            raise DecodeError(
                f"cannot read {label!s}: it is damaged, or not a WAV, FLAC, OGG or MP3 file "
                f"({error.error_string})"
            ) from error
        except EOFError:
            raise DecodeError(f"cannot read {label!s}: the file is cut short") from None


def _decode(soundfile: Any, file: BinaryIO, dtype: str) -> tuple[NDArray[Any], int]:
    if is_cut_short(file):
        raise EOFError
    file.seek(0)
    with soundfile.SoundFile(_Nameless(file)) as sound:
        if sound.frames == _UNKNOWN_LENGTH:
            raise EOFError
        limits.check_output((sound.channels, sound.frames), item_size(dtype))
        samples = sound.read(sound.frames, dtype, always_2d=True)
        # The length of an MP3 file is only an estimate.
        if len(samples) < sound.frames and sound.format != "MP3":
            raise EOFError
        return np.ascontiguousarray(samples.T), sound.samplerate


class _Nameless:
    """A file without its name, from whose suffix soundfile would otherwise guess the format."""

    def __init__(self, file: Any) -> None:
        self.readinto, self.seek, self.tell = file.readinto, file.seek, file.tell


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
    samples = _host_channels(waveform)
    if samples.shape[1] == 0 and container != "WAV":
        raise ValueError(f"cannot write {path}: the waveform is empty, which only a WAV file can be")
    # Encoded in memory, since libsndfile cannot pass on an error such as a full disk.
    encoded = io.BytesIO()
    try:
        with soundfile.SoundFile(encoded, "w", rate, len(samples), subtype, format=container) as sound:
            for start in range(0, samples.shape[1], _FRAMES_AT_A_TIME):
                sound.write(_as_floats(samples[:, start : start + _FRAMES_AT_A_TIME].T))
    except soundfile.LibsndfileError as error:
        raise ValueError(
            f"cannot write {path} with {len(samples)} channel(s) at {rate} Hz ({error.error_string}). The "
            "waveform must have the shape (channels, time)"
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
    samples = waveform if namespace(waveform) is np else np.from_dlpack(waveform)
    if samples.ndim not in (1, 2) or (samples.ndim == 2 and not 1 <= len(samples) <= _MOST_CHANNELS):
        raise ValueError(
            f"waveform must have the shape (time,), or (channels, time) with 1 to {_MOST_CHANNELS} "
            f"channels, got {samples.shape}"
        )
    if not np.isfinite(samples).all():
        raise ValueError("waveform must not hold NaN or infinity")
    return np.atleast_2d(samples)


def _as_floats(samples: NDArray[Any]) -> NDArray[np.float64]:
    """libsndfile would not scale integers on their way into a file of floats."""
    full_scale = 2.0 ** (8 * samples.itemsize - 1) if samples.dtype.kind == "i" else 1.0
    return samples.astype(np.float64) / full_scale
