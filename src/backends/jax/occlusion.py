"""Erasing and mixing, each as one program. Only these read samples that may lie on other devices."""

from functools import partial

import jax

from ..._core.arrays import Array
from ...functional.primitives import occlusion
from ..registry import register
from .devices import sharded_like


@register("fill_boxes", "jax")
@partial(jax.jit, static_argnums=4)
def fill_boxes(images: Array, boxes: Array, source: Array, picks: Array | None, overwrite: bool) -> Array:
    with jax.default_matmul_precision("highest"):
        body = partial(occlusion.fill_boxes.body, overwrite=False)
        return sharded_like(images, body)(images, boxes, source, picks)


@register("mix_samples", "jax")
@jax.jit
def mix_samples(samples: Array, source: Array, picks: Array, weights: Array) -> Array:
    return sharded_like(samples, occlusion.mix_samples.body)(samples, source, picks, weights)
