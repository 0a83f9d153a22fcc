"""Open the formats that Pillow reads, and recover the samples that it would change."""

import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.enums import ImageReadMode
from ..._core.errors import DecodeError
from ..._core.extras import require
from .read_modes import PICTURES, Samples, not_a_mask, picture

# Pillow knows more, but some of those run outside programs or see little testing against hostile files.
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "GIF", "PPM")
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_NOTES = (b"tEXt", b"zTXt", b"iTXt", b"iCCP")
_PNG_DEPTH, _PNG_COLOUR_TYPE, _PNG_GREY_AND_ALPHA = 24, 25, 4  # Two offsets, and a value of the second.
_BMP_FILE_HEADER, _OS2_HEADER = 14, 12
_AV1_HIGH_DEPTH = 0x40


class File(io.BytesIO):
    """Notices truncation even in a program that has set Pillow's global `LOAD_TRUNCATED_IMAGES`."""

    has_known_length = False

    def __init__(self, data: NDArray[np.uint8]) -> None:
        owner: Any = data.base
        # `BytesIO` shares a bytes object, and copies any other buffer.
        super().__init__(owner if type(owner) is bytes and len(owner) == len(data) else data.data)

    def read(self, size: int | None = -1) -> bytes:
        chunk = super().read(size)
        if size and not chunk and self.has_known_length:
            from PIL import ImageFile

            if ImageFile.LOAD_TRUNCATED_IMAGES:
                raise OSError("the data ends too soon")
        return chunk


def open_image(data: NDArray[np.uint8]) -> Any:
    """A PIL image of which only the header has been read."""
    from PIL import Image, UnidentifiedImageError

    head = data[:64].tobytes()
    if head.startswith(PNG_SIGNATURE):
        data = _without_notes(data)
    # HEIC has the same container, and Pillow would take it for a damaged AVIF.
    formats = ("AVIF",) if head[4:8] == b"ftyp" and b"avi" in head else _FORMATS
    try:
        image = Image.open(file := File(data), formats=formats)
    except UnidentifiedImageError:
        for opener, accepts in (Image.OPEN[name] for name in formats):
            if accepts and accepts(head):
                opener(File(data), "")  # It raises the cause, which `Image.open` has dropped.
        raise DecodeError(
            f"cannot decode the data: it is not an image in {', '.join(_FORMATS)}, TIFF or AVIF format"
        ) from None
    if image.format == "BMP" and image.mode in ("1", "L"):
        image = _with_its_palette(image, data)
    file.has_known_length = image.format != "PPM"
    return image


def png_chunks(data: NDArray[np.uint8]) -> Iterator[tuple[bytes, memoryview]]:
    """The name of each chunk, and all of it: 8 bytes of header, the contents and a checksum."""
    rest = data.data[len(PNG_SIGNATURE) :]
    while rest:
        length = int.from_bytes(rest[:4]) + 12
        yield bytes(rest[4:8]), rest[:length]
        rest = rest[length:] if bytes(rest[4:8]) != b"IEND" else rest[:0]


def _without_notes(data: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Pillow would unpack a PNG's texts and colour profile, and refuse the file if they are long."""
    chunks = list(png_chunks(data))
    kept = [chunk for name, chunk in chunks if name not in _PNG_NOTES]
    return data if len(kept) == len(chunks) else np.frombuffer(b"".join([PNG_SIGNATURE, *kept]), np.uint8)


def _with_its_palette(image: Any, data: NDArray[np.uint8]) -> Any:
    """From a BMP's palette of greys, Pillow concludes on 1 or 8 bits a pixel, whatever the header says."""
    header = int.from_bytes(data[_BMP_FILE_HEADER:][:4].tobytes(), "little")
    if data[24 if header == _OS2_HEADER else 28] == (1 if image.mode == "1" else 8):
        return image
    tinted = data.copy()
    tinted[_BMP_FILE_HEADER + header] = 1
    mended = open_image(tinted)
    mended.palette.palette = b"\0" + mended.palette.palette[1:]
    return mended


def pixels_of(image: Any, mode: ImageReadMode, data: NDArray[np.uint8]) -> NDArray[Any]:
    if image.format == "PPM" and image.mode in ("L", "I", "RGB"):
        return _netpbm_samples(image, data).read_as(mode)
    if mode is ImageReadMode.GRAYSCALE:
        image.draft("L", None)  # A JPEG holds its luma as a plane of its own.
    image.load()
    if mode in PICTURES:
        if image.mode in ("I;16", "F"):
            return Samples(np.atleast_3d(image), "L", None if image.mode == "F" else 65535).read_as(mode)
        return picture(image, mode)
    if mode is ImageReadMode.MASK:
        if len(image.getbands()) > 1:
            raise not_a_mask(image.mode)
        values = _stored(image, data)[..., 0]
        return np.minimum(values, 1) if image.mode == "1" else values
    if image.mode in ("P", "CMYK"):
        return np.array(image.convert("RGBA" if image.has_transparency_data else "RGB"))
    values = _stored(image, data)
    if (key := image.info.get("transparency")) is None or values.shape[2] not in (1, 3):
        return values
    opaque = (values != np.array(key)).any(axis=-1).astype(values.dtype)
    return np.dstack([values, opaque * np.iinfo(values.dtype).max])


def _stored(image: Any, data: NDArray[np.uint8]) -> NDArray[Any]:
    depth = int(data[_PNG_DEPTH]) if image.format == "PNG" else 8
    if depth == 16 and image.mode != "I;16":
        return _deep_png(image, data)
    if image.format == "AVIF" and _is_deep_avif(data):
        deep = require("imagecodecs", "cpu").avif_decode(data, image.tell(), numthreads=1)
        return np.atleast_3d(deep)
    values = np.atleast_3d(np.array(image.convert("L") if image.mode == "1" else image))
    return values // np.uint8(255 // (2**depth - 1)) if image.mode == "L" and depth < 8 else values


def _deep_png(image: Any, data: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """Pillow has found the file whole, but keeps only 8 bits of each colour."""
    if image.tell():
        raise NotImplementedError("the later frames of an animation in 16-bit colour are not supported")
    cv2 = require("cv2", "cpu")
    pixels: NDArray[np.uint16] | None = cv2.imdecode(_without_notes(data), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise OSError("OpenCV cannot read its 16-bit samples")
    grey = data[_PNG_COLOUR_TYPE] == _PNG_GREY_AND_ALPHA
    return pixels.take([0, 3] if grey else [2, 1, 0, 3][: len(image.mode)], axis=-1)


def _is_deep_avif(data: NDArray[np.uint8]) -> bool:
    """Pillow gives 8 bits, and does not say how many there were. The codec's configuration box does."""
    box = re.search(rb"av1C\x81.(.)", data.data, re.DOTALL)
    return box is not None and bool(box[1][0] & _AV1_HIGH_DEPTH)


def _netpbm_samples(image: Any, data: NDArray[np.uint8]) -> Samples:
    """Pillow would stretch them to 8 or 16 bits, one by one."""
    codec, _, start, arguments = image.tile[0]
    peak = arguments[-1] if codec != "raw" else 65535 if image.mode == "I" else 255
    dtype, shape = np.dtype(np.uint8 if peak < 256 else np.uint16), (image.height, image.width, -1)
    bands = len(image.getbands())
    count = image.height * image.width * bands
    if codec == "ppm_plain":
        words = re.sub(rb"#[^\r\n]*", b"", data.data[start:]).split()
        values = np.fromiter(map(int, words), dtype, count)
    else:
        values = np.frombuffer(data, dtype.newbyteorder(">"), count, start).astype(dtype)
    return Samples(values.reshape(shape), "RGB" if bands == 3 else "L", peak)
