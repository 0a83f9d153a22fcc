"""Ops that users write. Those in the manual are run as they stand there."""

import inspect
import re
from pathlib import Path

import jax
import numpy as np
import pytest
from harness.backends import JIT, NUMPY, PORTABLE, kernels_that_ran
from harness.case import assert_close
from harness.images import PHOTO, coordinates
from harness.programs import faults_of

import arrayprep as ap
from arrayprep import Inter, extend, ops
from arrayprep.extend import Varying
from arrayprep.random import OneOf, Uniform

PAGE = (Path(__file__).parents[1] / "docs" / "extending.md").read_text("utf-8")
MANUAL = {"__name__": "__main__"}

exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), MANUAL)
Grain, Wave, Dropouts = MANUAL["Grain"], MANUAL["Wave"], MANUAL["Dropouts"]


@extend.transform
def slant(image, slope: Varying = 0.5, *, key):
    def draw(size, key):
        return {"shift": ap.random.uniform(key, (), -2, 2)}

    def matrix(size, slope, shift):
        return [[1, slope, shift], [0, 1, 0]]

    return extend.warp_by_matrix(matrix, draw, slope=extend.number("slope", slope))(image, key=key)


@ap.saveable
class Slant(ops.Transform, function=slant):
    slope: Varying = 0.5


IMAGE = PHOTO[:20, :24].copy()
each_op = pytest.mark.parametrize(
    ("op", "x"),
    [
        (Grain(Uniform(2, 20)), IMAGE),
        (Wave(Uniform(-3, 3)), IMAGE),
        (Slant(Uniform(-0.3, 0.3)), IMAGE),
        (Dropouts(Uniform(0.1, 0.5)), np.linspace(-1, 1, 200, dtype=np.float32)),
    ],
    ids=["Grain", "Wave", "Slant", "Dropouts"],
)


@each_op
def test_a_batch_on_any_backend_equals_single_calls(op, x, backend):
    [batch] = backend.call(op.batch, np.stack([x] * 3), key=2)
    singles = [PORTABLE.call(op, x, key=ap.random.fold_in(2, i))[0] for i in range(3)]
    assert_close(batch, np.stack(singles), 1 if x.dtype == np.uint8 else 1e-6)
    assert (batch[0] != batch[1]).any()


@each_op
def test_a_batch_is_one_program_whatever_its_size(op, x):
    programs = [jax.jit(op.batch).lower(np.stack([x] * n), key=ap.random.key(0)) for n in (3, 30)]
    assert not faults_of(programs[0])
    assert len({program.as_text().count("\n") for program in programs}) == 1


@each_op
def test_it_is_seeded_and_saved(op, x, tmp_path):
    seeded = type(op)(*op._arguments().values(), seed=5)
    ap.save(seeded, tmp_path / "op.json")
    assert (ap.load(tmp_path / "op.json")(x) == op(x, key=ap.random.fold_in(5, 0))).all()


def test_grain_has_the_deviation_that_draws_shows():
    op, grey = Grain(Uniform(2, 20)), np.full((100, 100), 128, np.uint8)
    [draw] = op.draws(grey, key=1)
    assert (draw.op, list(draw.values)) == ("Grain", ["std"])
    assert op(grey, key=1).std() == pytest.approx(draw.values["std"], rel=0.03)


def test_a_field_says_where_each_pixel_reads():
    grid = coordinates(20, 24)
    with kernels_that_ran("numpy") as ran:
        moved = Wave(2.0)(grid)
    assert "remap" in ran
    wanted = grid[..., 0] + 2 * np.sin((grid[..., 1] + 0.5) / 6)
    assert_close(moved[3:-3, :, 0], wanted[3:-3], 0.04)


@pytest.mark.parametrize("op", [Wave(Uniform(1, 3)), Slant(Uniform(-0.3, 0.3))], ids=["field", "matrix"])
@pytest.mark.parametrize("backend", [NUMPY, JIT], ids=["numpy", "jit"], indirect=True)
def test_masks_boxes_and_points_follow(op, backend):
    mask = np.zeros((2, 40, 48), np.uint8)
    mask[:, 10:30, 14:34] = 1
    targets = {"boxes": np.float32([[[14, 10, 34, 30]]] * 2), "keypoints": np.float32([[[20.5, 15.5]]] * 2)}
    run = jax.jit(op.batch) if backend is JIT else op.batch
    out = jax.device_get(
        run(image=np.stack([coordinates(40, 48)] * 2), mask=mask, **targets, key=ap.random.key(1))
    )
    for image, moved, [box], [(x, y)] in zip(
        *map(out.get, ["image", "mask", "boxes", "keypoints"]), strict=True
    ):
        rows, columns = np.nonzero(moved)
        assert box == pytest.approx([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1], abs=0.8)
        assert image[int(y), int(x)] == pytest.approx([15, 20], abs=0.8)


@pytest.mark.parametrize("interpolation", [Inter.NEAREST, Inter.BILINEAR, Inter.BICUBIC])
def test_a_constant_field_is_a_shift(interpolation, backend):
    @extend.transform
    def shift(image, *, key=None):
        return extend.warp_by_field(lambda grid: (2.0, -1.0), interpolation=interpolation, fill_value=7)(
            image
        )

    wanted = np.pad(IMAGE[:-1, 2:], ((1, 0), (0, 2), (0, 0)), constant_values=7)
    assert_close(backend.call(shift, IMAGE)[0], wanted)


@pytest.mark.parametrize("work", [lambda x, gain=1.0: x * gain, lambda x, *, gain, other=0: x * gain + other])
def test_an_argument_reaches_any_parameter_of_its_name(work):
    assert extend.map_values(work, gain=3.0)([1.0]).tolist() == [3.0]
    assert extend.map_values(work, lambda _, *, key=None: {"gain": key is not None})([2.0], key=0) == [2.0]


@pytest.mark.parametrize("amount", [10, OneOf([10.0, 10.0])])
@pytest.mark.parametrize("count", [2, 3])
def test_an_array_argument_is_the_same_for_each_sample(amount, count, backend):
    @extend.transform
    def tint(image, *, key=None):
        stage = extend.map_pixels(lambda x, rgb, by: x + rgb * by, rgb=np.float32([1, 2, 3]), by=amount)
        return stage(image, key=key)

    op = type("Tint", (ops.Transform,), {}, function=tint)()
    [batch] = backend.call(op.batch, np.zeros((count, 1, 1, 3), np.uint8), key=0)
    assert batch[:, 0, 0].tolist() == [[10, 20, 30]] * count


@pytest.mark.parametrize("count", [2, 3])
def test_a_draw_may_use_a_drawn_argument(count, backend):
    def draw(blank, key, std):
        return {"_noise": ap.random.normal(key, blank.shape, [1, 2, 3], std, like=blank)}

    @extend.transform
    def hiss(x, *, key):
        return extend.map_values(lambda x, _noise: x + _noise, draw, std=Uniform(0, 9))(x, key=key)

    op, x = type("Hiss", (ops.Transform,), {}, function=hiss)(), np.zeros((count, 3), np.float32)
    singles = [op(x[i], key=ap.random.fold_in(0, i)) for i in range(count)]
    assert_close(backend.call(op.batch, x, key=0)[0], np.stack(singles), 1e-4)


def test_seed_is_the_last_argument():
    assert list(inspect.signature(ops.Compose).parameters)[-2:] == ["channels_first", "seed"]
    assert repr(ops.Compose([abs], seed=1, channels_first=True)).endswith("channels_first=True, seed=1)")


def test_mistakes_are_named():
    with pytest.raises(TypeError, match=r"decorate .* with arrayprep\.extend\.transform"):
        type("Plain", (ops.Transform,), {}, function=lambda x: x)
    with pytest.raises(TypeError, match="asks for 'strength', which is neither drawn nor an argument"):
        extend.map_values(lambda x, strength: x)(IMAGE)
    with pytest.raises(ValueError, match="must keep the size"):
        extend.map_pixels(lambda x: x[1:])(IMAGE)
    with pytest.raises(ValueError, match="two or three rows of three entries"):
        extend.warp_by_matrix(lambda size: np.eye(2))(IMAGE)
    with pytest.raises(ValueError, match="has no inverse"):
        extend.warp_by_matrix(lambda size: np.zeros((2, 3)))(IMAGE)
    with pytest.raises(TypeError, match="lists slop, but slant does not take it"):
        type("Typo", (ops.Transform,), {"__annotations__": {"slop": Varying}}, function=slant)
    with pytest.raises(TypeError, match="must list slope with an annotation"):
        type("Bare", (ops.Transform,), {"slope": 2.0}, function=slant)
    with pytest.raises(ValueError, match="std"):
        Grain(Uniform(-1, 1))
