"""The targets `audio` and `lengths`: clips or features that are padded along time.

Once checked, the padding is zeros and the lengths are int32 beside the audio. Every stage leaves them so.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ..._core.arrays import Array, as_array, beside, is_readable, is_traced, namespace, to_host, upload
from ..._core.dtypes import INTEGERS, NUMBERS, cast, name_of
from ..primitives.audio.padded import zero_beyond
from ..primitives.audio.samples import excerpt
from .targets import KINDS, Kind, Kinds, Targets

# The kind of `audio` tells its time axis. That is the last, until an op such as `KaldiFbank` moves it.
AUDIO = {axis: Kind(lambda name, value, batch_axes: value) for axis in (-1, -2)}
_LENGTHS = Kind(lambda name, value, batch_axes: as_array(value))
_ORDINALS = {-1: "last", -2: "second last"}


class Timing(NamedTuple):
    """How an op treats the lengths of clips.

    Attributes:
        lengths: The new lengths, from the old and any of the op's values by name. None keeps them.
        reads: The time axis of the input, or a function of the input that tells it. None takes any.
        gives: The time axis of the result. None means that of the input.
    """

    lengths: Callable[..., Array] | None = None
    reads: int | Callable[[Array], int] | None = None
    gives: int | None = None

    def check(self, audio: Array, axis: int) -> None:
        needed = self.reads(audio) if callable(self.reads) else self.reads
        if needed not in (None, axis):
            raise ValueError(
                f"this step has time on the {_ORDINALS[needed]} axis, but the lengths count along the "
                f"{_ORDINALS[axis]}. Give Kaldi's features time_last=True, and pairs a complex dtype"
            )


def with_clip_kinds(names: Iterable[str], kinds: Kinds) -> Kinds:
    """Beside an image, the two names ride along like any others."""
    if "audio" not in names or any(kinds.get(name) is KINDS["image"] for name in names):
        return kinds
    return {"audio": AUDIO[-1], "lengths": _LENGTHS, **kinds}


def check_clips(targets: Targets, axis: int, batch_axes: int) -> Targets:
    """Lengths that cannot be read without waiting are clipped to the padding, rather than refused."""
    audio, lengths = as_array(targets["audio"]), targets["lengths"]
    if name_of(audio.dtype) not in NUMBERS or audio.ndim - batch_axes < -axis:
        raise TypeError(
            f"with lengths, audio must be numbers of shape (..., time), got {name_of(audio.dtype)} of shape "
            f"{tuple(audio.shape[batch_axes:])}"
        )
    if name_of(lengths.dtype) not in INTEGERS:
        raise TypeError(f"lengths must be whole numbers of samples or frames, got dtype {lengths.dtype}")
    if tuple(lengths.shape) != tuple(audio.shape[:batch_axes]):
        raise ValueError(f"lengths must hold one number for each clip, got shape {tuple(lengths.shape)}")
    width = audio.shape[axis]
    if is_readable(lengths):
        known = to_host(lengths)
        if (wrong := known[(known < 0) | (known > width)]).size:
            raise ValueError(
                f"lengths must be from 0 to {width}, the size of the {_ORDINALS[axis]} axis, got {wrong[0]}"
            )
    if namespace(audio) is not namespace(lengths) and is_traced(lengths):
        audio = upload(audio, lengths)
    xp = namespace(audio)
    if namespace(lengths) is not xp:
        lengths = to_host(lengths)
    lengths = xp.asarray(xp.minimum(xp.maximum(cast(beside(lengths, audio), "int32"), 0), width))
    return targets | {"audio": zero_beyond(audio, lengths, axis), "lengths": lengths}


def readable_lengths(lengths: Array) -> list[int]:
    if is_traced(lengths):
        raise TypeError(
            "this step cannot keep lengths under jit, as it must see each clip alone. Run it outside jit, or "
            "write it as a function that takes **targets and returns audio and lengths"
        )
    return [int(length) for length in to_host(lengths).ravel()]


def cut_to(audio: Array, length: int, axis: int) -> Array:
    return audio[(..., slice(length), *[slice(None)] * (-1 - axis))]


def padded_to(clips: Sequence[Array], width: int, axis: int) -> list[Array]:
    xp = namespace(clips[0])
    if len({tuple(cut_to(clip, 0, axis).shape) for clip in clips}) > 1:
        shapes = ", ".join(sorted({str(tuple(clip.shape)) for clip in clips})[:3])
        raise ValueError(f"with lengths, clips may differ only on the {_ORDINALS[axis]} axis, got {shapes}")
    return [xp.moveaxis(excerpt(xp.moveaxis(clip, axis, -1), 0, width), -1, axis) for clip in clips]


def only_result(results: tuple[Any, ...], what: str) -> Any:
    if len(results) != 1:
        raise TypeError(f"with named targets a step must give one {what}, but this gives {len(results)}")
    return results[0]
