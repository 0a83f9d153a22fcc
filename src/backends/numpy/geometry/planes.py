"""Between RGB bytes that lie in three planes and ones that lie pixel by pixel. Arrays are flat."""

from ...._core.arrays import Array
from ..loops import compiled, inlined
from ..simd import copy_bytes, load, shuffler, store

_RUN = 16
_side_by_side = shuffler(range(2 * _RUN))
_interleave = shuffler(i % 3 * _RUN + i // 3 for i in range(3 * _RUN))
_red, _green, _blue = (shuffler(range(channel, 3 * _RUN, 3)) for channel in range(3))


@inlined
def interleave_run(target: Array, to: int, planes: Array, start: int, plane: int, count: int) -> None:
    """Write `count` pixels from planes that lie `plane` bytes apart. The last move overlaps the others."""
    if count < _RUN:
        for i in range(3 * count):
            copy_bytes(target, to + i, planes, start + i % 3 * plane + i // 3, 1)
        return
    for done in range(0, count, _RUN):
        x = min(done, count - _RUN)
        red, green = load(planes, start + x, 16), load(planes, start + plane + x, 16)
        blue = load(planes, start + 2 * plane + x, 16)
        store(target, to + 3 * x, _interleave(_side_by_side(red, green), _side_by_side(blue, blue)))


@inlined
def split_run(planes: Array, to: int, plane: int, source: Array, count: int) -> None:
    """The reverse, for the first `count` pixels of `source`."""
    if count < _RUN:
        for i in range(3 * count):
            copy_bytes(planes, to + i % 3 * plane + i // 3, source, i, 1)
        return
    for done in range(0, count, _RUN):
        x = min(done, count - _RUN)
        pixels = load(source, 3 * x, 48)
        store(planes, to + x, _red(pixels, pixels))
        store(planes, to + plane + x, _green(pixels, pixels))
        store(planes, to + 2 * plane + x, _blue(pixels, pixels))


@compiled
def interleave(planes: Array, pixels: int, out: Array) -> None:
    """For frames of that many `pixels`."""
    for frame in range(0, len(planes), 3 * pixels):
        interleave_run(out, frame, planes, frame, pixels, pixels)
