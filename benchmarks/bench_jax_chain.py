"""The ImageNet chain under `jax.jit` on the CPU, with a draw for each image of a batch."""

import math
import time

import chain
import dm_pix
import jax
import jax.numpy as jnp
import numpy as np
from timing import OURS, compare

from arrayprep import functional as F, ops

BATCH = 32


def with_jax_image(key, image):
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


def first_call(name, run):
    start = time.perf_counter()
    result = run()
    print(f"  {name:<44}{time.perf_counter() - start:9.2f} s")
    return result


def main():
    photos = [F.resize(F.decode(path.read_bytes()), (375, 500)) for path in chain.PHOTOS]
    images = jnp.asarray(np.stack([photos[i % len(photos)] for i in range(BATCH)]))
    key = jax.random.key(0)
    ours = jax.jit(ops.Compose(chain.ours()).batch)
    theirs = jax.jit(lambda images, key: jax.vmap(with_jax_image)(jax.random.split(key, BATCH), images))
    contenders = {
        OURS: lambda: ours(images, key=key).block_until_ready(),
        "jax.image with dm_pix under vmap": lambda: theirs(images, key).block_until_ready(),
    }
    print("The first call, which traces and compiles")
    shapes = {first_call(name, run).shape for name, run in contenders.items()}
    assert len(shapes) == 1
    compare(f"jax.jit(chain.batch) on the CPU, {BATCH} images", contenders, items=BATCH, target=5)


if __name__ == "__main__":
    main()
