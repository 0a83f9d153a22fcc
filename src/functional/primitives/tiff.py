"""Read the pages of a TIFF, through tifffile."""

import io
import math
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core.enums import ImageReadMode
from ..._core.extras import require
from .image_errors import damaged, unsupported
from .read_modes import INVERTED_GREY, PICTURES, Samples

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
ORIENTATION_TAG = 0x0112
# By the PhotometricInterpretation of TIFF 6.0.
_MODELS = {0: INVERTED_GREY, 1: "L", 2: "RGB", 3: "P", 5: "CMYK", 6: "YCbCr", 8: "LAB"}
_JPEG_COMPRESSIONS = (6, 7, 33007, 34892)
_ASSOCIATED_ALPHA = 1
# Without one of these, the samples would be taken for something else.
_TAGS_THAT_MATTER = frozenset({258, 259, 262, 266, 273, 274, 277, 278, 279, 284, 317, 320, 338, 339, 347})


class Page(NamedTuple):
    """One picture. A directory of tags may describe a stack of `depth`, of which this is number `layer`."""

    tags: Any
    layer: int
    depth: int

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.tags.imagelength, self.tags.imagewidth, self.tags.samplesperpixel


class Tiff:
    def __init__(self, file: io.BytesIO, data: NDArray[np.uint8]) -> None:
        import tifffile

        self._file, self._data = file, data
        self._tiff: Any = tifffile.TiffFile(file)
        self._stack: tuple[Any, Samples, int] | None = None

    def pages(self, *, only_first: bool) -> Iterator[Page]:
        """Without the thumbnails and masks that go with them. Nothing is decoded."""
        following = 1
        for number, tags in enumerate(self._tiff.pages):
            following = self._check_directory(tags)
            if number == 0 or not (tags.is_reduced or tags.is_mask):
                depth = tags.imagedepth
                # ImageJ puts a large stack under one directory, and its length in the description.
                if not (only_first or number or following) and self._tiff.series[0].is_truncated:
                    depth = self._tiff.series[0].size // tags.size
                yield from (Page(tags, layer, depth) for layer in range(depth))
        if following:
            raise damaged("a page is missing")

    def read(self, page: Page, mode: ImageReadMode) -> tuple[NDArray[Any], int]:
        """The pixels, and the orientation that is still to be applied."""
        if self._stack is None or self._stack[0] is not page.tags:
            self._stack = page.tags, *self._decode(page, mode)
        _, stack, orientation = self._stack
        return stack._replace(values=stack.values[page.layer]).read_as(mode), orientation

    def _check_directory(self, tags: Any) -> int:
        """Find the losses that tifffile only logs, and give the place of the next directory."""
        form = self._tiff.tiff
        start = tags.offset + form.tagnosize
        end = start + form.tagsize * struct.unpack_from(form.tagnoformat, self._data.data, tags.offset)[0]
        for position in range(start, end, form.tagsize):
            [code] = struct.unpack_from(f"{form.byteorder}H", self._data.data, position)
            if code in _TAGS_THAT_MATTER and code not in tags.tags:
                raise damaged(f"tag {code} cannot be read")
        if not tags.size:
            raise damaged("it has no pixels")
        return int.from_bytes(self._data[end : end + form.offsetsize].tobytes())

    def _decode(self, page: Page, mode: ImageReadMode) -> tuple[Samples, int]:
        """Samples whose values are a stack: (depth, H, W, C)."""
        tags = page.tags
        if tags.dtype is None or tags.dtype.kind == "c":
            raise unsupported(f"{tags.dtype or tags.sampleformat} samples of {tags.bitspersample} bits")
        ends = map(sum, zip(tags.dataoffsets, tags.databytecounts, strict=True))
        if not tags.is_contiguous and (
            len(tags.dataoffsets) < math.prod(tags.chunked) or max(ends) > len(self._data)
        ):
            raise damaged("some of its strips or tiles are missing")
        try:
            values = (self._tiff.series[0] if page.depth > tags.imagedepth else tags).asarray(maxworkers=1)
        except Exception as error:
            lacks_codec = isinstance(error, ImportError) or "imagecodecs" in str(error)
            if (lacks_codec or isinstance(error, NotImplementedError) or tags.compression == 6) and (
                samples := self._decode_with_pillow(page, mode)
            ):
                return samples, 1
            if lacks_codec:
                require("imagecodecs", "cpu")
                raise unsupported(error) from error
            raise
        planes = np.moveaxis(values.reshape(-1, *tags.shaped), 1, -1).reshape(page.depth, *page.shape)
        return _samples(tags, planes), tags.tags.valueof(ORIENTATION_TAG, 1)

    def _decode_with_pillow(self, page: Page, mode: ImageReadMode) -> Samples | None:
        """Pillow has codecs of its own, but only for the plainest layouts does it give what is stored."""
        from PIL import Image, UnidentifiedImageError

        tags, bands = page.tags, page.shape[2]
        kind = f"{_MODELS.get(tags.photometric)} {tags.dtype.kind}{tags.bitspersample} {bands}"
        trusted = {"L b1 1", "L;I b1 1", "L u8 1", "L;I u8 1", "L u8 2", "L u16 1", "RGB u8 3", "RGB u8 4"}
        trusted |= {"P u4 1", "P u8 1", "CMYK u8 4", "YCbCr u8 3"}
        trusted |= {"L f32 1", "L i16 1", "L i32 1"} if self._tiff.byteorder == "<" else set()
        trusted |= {"RGB u16 3", "RGB u16 4"} if mode in PICTURES else set()
        if kind not in trusted or page.depth > 1 or tags.shaped[0] > 1 or _is_multiplied(tags):
            return None
        try:
            image = Image.open(self._file, formats=["TIFF"])
        except UnidentifiedImageError:
            return None
        image.seek(tags.index)
        values = np.atleast_3d(np.asarray(image))[None]
        if values.shape[-1] < bands and mode not in PICTURES:
            return None
        if image.mode in ("RGB", "RGBA"):
            return Samples(values.copy(), "RGB", 255)
        if values.dtype == bool:
            values = values.view(np.uint8) > 0  # Pillow's true is 255.
        return _samples(tags, (~values if tags.photometric == 0 else values).astype(tags.dtype))


def _is_multiplied(tags: Any) -> bool:
    return bool(tags.extrasamples[:1] == (_ASSOCIATED_ALPHA,))


def _samples(tags: Any, values: NDArray[Any]) -> Samples:
    model = _MODELS.get(tags.photometric) or f"photometric interpretation {int(tags.photometric)}"
    if 262 not in tags.tags:  # tifffile would take it for white at zero.
        model = "RGB" if values.shape[-1] > 2 else "L"
    if model == "YCbCr" and tags.compression in _JPEG_COMPRESSIONS and tags.shaped[0] == 1:
        model = "RGB"  # The codec has converted it.
    if model in ("L", "RGB") and _is_multiplied(tags):
        model += "a"
    values = values.astype(np.uint8) if values.dtype == bool else values
    # tifffile stretches samples of unequal depths, such as 5, 6 and 5 bits, to a byte each.
    bits = tags.bitspersample if isinstance(tags.bitspersample, int) else 8
    peak = 2**bits - 1 if values.dtype.kind == "u" and bits <= 16 else None
    if model != "P":
        return Samples(values, model, peak)
    colours = tags.colormap.T
    # Some programs write bytes where 16 bits are due.
    return Samples(values, model, peak, (colours >> 8 * bool(colours.max() > 255)).astype(np.uint8))
