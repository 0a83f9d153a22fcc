"""Find the files of which libsndfile would read only a part, without a word."""

import os
from typing import BinaryIO

CUT_SHORT = "the file is cut short"

# What programs that write to a pipe, and so cannot go back, put in place of a length.
_OPEN_ENDED = 0x7FFF0000
_LAST_OGG_PAGE = 4


def flaw(file: BinaryIO) -> str | None:
    size = file.seek(0, os.SEEK_END)
    head = _read(file, 0, 12)
    if head[:4] in (b"RIFF", b"RIFX", b"RF64") and head[8:] == b"WAVE":
        return _wav_flaw(file, size, big_endian=head[:4] == b"RIFX")
    if head[:4] == b"OggS":
        return _ogg_flaw(file, size)
    return CUT_SHORT if (mp3_end(file) or 0) > size else None


def _read(file: BinaryIO, start: int, count: int) -> bytes:
    file.seek(start)
    return file.read(count)


def _wav_flaw(file: BinaryIO, size: int, *, big_endian: bool) -> str | None:
    position, long_length = 12, 0
    while position < size:
        chunk = _read(file, position, 24)
        length = int.from_bytes(chunk[4:8], "big" if big_endian else "little")
        if chunk[:4] == b"ds64":
            long_length = int.from_bytes(chunk[16:], "little")
        elif chunk[:4] == b"data":
            if length == 0 and chunk[8:] and not chunk[8:11].isalnum():  # What follows is not another chunk.
                return "the file was never finished, so its header counts no samples"
            stated = long_length or (length if length < _OPEN_ENDED else 0)
            return CUT_SHORT if position + 8 + stated > size else None
        position += 8 + length + length % 2
    return None


def _ogg_flaw(file: BinaryIO, size: int) -> str | None:
    position = 0
    while (page := _read(file, position, 27 + 255)).startswith(b"OggS") and len(page) > 26:
        position += 27 + page[26] + sum(page[27 : 27 + page[26]])
        if page[5] & _LAST_OGG_PAGE and position <= size:
            return "it holds more than one stream" if _read(file, position, 4) == b"OggS" else None
    return CUT_SHORT


def mp3_end(file: BinaryIO) -> int | None:
    """Where the frames of an MP3 file end, by its Xing header. 0 if it has none, and None for other files."""
    head, start = _read(file, 0, 10), 0
    if head[:3] == b"ID3":
        start = 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:])))
    frame = _read(file, start, 64)
    if frame[:1] != b"\xff":
        return None
    tag = max(frame.find(b"Xing"), frame.find(b"Info"))
    flags = int.from_bytes(frame[tag + 4 : tag + 8]) if tag > 0 else 0
    field = tag + 8 + 4 * (flags & 1)  # The count of frames, if there is one, comes before that of bytes.
    return start + int.from_bytes(frame[field : field + 4]) if flags & 2 else 0
