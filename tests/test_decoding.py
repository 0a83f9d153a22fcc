"""Image files as people have them, whole and broken."""

import io
import struct
import warnings
import zlib
from pathlib import Path

import cv2
import jax.numpy as jnp
import numpy as np
import pytest
from harness.backends import NUMPY, PORTABLE
from harness.images import GREY, PHOTO, PHOTOS, encoded
from PIL import Image, ImageFile

import arrayprep as ap
from arrayprep import functional as F, ops
from arrayprep.backends.numpy import libjpeg
from arrayprep.functional.primitives.codecs import decode_jpeg
from arrayprep.functional.primitives.jpeg_header import read_jpeg_header

JPEG = (PHOTOS / "everyday" / "cat.jpg").read_bytes()
NOISE = np.random.default_rng(0).integers(0, 256, (53, 37, 3), np.uint8)

needs_shared_libjpeg = pytest.mark.skipif(
    not any(Path(Image.__file__).parents[1].glob("pillow.libs/libjpeg*.so*")),
    reason="not Pillow's Linux wheel",
)


@pytest.fixture(params=[NUMPY, PORTABLE], ids=["kernels", "portable"], autouse=True)
def mode(request):
    with request.param.context():
        yield request.param


def by_pillow(data):
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGB"))


@pytest.mark.parametrize(
    ("kind", "options"), [("PNG", {}), ("BMP", {}), ("TIFF", {}), ("PPM", {}), ("WEBP", {"lossless": True})]
)
def test_lossless_formats_give_the_pixels_back(kind, options):
    np.testing.assert_array_equal(F.decode(encoded(PHOTO, kind, **options)), PHOTO)


@pytest.mark.parametrize("image", [NOISE, NOISE[..., 0]], ids=["colour", "grey"])
@pytest.mark.parametrize(
    "options",
    [{}, {"subsampling": 0}, {"subsampling": 1}, {"progressive": True}, {"restart_marker_blocks": 2}],
    ids=str,
)
def test_a_crop_of_a_jpeg_equals_that_of_the_full_decode(image, options):
    data = encoded(image, "JPEG", **options)
    full = by_pillow(data)
    for rows in range(1, len(full) + 1):
        steps = ops.Compose([ops.Decode(), ops.Crop((0, 0), (rows, 37)), ops.VerticalFlip()])
        np.testing.assert_array_equal(steps(data), full[rows - 1 :: -1])


@pytest.mark.parametrize("restarts", [0, 3])
@pytest.mark.parametrize("chroma", ["444", "422", "420", "440", "411", "grey"])
def test_any_box_of_a_jpeg_equals_that_of_the_full_decode(chroma, restarts):
    rng = np.random.default_rng(0)
    sampling = getattr(cv2, f"IMWRITE_JPEG_SAMPLING_FACTOR_{chroma.replace('grey', '444')}")
    options = [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, sampling, cv2.IMWRITE_JPEG_RST_INTERVAL, restarts]
    for image in (NOISE, NOISE.swapaxes(0, 1), NOISE[:9, :5]):
        data = cv2.imencode(".jpg", image[..., 0] if chroma == "grey" else image, options)[1].ravel()
        full = by_pillow(data)
        for key in range(40):
            (top, bottom), (left, right) = (sorted(rng.choice(n + 1, 2, False)) for n in full.shape[:2])
            steps = [ops.RandomHorizontalFlip(key % 2), ops.Crop((top, left), (bottom - top, right - left))]
            np.testing.assert_array_equal(ops.Compose([ops.Decode(), *steps])(data), ops.Compose(steps)(full))


def region(data, rows=range(20, 40), columns=range(100, 150)):
    data = np.frombuffer(data, np.uint8)
    return decode_jpeg(data, read_jpeg_header(data.data), rows, columns, False)


@needs_shared_libjpeg
def test_the_kernel_decodes_little_more_than_the_box(mode):
    pixels, *corner = region(JPEG)
    assert (pixels.shape, corner) == (((20, 56, 3), [20, 96]) if mode is NUMPY else ((333, 500, 3), [0, 0]))


@pytest.mark.parametrize("library", [None, "mismatched"])
def test_without_a_library_that_crops_all_is_decoded(monkeypatch, library):
    found = libjpeg.find_library()
    monkeypatch.setattr(libjpeg, "find_library", lambda: library and found and found._replace(struct_size=8))
    np.testing.assert_array_equal(region(JPEG).pixels, by_pillow(JPEG))


@needs_shared_libjpeg
@pytest.mark.parametrize("options", [{}, {"restart_marker_blocks": 2}], ids=str)
def test_libjpeg_neither_exits_nor_prints_on_damage(capfd, options):
    rng, whole = np.random.default_rng(0), np.frombuffer(encoded(NOISE, "JPEG", **options), np.uint8)
    outcomes = set()
    for _ in range(1000):
        data = whole.copy()
        data[rng.integers(len(data), size=2)] = 0xFF, rng.integers(256)
        found = libjpeg.decode_region(data, range(20, 50), range(18, 30), len(NOISE))
        outcomes.add(found and len(found.pixels))
    assert outcomes == {None, 30}
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "options", [{"tiffinfo": {278: 5}}, {"compression": "tiff_lzw"}], ids=["strips", "lzw"]
)
def test_other_kinds_of_tiff(options):
    np.testing.assert_array_equal(F.decode(encoded(NOISE, "TIFF", **options)), NOISE)


def test_colour_spaces_and_depths():
    cyan = F.decode(encoded(Image.new("CMYK", (8, 8), (255, 0, 0, 0)), "JPEG"))
    np.testing.assert_allclose(cyan, np.broadcast_to([0, 255, 255], (8, 8, 3)), atol=2)
    assert F.decode(encoded(np.uint16([[0, 32896, 65535]]), "PNG"))[0, :, 1].tolist() == [0, 128, 255]
    assert F.decode(encoded(np.uint8([[[1, 2, 3, 0]]]), "PNG")).tolist() == [[[1, 2, 3]]]
    palette = Image.fromarray(np.uint8([[0, 3]])).convert("P")
    palette.putpalette(range(12))
    assert F.decode(encoded(palette, "PNG", transparency=b"\x10\x20")).tolist() == [[[0, 1, 2], [9, 10, 11]]]
    with pytest.raises(ValueError, match="no fixed range"):
        F.decode(encoded(np.float32(GREY), "TIFF"))


def test_exif_orientation_is_applied_only_when_asked():
    exif = Image.Exif()
    exif[0x0112] = 6
    data = encoded(NOISE[:4, :8], "JPEG", exif=exif)
    np.testing.assert_array_equal(ops.Decode()(data), by_pillow(data))
    np.testing.assert_array_equal(ops.Decode(exif_transpose=True)(data), np.rot90(by_pillow(data), -1))


def test_to_pil():
    assert ops.Decode(to_pil=True)(JPEG).tobytes() == by_pillow(JPEG).tobytes()


@pytest.mark.parametrize(
    "data",
    [JPEG + b"trailer", JPEG[:-2] + bytes(99) + JPEG[-2:], JPEG[:20] + b"\0\0" + JPEG[20:]],
    ids=range(3),
)
def test_stray_bytes_do_no_harm(data):
    np.testing.assert_array_equal(F.decode(data), by_pillow(JPEG))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP"])
@pytest.mark.parametrize("share", [0, 0.02, 0.5, 0.9])
@pytest.mark.parametrize("lenient", [False, True])
def test_a_truncated_file_is_an_error_even_if_the_crop_is_above_the_cut(kind, share, lenient, monkeypatch):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", lenient)
    data = encoded(NOISE, kind)
    with (
        pytest.raises(ValueError, match=r"step 0 \(Decode\): cannot decode"),
        warnings.catch_warnings(action="ignore"),
    ):
        ops.Compose([ops.Decode(), ops.Crop((0, 0), 2)])(data[: int(share * len(data))])


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "PPM"])
def test_a_whole_file_is_read_whatever_pillow_is_told_of_truncated_ones(kind, monkeypatch):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    for data in (encoded(NOISE, kind), encoded(GREY, kind, progressive=True, compression="tiff_lzw")):
        np.testing.assert_array_equal(F.decode(data, exif_transpose=True), by_pillow(data))


@pytest.mark.parametrize("colours", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_blocks": 9}], ids=str)
def test_the_kernel_notices_a_jpeg_that_lost_its_middle_whatever_the_crop(mode, colours, options):
    whole = encoded(Image.open(io.BytesIO(JPEG)).convert(colours), "JPEG", **options)
    np.testing.assert_array_equal(F.decode(whole), by_pillow(whole))
    if mode is PORTABLE:
        pytest.skip("Pillow does not pass on libjpeg's warnings")
    quarter = len(whole) // 4
    gaps = [(quarter, quarter + 1000), (2 * quarter, 3 * quarter)]
    for start, stop in gaps[: 1 if "progressive" in options else 2]:  # The second takes whole scans.
        data = whole[:start] + whole[stop:]
        for steps in ([], *([ops.Crop((top, 9), 8)] for top in (0, 150, 325))):
            with pytest.raises(ValueError, match="damaged"):
                ops.Compose([ops.Decode(), *steps])(data)


def test_damage_anywhere_gives_an_image_or_a_value_error():
    rng = np.random.default_rng(0)
    outcomes = set()
    for kind in ["JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP"] * 50:
        data = bytearray(encoded(PHOTO, kind))
        data[rng.integers(min(len(data), 700))] = rng.integers(256)
        try:
            with warnings.catch_warnings(action="ignore"):
                outcomes.add(F.random_crop_decode_resize(data, 4, key=0).shape)
        except ValueError:
            outcomes.add("refused")
    assert outcomes == {(4, 4, 3), "refused"}


def test_a_huge_declared_size_is_refused_before_decoding():
    jpeg = JPEG.replace(struct.pack(">BHH", 8, 333, 500), struct.pack(">BHH", 8, 60_000, 60_000))
    png = bytearray(encoded(GREY, "PNG"))
    png[16:24] = struct.pack(">II", 60_000, 60_000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    for data in (jpeg, png):
        with pytest.raises(ValueError, match="max_pixels"):
            F.decode(data)


def test_the_pixel_limit_is_adjustable():
    before = ap.set_limits(max_pixels=GREY.size - 1)
    try:
        with pytest.raises(ValueError, match="19 by 29 pixels"):
            F.decode(encoded(GREY, "PNG"))
    finally:
        ap.set_limits(**before)


@pytest.mark.parametrize(
    ("data", "hint"), [("cat.jpg", "read_bytes"), (PHOTO, "3 dimension"), (jnp.zeros(9, "uint8"), "host")]
)
def test_what_is_not_encoded_data_is_explained(data, hint):
    with pytest.raises(TypeError, match=hint):
        F.decode(data)


@pytest.mark.parametrize("mode", [NUMPY, PORTABLE], ids=["kernels", "portable"])
@pytest.mark.parametrize(("size", "factor"), [(300, 1), (150, 2), (75, 4), (20, 8)])
def test_a_draft_is_pillows_before_the_resize(size, factor, mode):
    data = encoded(Image.fromarray(PHOTO).resize((400, 320)), "JPEG")
    image = Image.open(io.BytesIO(data))
    image.draft(None, (400 // factor, 320 // factor))
    steps = [ops.HorizontalFlip(), ops.Resize(size)]
    [got] = mode.call(ops.Compose([ops.Decode(draft=True), *steps]), data)
    np.testing.assert_allclose(got, ops.Compose(steps)(np.array(image)).astype(int), atol=1)


@pytest.mark.parametrize("key", range(12))
@pytest.mark.parametrize("mode", [NUMPY, PORTABLE], ids=["kernels", "portable"])
def test_a_draft_moves_a_crop_by_at_most_half_a_pixel(key, mode):
    rows, columns = np.indices((251, 243), np.uint8)
    data = encoded(np.stack([rows, columns, rows], -1), "JPEG", quality=100, subsampling=0)
    steps = [ops.RandomResizedCrop(1 + 4 * key), ops.RandomVerticalFlip()]
    [got], [full] = (
        mode.call(ops.Compose([ops.Decode(draft=d), *steps]), data, key=key) for d in (True, False)
    )
    np.testing.assert_allclose(got, full.astype(int), atol=min(251 / (1 + 4 * key), 8) / 2 + 3)
