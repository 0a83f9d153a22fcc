"""Find the files of which libsndfile would read only a part, without a word."""

import re

CUT_SHORT = "the file is cut short, or has lost data"
_JOINED = "it holds more than one stream, and only the first would be read"
_FIRST_OGG_PAGE = 2
_OTHER_OGG_CODECS = {b"\x7fFLAC": "FLAC", b"Speex": "Speex", b"\x80theo": "Theora"}
_FLAC_START = re.compile(rb"fLaC[\0\x80]\0\0\x22")
_MPEG_FRAMES = re.compile(rb"(\xff[\xe2-\xfd])(?:.{22,1728}?\1){5}", re.DOTALL)
_LOOSE_MP3_SAMPLES = 2 * 1152  # Encoders differ on which frames they count.
# How libsndfile's log tells of a short AIFF, AU, CAF, W64 or VOC file.
_LOGGED_LENGTH = re.compile(r"(?:SSND|Data Size|data|riff) *: (\d+) \(should be (\d+)\)|truncated file")


def flaw_in_container(data: bytes) -> str | None:
    if data[:4] in (b"RIFF", b"RIFX", b"RF64") and data[8:12] == b"WAVE":
        return _wav_flaw(data)
    if data[:4] == b"OggS":
        return _ogg_flaw(data)
    return _JOINED if data[:4] == b"fLaC" and _FLAC_START.search(data, 4) else None


def flaw_in_log(log: str) -> str | None:
    for stated, found in _LOGGED_LENGTH.findall(log):
        if not stated or (int(stated) > int(found) and not _is_open_ended(int(stated))):
            return CUT_SHORT
    return None


def flaw_in_mp3(data: bytes, bytes_read: int, missing_samples: int) -> str | None:
    """The decoder stops where the first header says, or where the sample rate changes."""
    if _MPEG_FRAMES.search(data, bytes_read):
        return _JOINED
    start, stated = xing_header(data) or (0, 0)
    lacks_bytes = start + stated > len(data) != stated  # Some programs count the tag in front.
    return CUT_SHORT if missing_samples > (0 if lacks_bytes else _LOOSE_MP3_SAMPLES) else None


def xing_header(data: bytes) -> tuple[int, int] | None:
    """If an MP3 states its count of frames: where they start, and their bytes by its word, or else 0."""
    start = 0
    while data.startswith(b"ID3", start):
        size = reversed(data[start + 6 : start + 10])
        start += 10 + sum(byte << 7 * place for place, byte in enumerate(size))
    tag = re.search(rb"(?:Xing|Info)\0\0\0(.)....(....)", data[start : start + 64], re.DOTALL)
    if tag is None or not tag[1][0] & 1:
        return None
    return start, int.from_bytes(tag[2]) if tag[1][0] & 2 else 0


def _is_open_ended(length: int) -> bool:
    """A program that writes to a pipe cannot go back, so it states a huge and nearly round length."""
    is_round = any((length + 4096) % unit <= 8192 for unit in (10**8, 2**24))
    return length >= 0x7FFF0000 or (length > 2**29 and is_round)


def _wav_flaw(data: bytes) -> str | None:
    position, long_length = 12, 0
    while chunk := data[position : position + 24]:
        length = int.from_bytes(chunk[4:8], "big" if data[:4] == b"RIFX" else "little")
        if chunk[:4] == b"ds64":
            long_length = int.from_bytes(chunk[16:], "little")
        elif chunk[:4] == b"data":
            length = long_length or length
            end = position + 8 + length
            if end > len(data):
                return None if len(chunk) >= 8 and _is_open_ended(length) and not long_length else CUT_SHORT
            after = data[end + length % 2 :][:4]
            if after == data[:4]:
                return _JOINED
            # What follows is neither a chunk or tag nor padding, and outweighs what was counted.
            if not after[:3].isalnum() and len(data) - end - (length and data.count(0, end)) > length:
                return "the file was never finished, so its header counts too few samples"
            return None
        position += 8 + length + length % 2
    return None


def _ogg_flaw(data: bytes) -> str | None:
    position = 0
    while (page := data[position : position + 27 + 255]) and b"OggS".startswith(page[:4]):
        if len(page) < 27:
            return CUT_SHORT
        if position and page[5] & _FIRST_OGG_PAGE:
            return _JOINED
        if not position and (codec := _OTHER_OGG_CODECS.get(page[28:33])):
            return f"it holds {codec} in Ogg, and only Vorbis and Opus in Ogg are supported"
        position += 27 + page[26] + sum(page[27 : 27 + page[26]])
    return CUT_SHORT if position > len(data) else None
