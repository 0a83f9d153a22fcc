"""Tell whether a sound file ends before it should. libsndfile reads most such files without a word."""

import os
from typing import BinaryIO

# What programs that write to a pipe, and so cannot go back, put in place of a length.
_OPEN_ENDED = 0x7FFF0000
_LONGEST_OGG_PAGE = 27 + 255 + 255 * 255
_LAST_OGG_PAGE = 4


def is_cut_short(file: BinaryIO) -> bool:
    size = file.seek(0, os.SEEK_END)
    head = _read(file, 0, 12)
    if head[:4] in (b"RIFF", b"RIFX", b"RF64") and head[8:] == b"WAVE":
        return _wav_end(file, size, big_endian=head[:4] == b"RIFX") > size
    if head[:4] == b"OggS":
        # Tags may follow the last page.
        return not _has_last_page(_read(file, max(size - 2 * _LONGEST_OGG_PAGE, 0), size))
    return _mp3_end(file, head) > size


def _read(file: BinaryIO, start: int, count: int) -> bytes:
    file.seek(start)
    return file.read(count)


def _wav_end(file: BinaryIO, size: int, *, big_endian: bool) -> int:
    """Where the samples should end."""
    position, long_length = 12, 0
    while position < size:
        chunk = _read(file, position, 24)
        length = int.from_bytes(chunk[4:8], "big" if big_endian else "little")
        if chunk[:4] == b"ds64":
            long_length = int.from_bytes(chunk[16:], "little")
        elif chunk[:4] == b"data":
            return position + 8 + (long_length or (length if length < _OPEN_ENDED else 0))
        position += 8 + length + length % 2
    return 0


def _has_last_page(tail: bytes) -> bool:
    start = len(tail)
    while (start := tail.rfind(b"OggS\0", 0, start)) >= 0:
        header = tail[start : start + 27]
        if len(header) == 27 and header[5] & _LAST_OGG_PAGE:
            body = start + 27 + header[26]
            return body + sum(tail[start + 27 : body]) <= len(tail)
    return False


def _mp3_end(file: BinaryIO, head: bytes) -> int:
    """Where the frames should end, if the first is a Xing header that says so; otherwise 0."""
    start = 0
    if head[:3] == b"ID3":
        start = 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:10])))
    frame = _read(file, start, 64)
    tag = max(frame.find(b"Xing"), frame.find(b"Info"))
    if frame[:1] != b"\xff" or tag < 0:
        return 0
    flags = int.from_bytes(frame[tag + 4 : tag + 8])
    field = tag + 8 + 4 * (flags & 1)  # The count of frames, if there is one, comes before that of bytes.
    return start + int.from_bytes(frame[field : field + 4]) if flags & 2 else 0
