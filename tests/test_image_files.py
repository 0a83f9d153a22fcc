"""Reading and writing files, in each mode."""

import io
import os
import struct
import zlib

import array_api_strict
import cv2
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from harness.backends import NUMPY, PORTABLE
from harness.images import CLIP, FLOATS, GREY, PHOTO, PHOTOS, encoded
from PIL import Image, ImageOps

import arrayprep as ap
from arrayprep import DecodeError, ImageReadMode, functional as F, ops

UNCHANGED, GRAYSCALE, COLOR, MASK = ImageReadMode
RGBA = np.dstack([PHOTO, GREY[::-1]])
DEEP = np.random.default_rng(0).integers(0, 2**16, (5, 7, 4), np.uint16)


@pytest.fixture(params=[NUMPY, PORTABLE], ids=["kernels", "portable"], autouse=True)
def _path(request):
    with request.param.context():
        yield


@pytest.fixture
def read(tmp_path):
    def through_a_file(data, *arguments, **options):
        (tmp_path / "猫 café").write_bytes(data)
        image = F.read_image(tmp_path / "猫 café", *arguments, **options)
        assert image.flags.carray
        return image

    return through_a_file


def same(got, want):
    np.testing.assert_array_equal(got, want, strict=True)


def pixels_or_none(data):
    try:
        return F.decode(data, mode=UNCHANGED).tolist()
    except DecodeError:
        return None


def palette_image():
    image = Image.fromarray(np.uint8([[0, 3]])).convert("P")
    image.putpalette(range(10, 22))
    return image


def deep_png(pixels):
    """Written out here, since Pillow cannot hold it and OpenCV is what reads it."""
    height, width, channels = pixels.shape
    header = struct.pack(">IIBBxxx", width, height, 16, [0, 4, 2, 6][channels - 1])
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in pixels)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


@pytest.mark.parametrize(
    ("image", "kinds"),
    [
        (GREY[..., None], "PNG BMP TIFF PPM"),
        (RGBA[..., 2:], "PNG TIFF"),
        (PHOTO, "PNG BMP TIFF PPM WEBP"),
        (RGBA, "PNG TIFF WEBP"),
        (DEEP[..., :1], "PNG TIFF PPM"),
        (FLOATS[..., :1], "TIFF"),
        (DEEP[..., :1].astype(np.int32) - 9999, "TIFF"),
    ],
    ids=["grey", "grey-alpha", "rgb", "rgba", "uint16", "float32", "int32"],
)
def test_unchanged_keeps_channels_and_depth(read, image, kinds):
    for kind in kinds.split():
        same(read(encoded(F.to_pil(image), kind, lossless=True)), image)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_sixteen_bits_are_kept_or_scaled(read, channels):
    data = deep_png(DEEP[..., :channels])
    same(read(data), DEEP[..., :channels])
    same(read(data, COLOR), np.uint8(DEEP[..., [0, 1, 2] if channels > 2 else [0, 0, 0]] >> 8))


def test_sixteen_bit_tiffs(read):
    same(read(cv2.imencode(".tiff", DEEP[..., 2::-1])[1]), DEEP[..., :3])
    big_endian = Image.frombytes("I;16B", (7, 5), DEEP[..., 0].astype(">u2").tobytes())
    same(read(encoded(big_endian, "TIFF"), MASK), DEEP[..., 0])


@pytest.mark.parametrize("kind", ["PNG", "BMP", "TIFF", "GIF"])
def test_a_palette_gives_colours_or_indices(read, kind):
    data = encoded(palette_image(), kind, optimize=False)
    same(read(data), np.uint8([[[10, 11, 12], [19, 20, 21]]]))
    same(read(data, MASK), np.uint8([[0, 3]]))


def test_a_palette_keeps_its_transparency(read):
    data = encoded(palette_image(), "PNG", transparency=b"\x10\x20")
    same(read(data), np.uint8([[[10, 11, 12, 16], [19, 20, 21, 255]]]))
    same(read(data, MASK), np.uint8([[0, 3]]))


def test_other_masks(read):
    bilevel = encoded(np.array([[False, True]]), "PNG")
    same(read(bilevel, MASK), np.uint8([[0, 1]]))
    same(read(bilevel), np.uint8([[[0], [255]]]))
    same(read(deep_png(DEEP[..., :1]), MASK), DEEP[..., 0])
    for kind in ("PNG", "JPEG"):
        with pytest.raises(DecodeError, match=r"café: .* as a mask: it holds RGB"):
            read(encoded(PHOTO, kind), MASK)


def test_an_animation_gives_its_first_frame(read):
    frames = [Image.new("RGB", (3, 2), colour) for colour in ("red", "blue")]
    for kind in ("GIF", "WEBP", "PNG", "TIFF"):
        data = encoded(frames[0], kind, save_all=True, append_images=frames[1:], lossless=True)
        same(read(data, COLOR), np.asarray(frames[0]))


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_grey_is_luma(read, kind):
    data = encoded(PHOTO, kind)
    luma = read(data, COLOR) @ [[0.299], [0.587], [0.114]]
    np.testing.assert_allclose(read(data, GRAYSCALE), luma, atol=2)  # A JPEG stores its own luma.
    grey = encoded(GREY, kind)
    same(read(grey), np.asarray(Image.open(io.BytesIO(grey)))[..., None])


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_cmyk_becomes_rgb(read, kind):
    cyan = encoded(Image.new("CMYK", (8, 8), (255, 0, 0, 0)), kind)
    np.testing.assert_allclose(read(cyan), np.broadcast_to([0, 255, 255], (8, 8, 3)), atol=2)
    np.testing.assert_allclose(read(cyan, GRAYSCALE), np.full((8, 8, 1), 179), atol=2)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_each_exif_orientation(read, kind):
    for orientation in range(10):
        exif = Image.Exif()
        exif[0x0112] = orientation
        data = encoded(PHOTO, kind, exif=exif)
        upright = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))
        stored = upright if kind == "TIFF" else F.decode(encoded(PHOTO, kind))
        assert upright.shape[0] == (29 if 5 <= orientation <= 8 else 19)
        same(read(data, COLOR), upright)
        same(read(data, exif_transpose=True), upright)
        same(read(data), stored)
        same(read(data, COLOR, exif_transpose=False), stored)
        assert read(data, GRAYSCALE).shape[:2] == upright.shape[:2]


@pytest.mark.parametrize("mode", [UNCHANGED, GRAYSCALE, COLOR, MASK])
def test_an_error_names_the_file(read, mode):
    for data in (encoded(GREY, "JPEG")[:-30], deep_png(DEEP)[:-60], b""):
        with pytest.raises(DecodeError, match="café: cannot decode"):
            read(data, mode)
    before = ap.set_limits(max_pixels=GREY.size - 1)
    try:
        for kind in ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF"):
            with pytest.raises(DecodeError, match=r"café: .*max_pixels"):
                read(encoded(GREY, kind), mode)
    finally:
        ap.set_limits(**before)


@pytest.mark.parametrize(
    "image",
    [GREY, PHOTO[::-1, ::2], RGBA, RGBA[..., 2:], DEEP, DEEP[..., :3], DEEP[..., 0].astype(">u2")],
    ids=lambda x: f"{x.dtype}{x.shape}",
)
def test_a_png_loses_nothing(tmp_path, image):
    F.write_png(tmp_path / "a.png", image)
    np.testing.assert_array_equal(F.read_image(tmp_path / "a.png"), np.atleast_3d(image))
    if image.dtype == np.uint8:
        with Image.open(tmp_path / "a.png") as written:
            same(np.asarray(written), image)


def test_png_levels_and_patterns():
    photo = F.read_image(PHOTOS / "everyday" / "cat.jpg")[:128, :128]
    sizes = [len(F.encode_png(photo, level)) for level in (0, 6, 9)]
    assert sizes[0] > photo.size > 1.3 * sizes[1] > 1.3 * sizes[2] > sizes[1]
    tiles = np.tile(PHOTO, (6, 6, 1))
    assert len(F.encode_png(tiles)) < tiles.size / 20


@pytest.mark.parametrize("image", [PHOTO, GREY], ids=["colour", "grey"])
def test_a_jpeg_is_that_of_libjpeg(tmp_path, image):
    F.write_jpeg(tmp_path / "a.jpg", image, 30)
    theirs = cv2.imencode(".jpg", np.atleast_3d(image)[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 30])[1]
    np.testing.assert_allclose(F.read_image(tmp_path / "a.jpg", COLOR), F.decode(theirs.ravel()), atol=2)


def test_a_pil_image_is_encoded_by_its_colours():
    png = F.encode_png(palette_image())
    same(F.decode(png, mode=MASK), np.uint8([[0, 3]]))
    same(F.decode(png), np.uint8([[[10, 11, 12], [19, 20, 21]]]))
    for encode in (F.encode_png, F.encode_jpeg):
        cyan = F.decode(encode(Image.new("CMYK", (1, 1), (255, 0, 0, 0))))
        np.testing.assert_allclose(cyan, [[[0, 255, 255]]], atol=2)


@pytest.mark.parametrize("data", [b"", b"abc", np.arange(9, dtype=np.uint8)[::2]], ids=repr)
def test_bytes_come_back(tmp_path, data):
    F.write_file(str(tmp_path / "a"), data)
    assert (tmp_path / "a").read_bytes() == bytes(data)
    same(F.read_file(tmp_path / "a"), np.frombuffer(bytes(data), np.uint8))


@pytest.mark.parametrize(
    ("write", "value", "error", "message"),
    [
        (F.write_file, FLOATS[0, 0], TypeError, "data as bytes or a uint8 array"),
        (F.write_file, "text", TypeError, "data as bytes"),
        (F.write_png, FLOATS, TypeError, "uint8 or uint16 pixels, got float32"),
        (F.write_png, CLIP, ValueError, r"got \(2, 19, 29, 3\)"),
        (F.write_png, PHOTO[:0], ValueError, r"got \(0, 29, 3\)"),
        (F.write_png, jnp.asarray(PHOTO), TypeError, "on the host"),
        (F.write_jpeg, RGBA, ValueError, r"C in \(1, 3\)"),
        (F.write_jpeg, np.zeros((1, 70_000), np.uint8), ValueError, "at most 65500"),
    ],
)
def test_a_refused_write_leaves_the_old_file(tmp_path, write, value, error, message):
    (tmp_path / "a").write_text("old")
    with pytest.raises(error, match=message):
        write(tmp_path / "a", value)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_bad_paths(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"missing\.png"):
        F.read_image(tmp_path / "missing.png")
    with pytest.raises(FileNotFoundError, match="no folder"):
        F.write_png(tmp_path / "missing" / "a.png", GREY)
    with pytest.raises(TypeError, match="filename must be a path"):
        F.read_file(3)


@pytest.mark.parametrize("convert", [Image.fromarray, jnp.asarray, array_api_strict.asarray, np.copy])
def test_size_channels_and_to_numpy(convert):
    for image, channels in ((GREY, 1), (RGBA, 4)):
        given = convert(image)
        assert (ops.vision.get_image_size(given), ops.vision.get_image_num_channels(given)) == (
            [19, 29],
            channels,
        )
        result = ops.ToNumpy()(given)
        same(result, image)
        assert type(result) is np.ndarray
        assert result.flags.writeable


def test_leading_axes_and_tracers():
    assert (F.get_image_size(CLIP), F.get_image_num_channels(CLIP)) == ([19, 29], 3)
    assert jax.jit(F.get_image_num_channels)(CLIP) == 3
    with pytest.raises(TypeError, match="outside jit"):
        jax.jit(F.to_numpy)(CLIP)
    with pytest.raises(ValueError, match="dimensions"):
        F.get_image_size("cat.jpg")


@pytest.mark.parametrize("write", [F.write_file, F.write_jpeg, F.write_png])
def test_only_a_durable_write_waits_for_the_disk(tmp_path, monkeypatch, write):
    sizes, contents = [], b"abc" if write is F.write_file else PHOTO
    monkeypatch.setattr(os, "fsync", lambda descriptor: sizes.append(os.fstat(descriptor).st_size))
    write(tmp_path / "a", contents)
    write(tmp_path / "b", contents, durable=False)
    assert sizes == [(tmp_path / "a").stat().st_size]
    assert (tmp_path / "b").read_bytes() == (tmp_path / "a").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b"]


@pytest.mark.parametrize(
    ("kind", "image", "options"),
    [
        ("PNG", PHOTO, {}),
        ("PNG", GREY, {}),
        ("PNG", RGBA, {}),
        ("WEBP", PHOTO, {}),
        ("WEBP", PHOTO, {"lossless": True}),
        ("WEBP", PHOTO, {"icc_profile": b"none"}),
        ("WEBP", PHOTO, {"exif": b"Exif\0\0II*\0\x08" + bytes(9)}),
        ("WEBP", RGBA, {}),
        ("WEBP", RGBA, {"lossless": True}),
    ],
)
def test_other_decoders_agree_with_pillow_and_print_nothing(read, capfd, kind, image, options):
    data = encoded(image, kind, **options)
    expected = Image.open(io.BytesIO(data))
    same(read(data), np.atleast_3d(expected))
    expected.info.clear()
    same(read(data, COLOR), np.asarray(expected.convert("RGB")))
    for start in range(0, len(data), 7):
        for damaged in (data[:start], data[:start].ljust(len(data), b"\0")):
            with ap.backends.portable():
                verdict = pixels_or_none(damaged)
            assert pixels_or_none(damaged) == verdict, start
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("options", [{}, {"lossless": True}, {"icc_profile": b"none"}], ids=repr)
def test_the_pixel_limit_holds_for_each_kind_of_webp(read, options):
    data, before = encoded(PHOTO, "WEBP", **options), ap.set_limits(max_pixels=PHOTO[..., 0].size - 1)
    try:
        with pytest.raises(DecodeError, match="19 by 29 pixels"):
            read(data)
    finally:
        ap.set_limits(**before)


def test_pillows_limit_holds_for_webp(read, monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    with pytest.raises(DecodeError, match="MAX_IMAGE_PIXELS"):
        read(encoded(PHOTO, "WEBP"))
