"""Fusing steps changes no result, and the geometry value says where the pixels went."""

import tracemalloc

import numpy as np
import pytest
from harness.backends import NUMPY, PORTABLE
from harness.case import assert_close
from harness.images import MEAN, PHOTO, STD, coordinates
from PIL import Image

import arrayprep as ap
from arrayprep import Border, Inter, functional as F, ops
from arrayprep._core.dispatch import PRIMITIVES
from arrayprep._core.finish import Finish
from arrayprep._core.geometry import Axis, Padding, Span, Window
from arrayprep.functional.primitives.pad import pad
from arrayprep.functional.primitives.resample import PILLOW_FILTERS, resample


def some_op(rng, image):
    height, width = image.shape if image.ndim == 2 else image.shape[-3:-1]
    channels = 1 if image.ndim == 2 else image.shape[-1]
    size, mode = tuple(rng.integers(1, 14, 2)), Inter(rng.integers(6))
    box = rng.integers(1, height + 1), rng.integers(1, width + 1)
    choices = [
        ops.Resize(size, mode),
        ops.RandomResizedCrop(size, interpolation=mode),
        ops.Crop((height - box[0], (width - box[1]) // 2), box),
        ops.CenterCrop(size),
        ops.RandomCrop(size, 1, True, 7, list(Border)[rng.integers(4)]),
        ops.HorizontalFlip(),
        ops.VerticalFlip(),
        ops.RandomHorizontalFlip(),
        ops.Normalize(rng.uniform(0, 9, channels), rng.uniform(1, 2, channels)),
        ops.Normalize(*rng.uniform(1, 2, (2, 1 if image.ndim == 2 else height)), False),
        ops.Rescale(0.5, 1),
        ops.HWC2CHW(),
        ops.ToTensor(),
        ops.ToType("float32"),
    ]
    return choices[rng.integers(len(choices))]


@pytest.mark.parametrize("mode", [NUMPY, PORTABLE], ids=["kernels", "portable"])
@pytest.mark.parametrize("seed", range(150))
@pytest.mark.filterwarnings("ignore:ToTensor divides")
def test_fused_equals_step_by_step(mode, seed):
    rng = np.random.default_rng(seed)
    shape = [(9, 12), (11, 7, 3), (11, 7, 3), (2, 6, 9, 4)][seed % 4]
    # The fused bilinear kernel is one level from OpenCV's, which later steps could magnify.
    dtype = "float32" if mode is NUMPY else ["uint8", "int32", "float32"][seed % 3]
    image = stepwise = rng.integers(0, 256, shape).astype(dtype)
    steps, keys = [], iter(ap.random.split(seed, 6))
    with mode.context():
        for _ in range(rng.integers(2, 7)):
            steps.append(op := some_op(rng, stepwise))
            stepwise = op(stepwise, key=next(keys) if type(op).__name__.startswith("Random") else None)
        fused = ops.Compose(steps)(image, key=seed)
    assert_close(fused, stepwise, atol=1e-3)
    assert fused.flags.c_contiguous
    assert fused.flags.writeable
    assert not np.shares_memory(fused, image)


@pytest.fixture
def passes(monkeypatch):
    """The number of times that pixels were moved or finished, on the portable path."""
    calls, body = [], resample.body
    monkeypatch.setattr(PRIMITIVES["resample"], "body", lambda *args: calls.append(1) or body(*args))
    with ap.backends.portable():
        yield calls


@pytest.mark.parametrize(
    ("steps", "count"),
    [
        (
            [
                ops.RandomResizedCrop(8),
                ops.RandomHorizontalFlip(1.0),
                ops.Normalize(MEAN, STD),
                ops.HWC2CHW(),
            ],
            1,
        ),
        (
            [
                ops.Compose([ops.Resize(12), ops.CenterCrop(8)]),
                ops.ToTensor(),
                ops.Normalize(MEAN, STD, False),
            ],
            1,
        ),
        ([ops.Rescale(2, 0), ops.VerticalFlip(), ops.HWC2CHW(), ops.ToType("float16")], 1),
        ([ops.Resize(12), ops.Resize(8)], 2),
        ([ops.Rescale(2, 0), ops.Resize(8)], 2),
    ],
)
def test_number_of_passes(passes, steps, count):
    ops.Compose(steps).batch(np.stack([PHOTO] * 3))
    assert len(passes) == count


def some_axis(rng, extent, resizes):
    def span(within):
        length = int(rng.integers(1, within + 1))
        low = int(rng.integers(within - length + 1))
        return Span(low, 1, length) if rng.integers(2) else Span(low + length - 1, -1, length)

    source, resized = span(extent), int(rng.integers(1, 40))
    return (
        Axis(source, resized, span(resized))
        if resizes
        else Axis(source, source.length, Span(0, 1, source.length))
    )


def some_window(rng, size, interpolation):
    return Window(*(some_axis(rng, extent, interpolation is not None) for extent in size), interpolation)


@pytest.mark.parametrize("interpolation", [None, *Inter], ids=repr)
@pytest.mark.parametrize(("dtype", "channels"), [("uint8", 3), ("uint8", 4), ("uint16", 1), ("float32", 2)])
def test_kernels_match_the_portable_body_on_any_window(interpolation, dtype, channels):
    rng = np.random.default_rng(0)
    levels = {None: 0, Inter.NEAREST: 0, Inter.NEAREST_EXACT: 0, **dict.fromkeys(PILLOW_FILTERS, 2)}.get(
        interpolation, 1
    )
    for finish in [Finish(), Finish(None, "float32", True)] * 30:
        image = rng.integers(0, 256, (*rng.integers(1, 30, 2), channels)).astype(dtype)
        image = image[:: rng.choice([1, -1]), :: rng.choice([1, 2]), :: rng.choice([1, -1])]
        window = some_window(rng, image.shape[:2], interpolation)
        result = resample(image, window, finish)
        assert_close(result, resample.body(image, window, finish), 2e-3 if dtype == "float32" else levels)


@pytest.mark.parametrize("seed", range(30))
def test_the_matrix_takes_each_source_point_to_its_pixel(seed):
    rng = np.random.default_rng(seed)
    window = some_window(rng, (20, 30), Inter.BILINEAR if seed % 3 else None)
    came_from = resample(coordinates(20, 30), window, Finish())
    inside = np.ones(window.size, bool)  # At the source's edge a pixel is repeated rather than moved.
    for axis, (start, step, length) in enumerate([window.rows.source, window.columns.source]):
        offset = (came_from[..., axis] - start) * step
        inside &= (offset > 1e-3) & (offset < length - 1.001) | (window.interpolation is None)
    matrix = window.homography.to_array()
    moved = (came_from[..., ::-1] + 0.5) @ matrix[:2, :2].T + matrix[:2, 2]
    np.testing.assert_allclose(moved[inside], coordinates(*window.size)[..., ::-1][inside] + 0.5, atol=1e-3)


def test_matrices_of_a_flip_a_batch_and_a_border():
    flip = Window.copy(Span(0, 1, 5), Span(9, -1, 10))
    np.testing.assert_array_equal(
        flip.homography.to_array() @ [[1, 4], [2, 2], [1, 1]], [[9, 6], [2, 2], [1, 1]]
    )
    assert Window.crop(np.array([1, 2]), 3, (4, 4)).homography.to_array()[:, :2, 2].tolist() == [
        [-3, -1],
        [-3, -2],
    ]
    border = Padding((1, 1), left=2, top=1, right=0, bottom=3)
    x, y, _ = border.homography.to_array() @ [0.5, 0.5, 1]
    assert pad(np.ones((1, 1, 1)), border)[int(y), int(x)] == 1


@pytest.mark.parametrize(
    ("ours", "theirs"), [(Inter.PILCUBIC, Image.BICUBIC), (Inter.ANTIALIAS, Image.LANCZOS)]
)
@pytest.mark.parametrize("size", [(3, 2), (40, 11), (19, 60)])
def test_portable_filters_match_pillow_where_they_overshoot(ours, theirs, size):
    image = np.random.default_rng(0).choice(np.uint8([0, 255]), (19, 29))
    with ap.backends.portable():
        assert_close(
            F.resize(image, size, ours), np.asarray(Image.fromarray(image).resize(size[::-1], theirs)), 1
        )


def test_a_list_of_different_sizes_is_stacked_only_if_the_results_agree():
    images = [PHOTO, PHOTO[:10], PHOTO[:, :10]]
    assert ops.Resize((4, 4)).batch(images).shape == (3, 4, 4, 3)
    for result, image in zip(ops.HorizontalFlip().batch(images), images, strict=True):
        np.testing.assert_array_equal(result, image[:, ::-1])


@pytest.mark.parametrize(
    "op", [ops.RandomResizedCrop(4), ops.Compose([ops.RandomApply([abs]), ops.Resize((4, 4))])]
)
def test_a_batch_may_be_empty(backend, op):
    assert backend.call(op.batch, np.zeros((0, 8, 8, 3), np.uint8), key=0)[0].shape == (0, 4, 4, 3)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "CMYK", "F", "1"])
def test_pil_in_gives_pil_out_where_mindspore_does(mode):
    image = Image.fromarray(PHOTO).convert(mode)
    result = ops.Compose([ops.CenterCrop((4, 6)), ops.RandomHorizontalFlip(1.0)])(image)
    assert result.mode == mode
    assert result.tobytes() == image.crop((11, 7, 17, 11)).transpose(Image.FLIP_LEFT_RIGHT).tobytes()
    assert isinstance(ops.Compose([ops.Resize(4), ops.HorizontalFlip()])(image), np.ndarray)


def test_a_palette_image_keeps_its_palette_and_is_not_blended():
    image = Image.fromarray(np.uint8([[0, 3]])).convert("P")
    image.putpalette(range(12))
    result = F.resize(image, (1, 4))
    assert np.asarray(result).tolist() == [[0, 0, 3, 3]]
    assert result.convert("RGB").getpixel((3, 0)) == (9, 10, 11)


def test_a_big_endian_pil_image_keeps_its_values():
    assert F.resize(Image.frombytes("I;16B", (2, 2), bytes([1, 2] * 4)), 3).getpixel((0, 0)) == 258


def test_nan_does_not_spread_through_taps_that_have_no_weight(backend):
    image = np.ones((6, 6), np.float32)
    image[2, 2] = np.nan
    assert backend.call(ops.Resize(2), image)[0].tolist() == [[1, 1], [1, 1]]


def test_an_empty_list_takes_the_dtype_of_the_other_samples():
    assert_close(ops.PadEnd([2]).batch([[], [1], [1, 2]]), np.array([[0, 0], [1, 0], [1, 2]]))
    assert ops.PadEnd([1], "-").batch([["a"], []]).tolist() == [["a"], ["-"]]


@pytest.mark.parametrize(
    "steps",
    [
        [ops.Pad(2), ops.Crop((1, 1), 9), ops.Invert(), ops.ToTensor()],
        [ops.Rotate(90), ops.Rescale(2, 1)],
        [ops.AdjustContrast(2)],
        [ops.Invert(), ops.Equalize()],
        [ops.Resize(9), ops.Resize(5)],
        [ops.Normalize([1] * 19, [2] * 19, is_hwc=False)],
    ],
    ids=repr,
)
def test_a_kept_plan_holds_nothing_of_the_image_that_it_was_made_for(steps):
    chain = ops.Compose(steps)
    for image in (PHOTO, PHOTO[::-1] // 3, PHOTO[:, 1:], PHOTO):
        np.testing.assert_array_equal(chain(image), ops.Compose(steps)(image), strict=True)


def test_a_flat_image_made_tall_is_never_both_wide_and_tall():
    row = np.arange(2000, dtype=np.float32)[None]
    with ap.backends.portable():
        tracemalloc.start()
        column = F.resize(row, (2000, 1))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    np.testing.assert_allclose(column, np.full((2000, 1), 999.5), rtol=1e-6)
    assert peak < 2000 * 2000


@pytest.mark.parametrize("backend", [NUMPY, PORTABLE], ids=["numpy", "portable"])
def test_the_limit_holds_between_the_passes_of_pillows_filters(backend):
    before = ap.set_limits(max_output_bytes=100_000)
    try:
        with pytest.raises(ValueError, match="max_output_bytes"):
            backend.call(ops.Resize((1, 1000), antialias=True), np.zeros((1000, 1), np.uint8))
    finally:
        ap.set_limits(**before)


def test_halving_a_ramp_does_not_brighten_it():
    ramp = np.tile(np.uint8([0, 1, 1, 2])[:, None], (2, 8, 3))
    assert ops.Resize((1, 16))(ramp).mean() == ramp.mean()


@pytest.mark.parametrize("dtype", ["uint8", "bool", "int16", "float32"])
@pytest.mark.parametrize(
    "op",
    [
        ops.RandomCrop((5, 7)),
        ops.RandomCrop(12, pad_if_needed=True),
        ops.RandomHorizontalFlip(),
        ops.RandomVerticalFlip(),
        ops.Erase(2, 3, 4, 99, (1, 0, 1)),
        ops.RandomErasing(0.7, value=(0, 1, 1), is_hwc=True),
        ops.RandomErasing(0.7, value=1),
    ],
    ids=repr,
)
def test_a_lone_image_gets_a_new_array_and_what_a_pair_gets(op, dtype):
    image = np.random.default_rng(0).integers(0, 3, (9, 26, 3)).astype(dtype)[:, ::2]
    image.flags.writeable = False
    for key in range(20):
        alone, (planned, _) = op(image, key=key), op(image, image, key=key)
        np.testing.assert_array_equal(alone, planned, strict=True)
        assert alone.flags.carray
        assert not np.shares_memory(alone, image)
        assert op.draws(image, key=key) == op.draws(image, image, key=key)


def test_the_grey_of_lone_bytes_is_the_planners():
    image = np.random.default_rng(0).integers(0, 256, (9, 26, 3), np.uint8)[:, ::2]
    alone = ops.Grayscale()(image)
    np.testing.assert_array_equal(alone, ops.Grayscale()(image, image)[0], strict=True)
    assert alone.flags.carray


@pytest.mark.parametrize("seed", range(40))
def test_a_batch_of_padded_crops_equals_its_samples_step_by_step(seed):
    rng = np.random.default_rng(seed)
    size, (left, top, right, bottom) = rng.integers(1, 100, 2), rng.integers(0, 9, 4).tolist()
    images = rng.integers(0, 256, (5, *[2] * (seed % 2), *size, 3), np.uint8)
    crop = rng.integers(1, np.add(size, (top + bottom + 1, left + right + 1))).tolist()
    chain = ops.Compose(
        [
            ops.RandomCrop(crop, (left, top, right, bottom), fill_value=[(9, 99, 199), 7][seed % 3 == 0]),
            ops.RandomHorizontalFlip(),
            ops.RandomVerticalFlip(),
            ops.Normalize((1, 2, 3), (4, 2, 8)),
            *[ops.HWC2CHW()] * rng.integers(2),
        ]
    )
    with ap.backends.portable():
        expected = chain.batch(list(images), key=seed)
    np.testing.assert_array_equal(chain.batch(images, key=seed), expected, strict=True)


@pytest.mark.parametrize("interpolation", [Inter.NEAREST, Inter.BILINEAR, Inter.PILCUBIC])
@pytest.mark.parametrize("ending", [[], [ops.ToTensor()], [ops.Invert(), ops.ToTensor("float16")]], ids=len)
@pytest.mark.parametrize("channels", [0, slice(None)], ids=["grey", "rgb"])
def test_a_long_list_gives_what_each_image_would_alone(interpolation, ending, channels):
    photos = [PHOTO[i:, : 12 + i, channels] for i in range(12)]
    crop = ops.RandomResizedCrop((7, 9), interpolation=interpolation)
    chain = ops.Compose([crop, ops.RandomHorizontalFlip(), *ending])
    alone = [chain(photo, key=ap.random.fold_in(3, i)) for i, photo in enumerate(photos)]
    np.testing.assert_array_equal(chain.batch(photos, key=3), np.stack(alone), strict=True)
    with pytest.raises(ValueError, match=r"sample 12.*no pixels"):
        chain.batch([*photos, photos[0][:0]], key=3)
