"""Each CUDA kernel against its portable body, on odd sizes, borders, strided input and empty batches.

pytest does not collect this file by itself. test_cuda.py runs it on the host under AddressSanitizer, and
benchmarks/gpu.py runs it on CuPy.
"""

import itertools
import os
import pickle
from importlib import import_module
from pathlib import Path

import ml_dtypes  # noqa: F401 (it gives NumPy bfloat16)
import numpy as np
import pytest
from harness import cuda_on_host
from harness.backends import CUDA_ON_HOST, CUPY, to_host

import arrayprep as ap
from arrayprep._core.dispatch import PRIMITIVES, load_backend
from arrayprep._core.enums import Border, Inter
from arrayprep._core.finish import Finish, Scaling
from arrayprep._core.geometry import Antialiased, Axis, Padding, Placement, Span, Warp, Window
from arrayprep._core.homography import Homography
from arrayprep._core.keys import Key
from arrayprep.functional.primitives.audio.constants import Constant
from arrayprep.functional.primitives.audio.delay import Mix, Sweep
from arrayprep.functional.primitives.audio.polyphase import Sinc
from arrayprep.functional.primitives.audio.unmixing import Descent

# One sample, a batch, a batch of clips, and empty batches. Sizes straddle a strip and a block.
LEADING = [(), (3,), (2, 2), (0,), (2, 0)]
SIZES = [(1, 1), (2, 9), (7, 1), (17, 23), (9, 131)]
SHAPES = [(*leading, *size) for leading in LEADING[:3] for size in SIZES] + [(*n, 5, 4) for n in LEADING[3:]]
NORMALIZING = Finish(Scaling((120.0, 110.0, 100.0), (0.5, 0.25, 0.125), (1.0, 0.0, -1.0)), "float32", True)
TO_HALF = Finish(Scaling((0.0,), (1 / 255,), (0.0,)), "float16", True)
ROWS = [(1, 1), (3, 255), (2, 257), (1, 1500), (0, 9)]

rng = np.random.default_rng()


class Device:
    def __init__(self, backend):
        self.xp = import_module(backend.module)

    def layouts(self, x):
        """`x` on the device: contiguous, then backwards with gaps, then with its axes stored in reverse."""
        yield self.xp.asarray(x)
        backwards = (slice(None, None, -1),) * x.ndim
        yield self.xp.asarray(np.repeat(x[backwards], 2, axis=-2))[..., ::2, :][backwards]
        axes = range(x.ndim)
        yield self.xp.moveaxis(self.xp.asarray(x.T.copy()), list(axes), list(axes[::-1]))

    def run(self, name, *arguments):
        load_backend("cupy")
        result = PRIMITIVES[name].kernels["cupy"][-1].function(*arguments)
        assert result is not NotImplemented
        return result

    def check(self, name, x, *arguments, atol=0, on_device=None):
        with ap.backends.portable(), np.errstate(all="ignore"):
            want = PRIMITIVES[name](x, *arguments)
        for layout in self.layouts(x):
            assert_near(to_host(self.run(name, layout, *(on_device or arguments))), want, atol)
            np.testing.assert_array_equal(to_host(layout), x)


def assert_near(got, want, atol):
    assert (got.shape, got.dtype) == (want.shape, want.dtype)
    if atol:
        np.testing.assert_allclose(got + 0.0, want + 0.0, rtol=0, atol=atol)
        if got.dtype.kind in "iu":  # Only a rare tie may round the other way.
            assert np.count_nonzero(got != want) <= 2 + got.size // 10
    else:
        np.testing.assert_array_equal(got, want)


@pytest.fixture(params=[CUDA_ON_HOST, CUPY], ids=["on_host", "on_gpu"])
def device(request):
    request.param.require()
    rng.bit_generator.state = np.random.PCG64(0).state
    return Device(request.param)


@pytest.fixture(scope="module", autouse=True)
def _report_variants():
    yield
    if path := os.environ.get("CUDA_VARIANTS_FILE"):
        Path(path).write_bytes(pickle.dumps(cuda_on_host.variants))


def pixels(shape, channels, dtype):
    """Over the whole range of an integer dtype, and from 0 to 255 otherwise."""
    shape = (*shape, channels)
    if np.dtype(dtype).kind in "iu":
        return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    return rng.random(shape) < 0.5 if dtype == "bool" else (255 * rng.random(shape)).astype(dtype)


def tolerance(dtype):
    return {"float16": 0.25, "float32": 1e-3, "float64": 1e-9}.get(dtype, 1)


def per_sample(shape):
    """The shape of a drawn parameter for images of `shape`, which lacks the channels."""
    return shape[:-2][:1]


def some_span(extent, length, samples):
    start, backwards = rng.integers(0, extent - length + 1, samples), rng.integers(0, 2, samples)
    numbers = start + backwards * (length - 1), 1 - 2 * backwards, length
    return Span(*(n if np.ndim(n) else int(n) for n in numbers))


def some_window(size, interpolation, samples=(), output=None):
    axes = []
    for extent, kept in zip(size, output or (None, None), strict=True):
        if interpolation is None:
            length = kept or int(rng.integers(1, extent + 1))
            axes.append(Axis(some_span(extent, length, samples), length, Span(0, 1, length)))
        else:
            source = some_span(extent, rng.integers(1, extent + 1, samples), samples)
            kept = kept or int(rng.integers(1, 30))
            resized = kept + int(rng.integers(0, 4))
            axes.append(Axis(source, resized, some_span(resized, kept, samples)))
    return Window(*axes, interpolation)


@pytest.mark.parametrize(
    ("interpolation", "dtype", "channels", "finish", "atol"),
    [
        (None, "int64", 2, Finish(channels_first=True), 0),
        (None, "uint8", 3, TO_HALF, 0),
        (None, "float32", 3, Finish(None, "bfloat16"), 0),
        (None, "bool", 1, Finish(None, "float64"), 0),
        (Inter.NEAREST, "float16", 3, Finish(), 0),
        (Inter.NEAREST_EXACT, "bool", 1, Finish(), 0),
        (Inter.BILINEAR, "uint8", 3, NORMALIZING, 0.5),
        (Inter.BILINEAR, "int32", 3, NORMALIZING._replace(dtype="float64"), 0.5),
        (Inter.BILINEAR, "float16", 5, Finish(), 0.25),
        (Inter.BICUBIC, "int8", 1, Finish(), 1),
        (Inter.BICUBIC, "float64", 2, Finish(), 1e-9),
        (Inter.AREA, "float32", 3, Finish(), 1e-3),
        (Antialiased.BILINEAR, "uint16", 1, Finish(), 1),
        (Inter.PILCUBIC, "uint8", 3, Finish(), 2),
        (Inter.ANTIALIAS, "float32", 2, Finish(), 1e-3),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_resample(device, interpolation, dtype, channels, finish, atol):
    for shape in SHAPES:
        window = some_window(shape[-2:], interpolation, per_sample(shape))
        device.check("resample", pixels(shape, channels, dtype), window, finish, atol=atol)


@pytest.mark.parametrize("frames", [(), (2,), (0,)])
def test_resample_list(device, frames):
    first, *others = images = [pixels((*frames, *size), 3, "uint8") for size in SIZES]
    windows = [some_window(size, Inter.BILINEAR, output=(11, 27)) for size in SIZES]
    columns = zip(*(window.numbers for window in windows), strict=True)
    window = Window.from_numbers(
        [c[0] if i % 7 == 6 else np.array(c) for i, c in enumerate(columns)], Inter.BILINEAR
    )
    mixed = [list(device.layouts(x))[i % 3] for i, x in enumerate(images)][1:]
    device.check(
        "resample_list", first, others, window, NORMALIZING, atol=0.5, on_device=(mixed, window, NORMALIZING)
    )


def test_a_nan_does_not_spread_through_a_tap_with_no_weight(device):
    image = pixels((6, 5), 3, "float32")
    image[2, 3], image[4, 1] = np.nan, np.inf
    device.check("resample", image, Window.resize(0, 0, (6, 5), (6, 5), Inter.AREA), Finish())
    device.check("warp", image, Warp(Homography.shift(1.0, -1.0), (6, 5), Inter.BICUBIC))


def some_warp(shape, interpolation, fill, perspective):
    samples = per_sample(shape)
    turn = Homography.turn(rng.uniform(0, 360, samples), rng.uniform(0.5, 2, samples))
    matrix = turn.about(shape[-1] / 2, shape[-2] / 2)
    if perspective:  # The horizon crosses the picture.
        matrix = matrix._replace(g=rng.uniform(-0.1, 0.1, samples), h=-0.125)
    return Warp(matrix, (int(rng.integers(1, 30)), int(rng.integers(1, 150))), interpolation, fill)


@pytest.mark.parametrize(
    ("interpolation", "dtype", "fill", "atol"),
    [
        (Inter.NEAREST, "int64", (-(2**62) - 1,), 0),
        (Inter.BILINEAR, "uint8", (1, 128, 255), 1),
        (Inter.BICUBIC, "float32", (0.5, -7.0, 9.0), 1e-3),
        (Inter.BICUBIC, "uint32", (7, 9), 1),
    ],
)
def test_warp(device, interpolation, dtype, fill, atol):
    for shape, perspective in itertools.product(SHAPES[::2], [False, True]):
        warp = some_warp(shape, interpolation, fill, perspective)
        device.check("warp", pixels(shape, len(fill), dtype), warp, atol=atol)


@pytest.mark.parametrize("border", list(Border)[1:])
def test_warp_with_a_border(device, border):
    for shape in SHAPES[::2]:
        warp = some_warp(shape, Inter.BILINEAR, (0,), False)._replace(border=border)
        device.check("warp", pixels(shape, 3, "uint8"), warp, atol=1)


@pytest.mark.parametrize("interpolation", [Inter.BILINEAR, Antialiased.BILINEAR])
def test_place(device, interpolation):
    for shape in SHAPES:
        height, width, top, left = (rng.integers(low, 20, per_sample(shape)) for low in (1, 1, -9, -9))
        placement = Placement(
            shape[-2:], (height, width), top, left, (17, 23), (1, 1), interpolation, (1, 2, 3)
        )
        device.check("place", pixels(shape, 3, "uint8"), placement, atol=2)


def test_warp_and_finish(device):
    for shape in SHAPES:
        warp = some_warp(shape, Inter.BILINEAR, (9,), False)
        device.check("warp_and_finish", pixels(shape, 3, "uint8"), warp, NORMALIZING, atol=0.5)


def test_a_warp_that_runs_off_to_infinity_gives_the_fill(device):
    image = device.xp.asarray(pixels((4, 4), 3, "uint8"))
    for matrix in [Homography(c=np.nan), Homography(f=np.inf), Homography(c=-1e30), Homography(g=0.0, i=0.0)]:
        assert (to_host(device.run("warp", image, Warp(matrix, (3, 3), Inter.BILINEAR, (9,)))) == 9).all()


@pytest.mark.parametrize("mode", Border)
@pytest.mark.parametrize(("dtype", "fill"), [("uint8", (1, 2, 3)), ("float64", (-0.5,))])
def test_pad(device, mode, dtype, fill):
    for shape in SHAPES:
        padding = Padding(shape[-2:], *rng.integers(0, 20, 4).tolist(), mode, fill)
        device.check("pad", pixels(shape, len(fill), dtype), padding)


@pytest.mark.parametrize("tables", [1, 3])
def test_lookup(device, tables):
    for shape in SHAPES:
        for table in (pixels((*samples, tables), 256, "uint8") for samples in [(), per_sample(shape)]):
            image = pixels(shape, 3, "uint8")
            device.check("lookup", image, table)
            device.check("lookup", image, table, on_device=[list(device.layouts(table))[1]])


@pytest.mark.parametrize("channels", [1, 3])
def test_histogram(device, channels):
    for shape in [(1, 1), (2, 2, 7, 5), (2, 65, 131), (0, 3, 3)]:
        device.check("histogram", pixels(shape, channels, "uint8"))


@pytest.mark.parametrize(
    ("dtype", "channels", "kinds"),
    [("uint8", 3, (0, 1, 2, 3)), ("uint8", 3, (3, 2)), ("float32", 3, (3, 1, 0)), ("int16", 1, (0, 1, 2, 3))],
)
def test_adjust_colors(device, dtype, channels, kinds):
    for shape in [(1, 1), (3, 2, 7, 5), (2, 65, 131), (0, 3, 3)]:
        samples = shape[0] if len(shape) > 2 else 1
        factors = rng.uniform(0.6, 1.4, (samples, len(kinds))) - np.equal(kinds, 3)
        order = np.argsort(rng.random(factors.shape)).astype(np.int32)
        device.check(
            "adjust_colors", pixels(shape, channels, dtype), kinds, factors, order, atol=3 * tolerance(dtype)
        )


@pytest.mark.parametrize(("dtype", "channels"), [("uint8", 3), ("float64", 1)])
def test_blur_and_sharpen(device, dtype, channels):
    down, across = (np.hanning(n + 2)[1:-1] / np.hanning(n + 2).sum() for n in (11, 5))
    for shape in SHAPES:
        image, factors = pixels(shape, channels, dtype), rng.uniform(0, 3, per_sample(shape) or 1)
        device.check("blur", image, down, across, atol=tolerance(dtype))
        device.check("sharpen", image, factors, atol=tolerance(dtype))


@pytest.mark.parametrize(("dtype", "channels"), [("uint8", 3), ("float32", 1)])
def test_fill_boxes(device, dtype, channels):
    for samples, planes, size, count in [
        (1, 1, (1, 1), 1),
        (3, 2, (17, 23), 3),
        (2, 1, (9, 131), 2),
        (0, 1, (3, 3), 1),
    ]:
        images = pixels((samples, planes, *size), channels, dtype)
        corners = np.sort(rng.integers(-2, np.add(size, 3), (samples, count, 2, 2)), axis=2)
        boxes, picks = corners.reshape(samples, count, 4).astype(np.int32), rng.permutation(samples)
        device.check(
            "fill_boxes", images, boxes, pixels((1, planes, 1, size[1]), channels, dtype), None, False
        )
        on_device = boxes, list(device.layouts(images))[2], picks, False
        device.check("fill_boxes", images, boxes, images, picks, False, on_device=on_device)
        keys, levels = pixels((samples,), 2, "uint32"), pixels((), 4096, dtype)
        device.check("fill_boxes_with_noise", images, boxes, keys, levels, False)


@pytest.mark.parametrize("dtype", ["uint8", "float16"])
def test_mix_samples(device, dtype):
    for shape in [(1,), (3, 17, 23), (0, 2)]:
        samples, picks = pixels(shape, 3, dtype), rng.permutation(shape[0])
        mixes = picks, rng.random(shape[0], np.float32)
        on_device = list(device.layouts(samples))[1], *mixes
        device.check("mix_samples", samples, samples, *mixes, on_device=on_device)


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_noise(device, dtype):
    for shape, per_channel in itertools.product(
        [(1, 1), (3, 17, 23), (2, 2, 9, 5), (0, 5, 4)], (True, False)
    ):
        images, samples = pixels(shape, 3, dtype), per_sample(shape)
        keys = Key.from_seed(7).per_sample(*samples) if samples else Key.from_seed(7)
        terms = rng.random((*(samples or (1,)), 6)) * [1, 1, 9, 9, 50, 50] + [0, 0, 0, 0, 0, 200]
        levels = np.linspace(-1, 1, 4096, dtype=np.float32)
        device.check("mix_noise", images, keys, levels, terms, per_channel, atol=tolerance(dtype))
        device.check("speckle", images, keys, np.int32([[2**22, 2**23]]), 200, per_channel)


def sounds(dtype, shapes=ROWS):
    return [rng.uniform(-1, 1, shape).astype(dtype) for shape in shapes]


def noise_floor(dtype):
    return {"float32": 2e-5, "float64": 1e-10}[dtype]


@pytest.mark.parametrize(
    ("dtype", "poles"),
    [("float32", [0.999 + 0.01j]), ("float64", [0.9j, 0.99 + 0.1j, -0.5 + 0.5j, 0.2 + 0.1j])],
)
def test_linear_filter(device, dtype, poles):
    a = tuple(np.poly([*poles, *np.conj(poles)]).real.tolist())
    b = tuple((rng.uniform(-1, 1, len(a)) * sum(a)).tolist())
    for rows, clamp in itertools.product(sounds(dtype), [False, True]):
        device.check("linear_filter", 40 * rows, b, a, clamp, atol=40 * noise_floor(dtype))


@pytest.mark.parametrize(("dtype", "taps"), [("float32", 1), ("float64", 2), ("float32", 3)])
def test_swept_delay(device, dtype, taps):
    delays = 20 + 20 * np.sin(np.linspace(0, 2 * np.pi, 97))
    sweep = Sweep(Constant(delays if taps > 1 else np.floor(delays)), (0, 31), taps)
    for rows, feedback in itertools.product(sounds(dtype, [(2, 1), (4, 301), (0, 9)]), [0, -0.6]):
        device.check("swept_delay", rows, sweep, feedback, Mix(0.5, 0.4, 0.3), atol=noise_floor(dtype))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_polyphase(device, dtype):
    for rows, (down, up) in itertools.product(sounds(dtype), [(3, 1), (1, 2), (441, 160)]):
        length = -(-rows.shape[1] * up // down)
        device.check("polyphase", rows, Sinc(down, up, 6, 0.99, None), length, atol=noise_floor(dtype))


def test_round_with_noise(device):
    for rows in sounds("float32"):
        keys = Key.from_seed(7) if len(rows) == 1 else Key.from_seed(7).per_sample(len(rows))
        device.check(
            "round_with_noise", rows, keys, Constant(np.linspace(-1, 1, 4096, dtype=np.float32)), 2**15
        )


def test_lag_products(device):
    for frames in sounds("float32", [(1, 1, 8), (2, 5, 67), (0, 2, 9)]):
        device.check("lag_products", frames, 7, atol=noise_floor("float32"))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_spectra(device, dtype):
    for size, hop in [(1, 1), (33, 7), (100, 130)]:
        window = Constant(np.hamming(size) / size**0.5)
        bank = Constant(np.tril(np.triu(rng.random((40, size // 2 + 1)), -1), 2))
        for rows in sounds(dtype, [(1, size), (3, size + 9 * hop + 1)]):
            device.check("frame_spectra", rows, window, hop, atol=noise_floor(dtype))
            for power, weights in [(2, bank), (1, None), (0.7, bank)]:
                device.check("band_powers", rows, window, hop, power, weights, atol=noise_floor(dtype))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_unmix(device, dtype):
    weights = ap.functional.melscale_fbanks(21, 0, 8000, 6, 16000).T.astype(float)
    bank = Constant(np.insert(weights, 2, 0, axis=0))  # One band is empty.
    # Where a frame stops hangs on a comparison, so only float64 runs to the end.
    descents = [Descent(3, 1e-12, 1e-8, 0.5, 0.9), Descent(10**5, 1e-5, 1e-8, 1.0, 0.9)]
    for shape in [(1, 7, 1), (2, 7, 131), (0, 7, 3), (2, 7, 0)]:
        bands = rng.uniform(-0.1, 2, shape).astype(dtype)
        bands[..., 1:2], bands[:, 4, 2:3] = 0, np.nan
        for descent in descents[: 1 + (dtype == "float64")]:
            device.check("unmix", bands, bank, descent, atol=noise_floor(dtype))


def test_indices_hold_past_32_bits(device, monkeypatch):
    # On the host, the pages that no block touches are never mapped.
    monkeypatch.setattr(cuda_on_host, "only_last_blocks", 4)
    count, size = 2**22 + 1, (32, 32)
    image = pixels(size, 1, "uint8")
    images = device.xp.broadcast_to(device.xp.asarray(image), (count, *image.shape))
    huge = device.run("pad", images, Padding(size, 0, 0, 0, 0))
    assert huge.size > 2**32
    np.testing.assert_array_equal(to_host(huge[-1]), image)
    counts = device.run("histogram", huge[:: count - 1])
    np.testing.assert_array_equal(to_host(counts)[-1, 0], np.bincount(image.ravel(), minlength=256))
    corners = device.run("resample", huge[:: count - 1], Window.crop(30, 30, (2, 2)), Finish())
    np.testing.assert_array_equal(to_host(corners)[-1], image[30:, 30:])
