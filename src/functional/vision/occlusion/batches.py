"""The stage of the transforms that mix the images of a batch, and their labels, with one another."""

from collections.abc import Callable
from typing import Any

from ...._core.arrays import Array, as_array
from ...._core.dtypes import REALS, cast, dtype_name
from ...._core.keys import Key
from ...stages import Sample, Stage
from ...stages.action import Action, Drawing
from ...stages.base import Values, joining, quietly
from ...stages.callables import sample_by_sample


class Mixing(Stage):
    """Its one sample is a whole batch. The subject of its action is (images, labels as float32)."""

    random = True

    def __init__(self, mix: Callable[..., Values], draw: Drawing, **arguments: Any) -> None:
        self._action = Action(mix, draw, arguments)
        self._name = self._action.op

    def run(self, sample: Sample, key: Any) -> Sample:
        if sample.batch_axes:
            return sample_by_sample(self, sample, key)
        if not sample.names:
            return Sample(self.mix(sample.values, key))
        first, *others = sample.image_names()
        targets = sample.checked().targets
        if unmixable := [name for name in targets if name in (*sample.moving_names(), *others, "label")]:
            raise TypeError(
                f"{self._name} mixes only image and labels, so {' and '.join(unmixable)} would no longer "
                "match the images"
            )
        if "labels" not in targets:
            raise TypeError(f"{self._name} needs the target 'labels', to mix along with the images")
        targets[first], targets["labels"] = self.mix((targets[first], targets["labels"]), key)
        return sample.with_targets(targets)

    @quietly
    def mix(self, inputs: Values, key: Key) -> Values:
        if len(inputs) != 2:
            raise TypeError(
                f"{self._name} takes a batch of images and their labels, got {len(inputs)} input(s)"
            )
        images, labels = map(as_array, inputs)
        self._check(images, labels)
        images, labels = (joining(x, self._action.anchor(key)) for x in (images, labels))
        mixed: Values = self._action((images, cast(labels, "float32")), key)
        return mixed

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
