"""Image and sound files with seeded damage, most of it in their headers. FUZZ_ROUNDS sets how many."""

import io
import os
import warnings

import numpy as np
import pytest
import soundfile
from harness.images import GREY, PHOTO, encoded
from harness.sounds import noise
from PIL import Image

import arrayprep as ap
from arrayprep import ImageReadMode, functional as F, ops
from arrayprep._core.errors import DecodeError
from arrayprep.functional.primitives.jpeg_header import read_jpeg_header

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "150"))
EXTREMES = [b"\0", b"\xff", b"\0\0", b"\xff\xff", b"\0\0\0\0", b"\xff\xff\xff\x7f", b"\x7f\xff\xff\xff"]
MARKERS = [bytes([0xFF, code]) for code in (0, 1, 0xC0, 0xC2, 0xD0, 0xD8, 0xD9, 0xDA, 0xDC, 0xE1, 0xFE)]
TURNED = Image.Exif()
TURNED[0x0112] = 6
JPEG = encoded(PHOTO, "JPEG")
IMAGES = {
    "jpeg": JPEG,
    "progressive": encoded(PHOTO, "JPEG", progressive=True),
    "grey jpeg": encoded(GREY, "JPEG", exif=TURNED, restart_marker_blocks=2),
    "png": encoded(PHOTO, "PNG", exif=TURNED),
    "deep png": encoded(GREY.astype(np.uint16) * 257, "PNG"),
    "webp": encoded(PHOTO, "WEBP", exif=TURNED),
    **{kind.lower(): encoded(PHOTO, kind) for kind in ("BMP", "GIF", "TIFF", "PPM")},
}


@pytest.fixture(autouse=True)
def _low_limits():
    before = ap.set_limits(max_pixels=2**18, max_output_bytes=2**22)
    yield
    ap.set_limits(**before)


def damaged(data, header_length):
    rng = np.random.default_rng(0)
    for _ in range(ROUNDS):
        copy = bytearray(data)
        for _ in range(rng.integers(1, 3)):
            at = rng.integers(min(len(copy), rng.choice([48, header_length, header_length, len(data)])) + 1)
            piece = rng.bytes(1) if rng.random() < 0.5 else (EXTREMES + MARKERS)[rng.integers(18)]
            # Overwrite, insert, shorten, or cut off.
            copy[at : at + rng.choice([len(piece), 0, 5, len(data)], p=[0.75, 0.1, 0.1, 0.05])] = piece
        yield bytes(copy)


def or_none(read, *arguments, **options):
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # Pillow's, of odd metadata.
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            return read(*arguments, **options)
    except ValueError as error:
        if not isinstance(error, DecodeError) and "max_output_bytes" not in str(error):
            raise
        return None


@pytest.mark.parametrize("kind", IMAGES)
def test_a_damaged_image_is_refused_or_read_as_without_kernels(kind):
    refused = 0
    for data in damaged(IMAGES[kind], 200):
        for mode in ImageReadMode:
            or_none(F.decode, data, mode=mode, exif_transpose=True)
        fast = or_none(F.decode, data)
        with ap.backends.portable():
            slow = or_none(F.decode, data)
        refused += fast is None
        if fast is not None and slow is not None:
            np.testing.assert_array_equal(fast, slow)
    assert 0 < refused < ROUNDS


@pytest.mark.parametrize("kind", ["jpeg", "progressive", "grey jpeg"])
def test_a_jpegs_header_gives_the_size_that_is_decoded(kind):
    corner = ops.Compose([ops.Decode(), ops.Crop((0, 0), 1)])
    for data in damaged(IMAGES[kind], 200):
        header, whole, pixel = (
            read_jpeg_header(memoryview(data)),
            or_none(F.decode, data),
            or_none(corner, data),
        )
        if whole is not None:
            assert header is None or header[:2] == whole.shape[:2]
            np.testing.assert_array_equal(pixel, whole[:1, :1])


@pytest.mark.parametrize("code", [0x00, 0xD0, 0xD7], ids=hex)
def test_a_marker_without_a_length_cannot_hide_the_real_size(code):
    # To take the two bytes after the marker for a length would lead to the header of the second image.
    first, second = b"\xff\xfe\0\2" + JPEG[2:], encoded(np.zeros((200, 200, 3), np.uint8), "JPEG")[2:]
    data = b"\xff\xd8\xff" + bytes([code]) + first.ljust(0xFFFE, b"\0") + second
    np.testing.assert_array_equal(F.decode(data), F.decode(JPEG))


@pytest.mark.parametrize("container", ["WAV", "RF64", "FLAC", "OGG", "MP3"])
def test_a_damaged_sound_is_refused_or_read(container, tmp_path):
    file = io.BytesIO()
    soundfile.write(file, noise(3000, 2), 16000, format=container)
    refused = 0
    for data in damaged(file.getvalue(), 120):
        (tmp_path / "sound").write_bytes(data)
        from_bytes, from_file = or_none(F.read_audio, data), or_none(F.read_audio, tmp_path / "sound")
        np.testing.assert_equal(from_bytes, from_file)
        refused += from_bytes is None
    assert 0 < refused < ROUNDS
