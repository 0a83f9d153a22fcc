"""Read a JPEG's size without decoding it, so that a crop can be drawn first (ITU-T T.81, annex B)."""

from typing import NamedTuple

_SEGMENT_MARKERS = frozenset(range(0xC0, 0xFF)) - frozenset(range(0xD0, 0xDA))
_FRAME_MARKERS = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_SEQUENTIAL, _PROGRESSIVE = (0xC0, 0xC1), 0xC2
_START_OF_SCAN, _METADATA = 0xDA, 0xE1


class JpegHeader(NamedTuple):
    height: int
    width: int
    components: int
    single_pass: bool  # One scan holds all components, from the top row to the bottom one.
    has_metadata: bool  # EXIF or XMP, which may hold an orientation.


def read_jpeg_header(data: memoryview) -> JpegHeader | None:
    """The header of an ordinary 8-bit JPEG, or None for anything else."""
    if bytes(data[:2]) != b"\xff\xd8":
        return None
    position, frame, seen = 2, None, set()
    while position + 10 <= len(data) and data[position] == 0xFF:
        marker = data[position + 1]
        if marker not in _SEGMENT_MARKERS:
            return None  # No length follows it, and to skip by one would part ways with the decoder.
        if marker in _FRAME_MARKERS:
            if frame is not None or data[position + 4] != 8 or marker not in (*_SEQUENTIAL, _PROGRESSIVE):
                return None
            frame = position
        elif marker == _START_OF_SCAN and frame is not None:
            height, width, components = _short(data, frame + 5), _short(data, frame + 7), data[frame + 9]
            single_pass = data[frame + 1] in _SEQUENTIAL and data[position + 4] == components
            header = JpegHeader(height, width, components, single_pass, _METADATA in seen)
            return header if height and width else None
        seen.add(marker)
        position += 2 + _short(data, position + 2)
    return None


def _short(data: memoryview, position: int) -> int:
    return data[position] << 8 | data[position + 1]
