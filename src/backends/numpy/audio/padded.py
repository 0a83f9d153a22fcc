"""Padded clips one at a time, with slices in place of masks and indices."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np

from ...._core import memory
from ...._core.arrays import Array
from ...._core.enums import BorderType
from ....functional.primitives.audio.padded import Spans
from ....functional.primitives.audio.samples import check_length, folded
from ...registry import register


def each_clip(*columns: Array) -> Iterator[tuple[Any, ...]]:
    """The index of each clip, and its entry of each column. One entry may serve all."""
    lists = [np.ravel(column).tolist() for column in columns]
    count = max(map(len, lists)) if all(lists) else 0
    return zip([...] if count == 1 else range(count), *map(cycle, lists), strict=False)


@register("zero_beyond", "numpy")
def zero_beyond(x: Array, lengths: Array | None, axis: int) -> Array:
    if lengths is None:
        return x
    clips = x.swapaxes(axis, -1)
    if not any(clips[i][..., length:].any() for i, length in each_clip(lengths)):
        return x
    out = memory.empty(x.shape, x.dtype)
    for i, length in each_clip(lengths):
        target = out.swapaxes(axis, -1)[i]
        target[..., :length], target[..., length:] = clips[i][..., :length], 0
    return out


@register("at_times", "numpy")
def at_times(x: Array, indices: Array) -> Array:
    if indices.size == indices.shape[-1]:
        return x.take(indices.ravel(), -1)
    out = memory.empty((*x.shape[:-1], indices.shape[-1]), x.dtype)
    for clip, own, target in zip(x, indices, out, strict=True):
        clip.take(own.ravel(), -1, target, "clip")  # Any other mode copies the result.
    return out


@register("read_from", "numpy")
def read_from(x: Array, starts: Array, count: int, lengths: Array, repeat: bool) -> Array:
    out = memory.empty((*x.shape[:-1], count), x.dtype)
    for i, start, length in each_clip(starts, lengths):
        clip, target = x[i][..., :length], out[i]
        if repeat and length:
            fill_with_repeats(target, clip, start % length)
            continue
        first = min(max(-start, 0), count)
        part = clip[..., max(start, 0) : max(start + count, 0)]
        stop = first + part.shape[-1]
        target[..., :first], target[..., first:stop], target[..., stop:] = 0, part, 0
    return out


def fill_with_repeats(target: Array, clip: Array, start: int) -> None:
    count, length = target.shape[-1], clip.shape[-1]
    head, done = min(length - start, count), min(length, count)
    target[..., :head], target[..., head:done] = clip[..., start : start + head], clip[..., : done - head]
    while done < count:
        more = min(done, count - done)
        target[..., done : done + more] = target[..., :more]
        done += more


@register("pad_clips", "numpy")
def pad_clips(x: Array, lengths: Array | None, before: int, after: int, mode: BorderType) -> Array:
    if lengths is None or mode is BorderType.CONSTANT or before == after == 0:
        return NotImplemented
    check_length(x, before + x.shape[-1] + after)
    out = memory.empty((*x.shape[:-1], before + x.shape[-1] + after), x.dtype)
    for i, length in each_clip(np.maximum(lengths, 1)):
        clip, target, end = x[i][..., :length], out[i], before + length
        target[..., :before] = clip[..., folded(np.arange(-before, 0), length, mode)]
        target[..., before:end], target[..., end + after :] = clip, 0
        target[..., end : end + after] = clip[..., folded(np.arange(length, length + after), length, mode)]
    return out


@register("fill_spans", "numpy")
def fill_spans(x: Array, bands: Spans, stretches: Spans, fill: Array, lengths: Array) -> Array:
    out = memory.empty(x.shape, x.dtype)
    for i, _, value, length in each_clip(np.arange(len(bands[0])), fill, lengths):
        out[i] = x[i]
        clip = out[i][..., :length]
        for spans, target in (bands, clip.mT), (stretches, clip):
            for start, width in zip(*(part[i].ravel().tolist() for part in spans), strict=True):
                target[..., start : start + width] = value
    return out
