"""Mix the images of a batch with one another, and their labels to match."""

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...._core import checks, draws, varying
from ...._core.arrays import Array, fresh_copy, is_traced, namespace
from ...._core.draws import Drawn
from ...._core.dtypes import name_of
from ...._core.enums import ImageBatchFormat
from ...._core.keys import Key, KeyLike
from ...._core.varying import Varying
from ...primitives.occlusion import fill_boxes, mix_samples
from ...stages import transform
from ...stages.action import Drawing
from ...stages.base import NO_INPUT, Values
from .batches import Mixing
from .beta import beta_quantiles
from .boxes import Edges, plane_shape, stacked_boxes

__all__ = ["cut_mix_batch", "mix_up", "mix_up_batch"]


@transform
def mix_up_batch(images: Array, labels: Array, alpha: float = 1.0, *, key: KeyLike) -> Any:
    """Blend each image of a batch, and its label, with a random partner (Zhang et al., 2018).

    One weight, drawn from Beta(alpha, alpha), serves the whole batch. The partners are a random permutation,
    so an image may meet itself. Images keep their dtype and may have any layout; labels become float32.

    Args:
        labels: One-hot or soft labels, of shape (N, classes) or (N, ..., classes).
        alpha: The smaller it is, the nearer the weights lie to 0 and 1.

    >>> images, labels = F.mix_up_batch(np.uint8([[[0]], [[200]]]), np.eye(2), key=0)
    >>> print(images.ravel(), *labels.round(2))
    [137  63] [0.31 0.69] [0.69 0.31]
    """
    table = _weight_table(alpha)

    def draw(batch: Values, key: Key) -> dict[str, Drawn]:
        for_weight, for_order = draws.words(key, _slots(batch[0]))
        partners = _permutation(for_order)
        return {
            "weight": namespace(partners).repeat(draws.pick(for_weight[:1], table), len(partners)),
            "partner": partners,
        }

    return Mixing(_blend, draw)(images, labels, key=key)


@transform
def mix_up(
    images: Array, labels: Array, batch_size: int, alpha: float, is_single: bool = True, *, key: KeyLike
) -> Any:
    """Blend each image of a batch, and its label, with the next one, and the last with the first.

    Each image draws a weight of its own from Beta(alpha, alpha). Otherwise it is like `mix_up_batch`.

    Args:
        batch_size: The most images that a batch may hold.
        is_single: If False, the partners are the results of the previous call, and the first call mixes
            nothing. Only the class can remember those, and only outside `jit`.

    >>> images, labels = F.mix_up(np.uint8([[[0]], [[200]]]), np.eye(2), 2, alpha=1.0, key=0)
    >>> print(images.ravel(), *labels.round(2))
    [137 115] [0.31 0.69] [0.42 0.58]
    """
    checks.count("batch_size", batch_size)
    table = _weight_table(alpha)

    def draw(batch: Values, key: Key) -> dict[str, Drawn]:
        count = batch[0].shape[0]
        if count > batch_size:
            raise ValueError(f"batch_size is {batch_size}, but the batch holds {count} images")
        weights = draws.pick(draws.words(key, _slots(batch[0]))[0], table)
        return {"weight": weights, "partner": np.arange(1, count + 1) % max(count, 1)}

    if checks.flag("is_single", is_single):
        return Mixing(_blend, draw)(images, labels, key=key)
    if images is not NO_INPUT:
        raise ValueError("is_single=False needs the previous batch, which only ops.MixUp can remember")
    return _WithPrevious(draw)


class _WithPrevious(Mixing):
    """Takes the partners from the last result."""

    remembers = True

    def __init__(self, draw: Drawing) -> None:
        super().__init__(self._blend, self._draw)
        self._draw_weights, self._lock = draw, threading.Lock()
        self._previous: Values | None = None

    def mix(self, inputs: Values, key: Key) -> Values:
        with self._lock:
            return super().mix(inputs, key)

    def _draw(self, batch: Values, key: Key) -> dict[str, Drawn]:
        weights, previous = self._draw_weights(batch, key)["weight"], self._previous or batch
        if any(map(is_traced, (*batch, weights))):
            raise TypeError("MixUp with is_single=False remembers a batch, so it cannot be traced by JAX")
        if _described(previous) != _described(batch):
            raise ValueError(
                f"cannot mix samples of {_described(batch)} with the previous {_described(previous)}"
            )
        partners = np.arange(len(weights)) % max(previous[0].shape[0], 1)
        return {"weight": weights if self._previous else np.ones_like(weights), "partner": partners}

    def _blend(self, batch: Values, weight: Drawn, partner: Drawn) -> Values:
        mixed = _blend(batch, weight, partner, self._previous)
        if len(weight):
            self._previous = tuple(map(fresh_copy, mixed))  # The caller may write to the results.
        return mixed


def _described(batch: Values) -> str:
    return " and ".join(f"{name_of(x.dtype)} {tuple(x.shape[1:])}" for x in batch)


@transform
def cut_mix_batch(
    images: Array,
    labels: Array,
    image_batch_format: ImageBatchFormat,
    alpha: float = 1.0,
    prob: Varying = 1.0,
    *,
    key: KeyLike,
) -> Any:
    """Paste into each image of a batch a box from a random partner (Yun et al., 2019).

    Each image draws a weight w from Beta(alpha, alpha), and a box with sqrt(1 - w) times its own sides about
    a uniform centre. The box is clipped, and the float32 labels are mixed by the area that is left. The
    partners are a random permutation, so an image may meet itself.

    Args:
        labels: One-hot or soft labels, of shape (N, classes) or (N, ..., classes).
        image_batch_format: Whether the channels come last or before the rows.
        prob: The probability that an image gets a box.

    >>> images = np.uint8([np.zeros((4, 4)), np.ones((4, 4))])
    >>> images, labels = F.cut_mix_batch(images, np.eye(2), ap.ImageBatchFormat.NHWC, key=6)
    >>> print(*images[0], labels[0])
    [0 0 0 0] [0 0 0 0] [0 1 1 0] [0 1 1 0] [0.75 0.25]
    """
    is_hwc = (
        checks.member("image_batch_format", image_batch_format, ImageBatchFormat) is ImageBatchFormat.NHWC
    )
    half_sides = (np.sqrt(1 - beta_quantiles(checks.positive("alpha", alpha))) / 2).astype(np.float32)

    def draw(batch: Values, key: Key, prob: Drawn) -> dict[str, Drawn]:
        shape, keys = plane_shape(batch[0].shape[1:], is_hwc), key.fold_in(_slots(batch[0]))
        for_side, for_order = draws.words(keys)
        half_side = draws.pick(for_side, half_sides) * draws.coin(keys, prob, 1)
        down, across = draws.words(keys, 2)
        (top, bottom), (left, right) = _span(down, half_side, shape[1]), _span(across, half_side, shape[2])
        box = {"top": top, "left": left, "height": bottom - top, "width": right - left}
        shares = (box["height"] * box["width"]).astype(np.float32) / (shape[1] * shape[2])
        return {
            "weight": 1 - shares,
            "partner": _permutation(for_order),
            **box,
            "_edges": (top, left, bottom, right),
        }

    def mix(batch: Values, weight: Drawn, partner: Drawn, _edges: Edges) -> Values:
        (images, labels), boxes = batch, stacked_boxes([_edges])
        xp = namespace(images)
        planes = xp.reshape(images, (len(boxes), *plane_shape(images.shape[1:], is_hwc)))
        pasted = xp.reshape(fill_boxes(planes, boxes, planes, partner, False), images.shape)
        return pasted, mix_samples(labels, labels, partner, weight)

    return Mixing(mix, draw, prob=varying.probability("prob", prob))(images, labels, key=key)


def _span(word: Drawn, half_side: Drawn, length: int) -> tuple[Drawn, Drawn]:
    """The start and stop of a box along one axis, about a uniform centre and clipped to the image."""
    centre, reach = draws.below(word, length), draws.to_int(half_side * length)
    return draws.clip(centre - reach, 0, length), draws.clip(centre + reach, 0, length)


def _weight_table(alpha: float) -> NDArray[np.float32]:
    return beta_quantiles(checks.positive("alpha", alpha)).astype(np.float32)


def _slots(images: Array) -> NDArray[np.uint32]:
    return np.arange(images.shape[0], dtype=np.uint32)


def _permutation(words: Drawn) -> Drawn:
    return namespace(words).argsort(words, stable=True)


def _blend(batch: Values, weight: Drawn, partner: Drawn, sources: Values | None = None) -> Values:
    if name_of(batch[0].dtype) == "bool":
        raise TypeError("bool images cannot be blended; cast them first")
    return tuple(
        mix_samples(x, source, partner, weight) for x, source in zip(batch, sources or batch, strict=True)
    )
