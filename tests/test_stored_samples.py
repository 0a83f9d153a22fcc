"""Every way to store samples gives those samples back, or the picture that they make."""

import io
import itertools
import pickle
import struct
import subprocess
import sys
import zlib

import imagecodecs
import numpy as np
import pytest
import tifffile
from harness.backends import NUMPY, PORTABLE
from harness.images import GREY, PHOTO, encoded
from PIL import Image, PngImagePlugin

import arrayprep as ap
from arrayprep import DecodeError, ImageReadMode, functional as F

UNCHANGED, GRAYSCALE, COLOR, MASK = ImageReadMode
RNG = np.random.default_rng(0)


@pytest.fixture(params=[NUMPY, PORTABLE], ids=["kernels", "portable"])
def _path(request):
    with request.param.context():
        yield


both_paths = pytest.mark.usefixtures("_path")


def same(got, want):
    np.testing.assert_array_equal(got, want, strict=True)
    assert got.flags.carray


def tiff(values, **options):
    tifffile.imwrite(file := io.BytesIO(), values, **options)
    return file.getvalue()


def tiffs(dtype):
    """Files, and the (H, W, C) samples in each."""
    layouts = itertools.product([1, 2, 3, 4, 5, 13], ["contig", "separate"], "<>", [None, "lzw", "zlib"])
    for bands, planes, order, compression in layouts:
        values = (RNG.random((18, 21, bands)) * (2 if dtype == "?" else 120)).astype(int).astype(dtype)
        values *= values.dtype.type(257 if dtype[-1] in "248" else 1)
        if dtype == "?" and bands > 1:
            continue
        options = {"byteorder": order, "compression": compression, "bigtiff": RNG.random() < 0.2}
        options |= {"tile": (16, 16)} if RNG.random() < 0.3 else {"rowsperstrip": 7}
        options |= {"predictor": True} if compression and dtype[-1] in "124" and RNG.random() < 0.5 else {}
        options |= {"photometric": "rgb" if bands > 2 else "minisblack"}
        if bands > 1:
            extra = [RNG.choice([0, 2])] * (bands - (3 if bands > 2 else 1))
            options |= {"planarconfig": planes, "extrasamples": extra}
        stored = values[..., 0] if bands == 1 else values if planes == "contig" else values.transpose(2, 0, 1)
        yield tiff(stored, **options), values.astype(np.uint8) if dtype == "?" else values


def shown(values):
    return (values[..., [0, 1, 2] if values.shape[2] > 2 else [0, 0, 0]] >> 8 * (values.itemsize - 1)).astype(
        np.uint8
    )


DTYPES = ["?", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "f2", "f4", "f8"]


@pytest.mark.parametrize("dtype", DTYPES)
def test_each_layout_of_tiff(dtype):
    for data, values in tiffs(dtype):
        same(F.decode(data, mode=UNCHANGED), values)
        if values.shape[2] == 1:
            same(F.decode(data, mode=MASK), values[..., 0])
        if dtype in ("?", "u1", "u2"):
            same(F.decode(data), shown(values) * np.uint8(255 if dtype == "?" else 1))
        else:
            with pytest.raises(DecodeError, match="no fixed range"):
                F.decode(data)


def test_without_the_extra_a_file_gives_the_same_pixels_or_the_install_command():
    files = [data for dtype in DTYPES for data, _ in tiffs(dtype)]
    for photometric, values in itertools.product(
        ["miniswhite", "minisblack"], [GREY > 99, GREY, DEEP[..., 0]]
    ):
        files.append(tiff(values, photometric=photometric, compression="lzw"))
    files += [
        tiff(DEEP[..., 0] >> 4, bitspersample=12),
        png(DEEP, 16),
        imagecodecs.avif_encode(DEEP >> 4, bitspersample=12),
    ]
    plain = [PHOTO, GREY, GREY > 99, DEEP[..., 0], np.float32(GREY), Image.fromarray(PHOTO).quantize(9)]
    files += [encoded(image, "TIFF", compression="tiff_lzw") for image in plain]
    files += [encoded(PHOTO, "TIFF", compression="jpeg"), encoded(GREY > 99, "TIFF", compression="group4")]
    code = """
import pickle, sys
sys.modules.update(imagecodecs=None, cv2=None)
from arrayprep import DecodeError, ImageReadMode, functional as F

def read(data, mode):
    try:
        return F.decode(data, mode=mode)
    except (ImportError, DecodeError) as error:
        return str(error)
files = pickle.load(sys.stdin.buffer)
pickle.dump([[read(data, mode) for mode in ImageReadMode] for data in files], sys.stdout.buffer)
"""
    run = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(files), stdout=subprocess.PIPE)
    results = pickle.loads(run.stdout)
    for data, found in zip(files, results, strict=True):
        for mode, got in zip(ImageReadMode, found, strict=True):
            if not isinstance(got, str):
                same(got, F.decode(data, mode=mode))
            elif "pip install '.[cpu]'" not in got:
                assert "no fixed range" in got or "as a mask" in got
    assert not any(isinstance(found[0], str) for found in results[-len(plain) - 2 :])


DEEP = RNG.integers(0, 2**16, (8, 10, 3), np.uint16)


@pytest.mark.parametrize("bits", [2, 4, 10, 12, 14])
@pytest.mark.parametrize("photometric", ["minisblack", "miniswhite"])
def test_a_tiff_of_any_depth_is_shown_at_full_brightness(bits, photometric):
    values = np.array([[0, (2**bits - 1) // 3, 2**bits - 1]], "u1" if bits < 8 else "u2")
    data = tiff(values, bitspersample=bits, photometric=photometric)
    same(F.decode(data, mode=MASK), values)
    levels = np.uint8([0, 85, 255] if photometric == "minisblack" else [255, 170, 0])
    same(F.decode(data, mode=GRAYSCALE), levels[None, :, None])
    same(F.decode(data), np.dstack([levels] * 3))


def test_other_colour_models_of_tiff():
    same(F.decode(tiff(np.array([[False, True, True]])), mode=MASK), np.uint8([[0, 1, 1]]))
    half = tiff(np.uint8([[[51, 0, 17, 51]]]), extrasamples=["assocalpha"])
    same(F.decode(half), np.uint8([[[255, 0, 85]]]))
    same(F.decode(half, mode=UNCHANGED), np.uint8([[[51, 0, 17, 51]]]))
    for model in ("YCbCr", "LAB"):
        data = encoded(Image.fromarray(PHOTO).convert(model), "TIFF")
        np.testing.assert_allclose(F.decode(data), PHOTO, atol=4)
    lossy = tiff(PHOTO, compression="jpeg")
    same(F.decode(lossy), np.array(Image.open(io.BytesIO(lossy))))
    palette = RNG.integers(0, 256, (3, 2**16), np.uint16)
    indexed = tiff(DEEP[..., 0], colormap=palette * 257, photometric="palette")
    same(F.decode(indexed), np.uint8(palette.T[DEEP[..., 0]]))
    same(F.decode(indexed, mode=MASK), DEEP[..., 0])


@pytest.mark.parametrize(
    "options",
    [{}, {"truncate": True}, {"imagej": True, "truncate": True}, {"volumetric": True, "tile": (4, 16, 16)}],
    ids=str,
)
def test_the_pages_of_a_tiff(tmp_path, options):
    stack, path = RNG.integers(0, 2**16, (13, 6, 7), np.uint16), tmp_path / "a.tif"
    path.write_bytes(tiff(stack, **options))
    same(F.read_image(path, MASK), stack[0])
    same(F.read_image(path, MASK, page=12), stack[12])
    same(F.read_image(path, page="all"), stack[..., None])
    with pytest.raises(DecodeError, match=r"a\.tif: .*page 13: the file has 13"):
        F.read_image(path, page=13)


def test_pages_that_differ_or_are_lost(tmp_path):
    with tifffile.TiffWriter(path := tmp_path / "a.tif") as writer:
        for image, kind in ((PHOTO, 0), (PHOTO[::4, ::4], 1), (PHOTO[::-1], 0), (GREY, 0)):
            writer.write(image, subfiletype=kind)
    same(F.read_image(path, page=1), PHOTO[::-1])
    with pytest.raises(DecodeError, match=r"page 2 is uint8 \(19, 29, 1\)"):
        F.read_image(path, page="all")
    for whole in (tiff(np.stack([GREY] * 5)), encoded(PHOTO, "TIFF", compression="tiff_lzw")):
        for length in range(0, len(whole) - 40, 11):
            path.write_bytes(whole[:length])
            with pytest.raises(DecodeError):
                F.read_image(path, page="all")


@both_paths
@pytest.mark.parametrize("kind", ["GIF", "WEBP", "PNG", "TIFF"])
def test_the_frames_of_an_animation(tmp_path, kind):
    frames = [Image.new("RGB", (3, 2), colour) for colour in ("red", "blue", "white")]
    frames[0].save(tmp_path / "a", kind, save_all=True, append_images=frames[1:], lossless=True)
    same(F.read_image(tmp_path / "a", COLOR, page="all"), np.stack(frames))
    same(F.read_image(tmp_path / "a", COLOR, page=2), np.array(frames[2]))


def test_the_pixel_limit_counts_bands_and_pages(tmp_path):
    (path := tmp_path / "a.tif").write_bytes(tiff(np.zeros((13, 10, 10), np.uint8)))
    before = ap.set_limits(max_pixels=1299)
    try:
        assert F.read_image(path, page=12).shape == (10, 10, 1)
        with pytest.raises(DecodeError, match="on 13 pages"):
            F.read_image(path, page="all")
        with pytest.raises(DecodeError, match="in 13 bands"):
            F.decode(tiff(np.zeros((10, 10, 13), np.uint8), planarconfig="contig", photometric="minisblack"))
    finally:
        ap.set_limits(**before)


def packed_rows(values, bits):
    if bits == 16:
        return [row.astype(">u2").tobytes() for row in values]
    return [np.packbits(np.unpackbits(row.reshape(-1, 1), axis=1)[:, -bits:]).tobytes() for row in values]


def png(values, bits, *more):
    height, width, channels = values.shape
    header = struct.pack(">IIBBxxx", width, height, bits, [0, 4, 2, 6][channels - 1])
    pixels = zlib.compress(b"".join(b"\0" + row for row in packed_rows(values, bits)))
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in [b"IHDR" + header, *more, b"IDAT" + pixels, b"IEND"]
    )


@both_paths
@pytest.mark.parametrize(("bits", "channels"), [(2, 1), (4, 1), (8, 1), (16, 1), (8, 3), (16, 3)])
def test_each_depth_of_png_with_and_without_a_transparent_colour(bits, channels):
    values = RNG.integers(0, 2**bits, (5, 7, channels), "u2" if bits > 8 else "u1")
    alpha = np.where((values == values[1, 2]).all(-1), 0, np.iinfo(values.dtype).max).astype(values.dtype)
    keyed = png(values, bits, b"tRNS" + values[1, 2].astype(">u2").tobytes())
    for data, unchanged in ((png(values, bits), values), (keyed, np.dstack([values, alpha]))):
        same(F.decode(data, mode=UNCHANGED), unchanged)
        same(F.decode(data), shown(values) * np.uint8({2: 85, 4: 17}.get(bits, 1)))
        if channels == 1:
            same(F.decode(data, mode=MASK), values[..., 0])


@both_paths
@pytest.mark.parametrize("peak", [1, 3, 100, 255, 1023, 65535])
@pytest.mark.parametrize("magic", ["P2", "P3", "P5", "P6"])
def test_each_kind_of_netpbm(magic, peak):
    values = RNG.integers(0, peak + 1, (5, 7, 3 if magic in "P3P6" else 1), "u2" if peak > 255 else "u1")
    binary = values.astype(values.dtype.newbyteorder(">")).tobytes()
    body = binary if magic in "P5P6" else " # note\n".join(map(str, values.flat)).encode()
    data = f"{magic}\n# note\n7 5 {peak}\n".encode() + body
    same(F.decode(data, mode=UNCHANGED), values)
    np.testing.assert_allclose(F.decode(data), np.broadcast_to(values / peak * 255, (5, 7, 3)), atol=1)
    if values.shape[2] == 1:
        same(F.decode(data, mode=MASK), values[..., 0])
    with pytest.raises(DecodeError, match="truncated"):
        F.decode(data[: -len(body) // 2])


def bmp(rows, width, bits, table, compression=0):
    colours = 0 if compression else len(table) // 4
    header = struct.pack("<IiiHHI12xI4x", 40, width, -len(rows), 1, bits, compression, colours) + table
    pixels = b"".join(row + bytes(-len(row) % 4) for row in rows)
    return b"BM" + struct.pack("<I4xI", 14 + len(header + pixels), 14 + len(header)) + header + pixels


@both_paths
@pytest.mark.parametrize("bits", [1, 4, 8])
@pytest.mark.parametrize("greys", [[0, 255], [255, 0], [0, 1], range(16)], ids=str)
def test_a_bmp_with_a_palette_of_greys(bits, greys):
    greys = np.uint8(greys[: 2**bits])
    indices = RNG.integers(0, len(greys), (5, 11), np.uint8)
    data = bmp(packed_rows(indices, bits), 11, bits, greys.repeat(4).tobytes())
    same(F.decode(data, mode=MASK), indices)
    same(F.decode(data), np.dstack([greys[indices]] * 3))


@both_paths
def test_avif():
    same(F.decode(imagecodecs.avif_encode(PHOTO, level=100)), PHOTO)
    deep = imagecodecs.avif_encode(DEEP >> 4, level=100, bitspersample=12)
    same(F.decode(deep, mode=UNCHANGED), DEEP >> 4)
    np.testing.assert_allclose(F.decode(deep), DEEP / 257, atol=1)
    with pytest.raises(DecodeError, match="truncated"):
        F.decode(deep[:-20])


@both_paths
def test_metadata_does_not_stand_in_the_way():
    (notes := PngImagePlugin.PngInfo()).add_text("prompt", "a" * 1_200_000, zip=True)
    same(F.decode(encoded(PHOTO, "PNG", pnginfo=notes, icc_profile=bytes(2**21)), exif_transpose=True), PHOTO)
    for kind, exif in itertools.product(["JPEG", "PNG", "WEBP"], [b"", b"II*\0", b"MM\0*\0\0", b"nonsense"]):
        data = encoded(PHOTO, kind, exif=b"Exif\0\0" + exif)
        same(F.decode(data, exif_transpose=True), F.decode(encoded(PHOTO, kind)))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (bmp([bytes(2)], 1, 16, struct.pack("<III", 0xF00, 0xF0, 0xF), 3), "not supported: .*bitfields"),
        (imagecodecs.jpeg8_encode(DEEP >> 4, bitspersample=12), "not supported: .*12-bit"),
        (b"\0\0\0\x18ftypmif1\0\0\0\0mif1heic" + bytes(99), "not an image in JPEG"),
    ],
    ids=["bmp", "jpeg", "heic"],
)
def test_a_whole_file_that_cannot_be_read_is_not_called_damaged(data, cause):
    with pytest.raises(DecodeError, match=cause):
        F.decode(data)
