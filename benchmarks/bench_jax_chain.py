"""Batches under `jax.jit` on the CPU, with a draw for each image. Arguments select rows."""

import math
import sys
import time

import chain
import dm_pix
import jax
import jax.numpy as jnp
import numpy as np
from timing import OURS, compare, take_turns

from arrayprep import Inter, functional as F, ops

BATCH = 32


def their_chain(key, image):
    """A box of random size needs `scale_and_translate`, since shapes under `jit` are fixed."""
    box_key, flip_key = jax.random.split(key)
    area, aspect, down, across = jax.random.uniform(box_key, (4,))
    full = jnp.array(image.shape[:2], jnp.float32)
    root_ratio = jnp.exp((aspect - 0.5) * math.log(4 / 3))
    box = jnp.minimum(
        jnp.sqrt((0.08 + 0.92 * area) * full.prod()) * jnp.array([1 / root_ratio, root_ratio]), full
    )
    corner = jnp.array([down, across]) * (full - box)
    scale = chain.SIZE / box
    shape = (chain.SIZE, chain.SIZE, 3)
    resized = jax.image.scale_and_translate(
        image.astype(jnp.float32), shape, (0, 1), scale, -corner * scale, "linear", antialias=False
    )
    flipped = dm_pix.random_flip_left_right(flip_key, resized)
    return ((flipped - jnp.array(chain.MEAN)) / jnp.array(chain.STD)).transpose(2, 0, 1)


def their_rotation(key, image):
    angle = jax.random.uniform(key, minval=-1, maxval=1) * math.radians(30)
    return as_bytes(dm_pix.rotate(image.astype(jnp.float32), angle, mode="constant"))


def their_jitter(key, image):
    """In one fixed order, and without rounding in between, which is less work than ours."""
    keys, x = jax.random.split(key, 4), image / 255
    x = dm_pix.random_contrast(keys[1], dm_pix.random_brightness(keys[0], x, 0.4), 0.6, 1.4)
    x = dm_pix.random_hue(keys[3], dm_pix.random_saturation(keys[2], jnp.clip(x, 0, 1), 0.6, 1.4), 0.1)
    return as_bytes(x * 255)


def as_bytes(x):
    return jnp.clip(jnp.round(x), 0, 255).astype(jnp.uint8)


# Our op, theirs for one image, the size of the input, and the target.
ROWS = {
    "chain": (ops.Compose(chain.ours()), their_chain, (375, 500), 9),
    "rotation": (ops.RandomRotation(30, Inter.BILINEAR), their_rotation, (224, 224), None),
    "jitter": (ops.RandomColorAdjust(0.4, 0.4, 0.4, 0.1), their_jitter, (224, 224), None),
}


def first_call(name, run):
    start = time.perf_counter()
    result = run()
    print(f"  {name:<44}{time.perf_counter() - start:9.2f} s")
    return result


def measure(name, op, for_one_image, size, target):
    photos = [F.resize(F.decode(path.read_bytes()), size) for path in chain.PHOTOS]
    images = jnp.asarray(np.stack([photos[i % len(photos)] for i in range(BATCH)]))
    key = jax.random.key(0)
    ours = jax.jit(op.batch)
    theirs = jax.jit(lambda images, key: jax.vmap(for_one_image)(jax.random.split(key, BATCH), images))
    contenders = {
        OURS: lambda: ours(images, key=key).block_until_ready(),
        "jax.image with dm_pix under vmap": lambda: theirs(images, key).block_until_ready(),
    }
    print(f"\n{name}: the first call, which traces and compiles")
    results = [first_call(*contender) for contender in contenders.items()]
    assert len({(y.shape, y.dtype) for y in results}) == 1
    compare(
        f"{name}: later calls, {BATCH} images",
        contenders,
        items=BATCH,
        target=target,
        rounds=11 if target else 3,
    )
    if target:
        report(ours, images, key)


def report(ours, images, key):
    """The floor is to read the input and fill a new array like the result."""
    shape = jax.eval_shape(ours, images, key=key).shape
    floor, tenfold = jax.jit(lambda x: jnp.full(shape, x.max(), jnp.float32)), jnp.tile(images, (10, 1, 1, 1))
    runs = {
        "ours": lambda: ours(images, key=key).block_until_ready(),
        "floor": lambda: floor(images).block_until_ready(),
        "tenfold": lambda: ours(tenfold, key=key).block_until_ready(),
    }
    usual, least, large = map(np.median, take_turns(runs, 5).values())
    memory = ours.lower(images, key=key).compile().memory_analysis()
    result, extra = memory.output_size_in_bytes / 2**20, memory.temp_size_in_bytes / 2**20
    print(f"  floor: {least / BATCH * 1e6:.1f} us, and ours takes {usual / least:.2f} times as long")
    print(f"  peak memory, by XLA's count: {result + extra:.1f} MiB for a result of {result:.1f} MiB")
    print(f"  ten times the input: {large / usual:.1f} times as long")


if __name__ == "__main__":
    for name in sys.argv[1:] or ROWS:
        measure(name, *ROWS[name])
