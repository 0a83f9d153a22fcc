"""The stage of the transforms that mix the images of a batch, and their labels, with one another."""

from collections.abc import Callable
from typing import Any

from ...._core.arrays import Array, as_array, is_traced, upload
from ...._core.dtypes import REALS, cast, dtype_name
from ...._core.keys import Key
from ...stages import Stage
from ...stages.base import Values, quietly
from ...stages.callables import map_traced
from ...stages.targets import FOLLOWERS, Targets, image_of


class Mixing(Stage):
    """Its one sample is a whole batch, which `mix(images, labels, key)` gets with float32 labels."""

    random = True

    def __init__(self, name: str, mix: Callable[[Array, Array, Key], Values]) -> None:
        self._name = name
        self._mix = mix

    @quietly
    def one(self, inputs: Values, key: Any) -> Values:
        if len(inputs) != 2:
            raise TypeError(
                f"{self._name} takes a batch of images and their labels, got {len(inputs)} input(s)"
            )
        images, labels = map(as_array, inputs)
        self._check(images, labels)
        if is_traced(key.high):
            images, labels = upload(images, key.high), upload(labels, key.high)
        return self._mix(images, cast(labels, "float32"), key)

    def stacked(self, inputs: Values, keys: Any) -> Values:
        return map_traced(self, inputs, keys) if is_traced(keys.high) else self.each(inputs, keys)

    def on_targets(self, targets: Targets, key: Any, batch_axes: int) -> Targets:
        if unmixable := [name for name in (*FOLLOWERS, "label") if name in targets]:
            raise TypeError(
                f"{self._name} mixes only image and labels, so {' and '.join(unmixable)} would no longer "
                "match the images"
            )
        if "labels" not in targets:
            raise TypeError(f"{self._name} needs the target 'labels', to mix along with the images")
        inputs = image_of(targets), targets["labels"]
        image, labels = self.batch(inputs, key) if batch_axes else self.one(inputs, key)
        return targets | {"image": image, "labels": labels}

    def _check(self, images: Array, labels: Array) -> None:
        for name, x in (("images", images), ("labels", labels)):
            if dtype_name(x) not in REALS:
                raise TypeError(f"{self._name} needs {name} of real numbers, got dtype {dtype_name(x)}")
        shapes = f"got images of shape {tuple(images.shape)} and labels of shape {tuple(labels.shape)}"
        if images.ndim < 3 or labels.ndim == 0 or images.shape[0] != labels.shape[0]:
            raise ValueError(
                f"{self._name} needs a whole batch, with one label for each image, {shapes}. Call the op "
                "itself rather than its batch method, and in a dataset put it after the batch step"
            )
        if labels.ndim == 1:
            raise ValueError(
                f"{self._name} needs a batch of labels of shape (N, classes), {shapes}. Pass class numbers "
                "through OneHot first"
            )
        if 0 in images.shape[1:]:
            raise ValueError(f"the images have no pixels: their shape is {tuple(images.shape)}")
