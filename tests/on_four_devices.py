"""Run by test_jax_devices.py, with four CPU devices."""

import re

import jax
import numpy as np
import pytest
from cases.vision import IMAGENET
from harness.images import ONE_LEVEL, PHOTO
from harness.programs import as_accelerator
from harness.sounds import noise
from jax.sharding import AxisType, NamedSharding, PartitionSpec

import arrayprep as ap
from arrayprep import Inter, ops

COUNT = 16
IMAGES = np.stack([np.roll(PHOTO[:10, :12], i) for i in range(COUNT)])
SOUNDS = np.stack([np.roll(noise(200), i) for i in range(COUNT)])
BOXES = np.float32([[[1, 2, 4 + i / 4, 8], [5, 0, 9, 3]] for i in range(COUNT)])
KEY = ap.random.key(5)
TALKS = re.compile(r"all-gather|all-reduce|all-to-all|collective-permute")

SAMPLE = {"image": IMAGES}
WORK = {
    "chain": (
        ops.Compose([ops.RandomColorAdjust(0.4, 0.4), ops.Equalize(), *IMAGENET]),
        SAMPLE,
        ONE_LEVEL * 9,
    ),
    "targets": (
        ops.Compose([ops.RandomRotation(20, Inter.BILINEAR), ops.RandomApply([ops.VerticalFlip()])]),
        {"image": IMAGES, "mask": IMAGES[..., 0], "boxes": BOXES, "labels": np.arange(COUNT)},
        1,
    ),
    "policy": (ops.TrivialAugmentWide(), SAMPLE, 1),
    "audio": (
        ops.Compose(
            [ops.LowpassBiquad(8000, 900), ops.MelSpectrogram(n_fft=16, n_mels=4), ops.TimeMasking(True, 4)]
        ),
        SOUNDS,
        1e-4,
    ),
    "choice": (ops.RandomChoice([lambda x: x + 1, abs, lambda x: 2 * x]), SOUNDS, 0),
}


def on_mesh(kind=AxisType.Auto, shape=(4,)):
    names = ("data", "model")[: len(shape)]
    return NamedSharding(jax.make_mesh(shape, names, (kind,) * len(shape)), PartitionSpec("data"))


def batch_of(op):
    return lambda x, key: op.batch(**x, key=key) if isinstance(x, dict) else op.batch(x, key=key)


def check(name, result, most_per_device=COUNT // 4):
    op, inputs, atol = WORK[name]
    expected = batch_of(op)(inputs, KEY)
    assert jax.tree.structure(result) == jax.tree.structure(expected)
    for ours, theirs in zip(jax.tree.leaves(result), jax.tree.leaves(expected), strict=True):
        assert ours.sharding.shard_shape(ours.shape)[0] <= most_per_device
        np.testing.assert_allclose(np.asarray(ours, float), theirs, rtol=0, atol=atol)


def run_without_talking(jitted, inputs):
    compiled = jitted.lower(inputs, KEY).compile()
    assert not TALKS.findall(compiled.as_text())
    return compiled(inputs, KEY)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((name, AxisType.Explicit) for name in WORK),
        *((name, AxisType.Auto) for name in ("targets", "audio")),
    ],
)
def test_under_jit(name, kind):
    op, inputs, _ = WORK[name]
    check(name, run_without_talking(jax.jit(batch_of(op)), jax.device_put(inputs, on_mesh(kind))))


@pytest.mark.parametrize("kind", [AxisType.Auto, AxisType.Explicit])
def test_as_on_accelerators_with_a_second_axis_on_the_ambient_mesh(kind):
    sharding = on_mesh(kind, (2, 2))
    with as_accelerator(), jax.set_mesh(sharding.mesh):
        result = run_without_talking(jax.jit(batch_of(WORK["choice"][0])), jax.device_put(SOUNDS, sharding))
    check("choice", result, COUNT // 2)


@pytest.mark.parametrize("name", ["chain", "targets", "choice"])
def test_when_only_jit_knows_the_sharding(name):
    op, inputs, _ = WORK[name]
    check(name, run_without_talking(jax.jit(batch_of(op), in_shardings=(on_mesh(), None)), inputs))


@pytest.mark.parametrize(
    ("name", "kind", "shape"), [("choice", AxisType.Auto, (4,)), ("targets", AxisType.Explicit, (2, 2))]
)
def test_eagerly(name, kind, shape):
    op, inputs, _ = WORK[name]
    check(name, batch_of(op)(jax.device_put(inputs, on_mesh(kind, shape)), KEY), COUNT // shape[0])


def test_eagerly_results_may_differ_in_shape():
    op = ops.RandomApply([ops.PadEnd([201])])
    result = op.batch(jax.device_put(SOUNDS, on_mesh()), key=1)
    assert [y.tolist() for y in result] == [y.tolist() for y in op.batch(SOUNDS, key=1)]


@pytest.mark.parametrize("name", WORK)
def test_inside_a_users_shard_map(name):
    op, inputs, _ = WORK[name]
    mesh, spec = on_mesh().mesh, PartitionSpec("data")

    def on_device(x):
        return batch_of(op)(x, jax.random.fold_in(KEY, jax.lax.axis_index("data")))

    shapes = jax.eval_shape(jax.shard_map(on_device, mesh=mesh, in_specs=spec, out_specs=spec), inputs)
    assert jax.tree.map(np.shape, shapes) == jax.tree.map(np.shape, batch_of(op)(inputs, KEY))


@pytest.mark.parametrize("kind", [AxisType.Auto, AxisType.Explicit])
@pytest.mark.parametrize("op", [ops.MixUpBatch(), ops.CutMixBatch(ap.ImageBatchFormat.NHWC)], ids=repr)
def test_mixing_reaches_across_devices(op, kind):
    inputs = IMAGES, np.eye(COUNT, dtype=np.float32)
    results = jax.jit(op)(*jax.device_put(inputs, on_mesh(kind)), key=KEY)
    for ours, theirs, atol in zip(results, op(*inputs, key=KEY), (1, 1e-6), strict=True):
        assert len(ours.addressable_shards[0].data) == COUNT // 4
        np.testing.assert_allclose(np.asarray(ours, float), theirs, atol=atol)


@pytest.mark.parametrize("wrap", [jax.jit, lambda function: function], ids=["jit", "eager"])
def test_on_an_explicit_mesh_of_one_device(wrap):
    op, inputs, _ = WORK["audio"]
    check("audio", wrap(batch_of(op))(jax.device_put(inputs, on_mesh(AxisType.Explicit, (1,))), KEY), COUNT)


@pytest.mark.parametrize("kind", [AxisType.Auto, AxisType.Explicit])
def test_the_gradient_is_sharded_too(kind):
    op, sharding = ops.RandomApply([lambda x: 3 * x]), on_mesh(kind)
    with jax.set_mesh(sharding.mesh):
        slope = jax.jit(jax.grad(lambda x: op.batch(x, key=KEY).sum()))(jax.device_put(SOUNDS, sharding))
    assert len(slope.addressable_shards[0].data) == COUNT // 4
    np.testing.assert_array_equal(slope, op.batch(np.ones_like(SOUNDS), key=KEY))


def test_on_an_automatic_mesh_a_users_function_may_close_over_an_argument():
    def scaled(sounds, gain):
        return ops.Compose([lambda x: x * gain]).batch(sounds)

    gain = jax.device_put(np.float32(2), NamedSharding(on_mesh().mesh, PartitionSpec()))
    np.testing.assert_array_equal(jax.jit(scaled)(jax.device_put(SOUNDS, on_mesh()), gain), 2 * SOUNDS)


def test_an_array_that_spans_devices_comes_to_the_host(tmp_path):
    sharding = NamedSharding(jax.make_mesh((4,), ("data",), (AxisType.Auto,)), PartitionSpec("data"))
    image, sound = jax.device_put(PHOTO[:16], sharding), jax.device_put(SOUNDS[:4] / 8, sharding)
    np.testing.assert_array_equal(ops.ToNumpy()(image), PHOTO[:16])
    flip = ops.RandomHorizontalFlip()
    assert ap.preview(flip, image, key=0).size == ap.preview(flip, PHOTO[:16], key=0).size
    ap.functional.write_audio(tmp_path / "sound.wav", sound, 8000)
    np.testing.assert_allclose(ap.functional.read_audio(tmp_path / "sound.wav")[0], SOUNDS[:4] / 8, atol=1e-4)
