"""Make one sample out of a group, with the boxes and masks of all: mosaic, mixup and copy-paste."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core import checks, draws, limits, varying
from ..._core.arrays import Array, beside, device_of, namespace, upload
from ..._core.checks import Size
from ..._core.draws import Drawn
from ..._core.dtypes import cast, item_size, name_of
from ..._core.enums import Inter
from ..._core.geometry import NEAREST_FILTERS, Padding, Placement
from ..._core.keys import Key, KeyLike
from ..._core.varying import Varying
from ..primitives.occlusion import mix_samples
from ..primitives.paste import paste_where
from ..primitives.resample import place, place_onto
from ..stages import transform
from ..stages.groups import Grouping, Member
from ..stages.moving import moved_by
from ..stages.targets import Targets, flags_of, for_mask
from .fills import FillValue, check_fill, fill_for
from .fitting import factor_to_fit
from .occlusion.beta import beta_quantiles
from .resizing import check_filter

__all__ = ["copy_paste", "mix_up_pair", "mosaic"]


@transform
def mosaic(
    images: Any,
    size: Size,
    center: Sequence[float] = (0.25, 0.75),
    interpolation: Inter = Inter.BILINEAR,
    *,
    fit: bool = True,
    antialias: bool = False,
    fill_value: FillValue = 0,
    mask_fill: float = 0,
    keep: Sequence[str] = (),
    key: KeyLike,
) -> Any:
    """Lay four images on a canvas so that they meet at a drawn point (Bochkovskiy et al., 2020).

    They go to its top left, top right, bottom left and bottom right, and are cut by the canvas's edges.

    Args:
        images: A list or a stack of four. Named targets hold four items each, and one sample comes back.
        size: The canvas's (height, width), or one int for a square.
        center: The range of the point's place along each side, in shares of it.
        interpolation: See `Inter`.
        fit: First resize each image, keeping its shape, to fit in a quarter of the canvas.
        antialias: As in `resize`.
        fill_value: What the canvas holds: one value, or one per channel.
        mask_fill: What `fill_value` is to the image, for the target `mask`.
        keep: The names of lists and arrays that describe a whole image. They come from the first sample.

    >>> F.mosaic([[[1]], [[2]], [[3]], [[4]]], 2, (0.5, 0.5), key=0)
    array([[1, 2],
           [3, 4]])
    """
    canvas, (low, high) = checks.size("size", size), checks.interval("center", center, 0, 1)
    kernel, fill = check_filter(interpolation, antialias), check_fill("fill_value", fill_value)
    checks.flag("fit", fit)
    checks.number("mask_fill", mask_fill)

    def draw(members: list[Member], key: Key) -> dict[str, Drawn]:
        ranges = [(int(low * side), int(high * side)) for side in canvas]
        y, x = (
            start + draws.below(word, stop - start + 1)
            for word, (start, stop) in zip(draws.words(key), ranges, strict=True)
        )
        return {"center": (x, y)}

    def placement(member: Member, i: int, x: Drawn, y: Drawn) -> Placement:
        factor = factor_to_fit(member.size, canvas) / 2 if fit else 1
        new = max(round(member.size[0] * factor), 1), max(round(member.size[1] * factor), 1)
        top, left = y - new[0] * (i < 2), x - new[1] * (i % 2 == 0)
        own = Inter.NEAREST_EXACT if new == member.size else kernel
        return Placement(member.size, new, top, left, canvas, new, own, (0,), mask_fill)

    def combine(members: list[Member], center: tuple[Drawn, Drawn]) -> Targets:
        planes: Targets = {}
        for i, member in enumerate(members):
            geometry = placement(member, i, *center)
            for name, plan in member.planes.items():
                limits.check_output((*plan.batch, *canvas, *plan.shape[2:]), item_size(plan.dtype))
                if (kind := member.sample.kinds[name]).family == "mask":
                    own = for_mask(geometry, plan.dtype, kind.interpolation)
                elif plan.dtype == "bool" and geometry.interpolation not in NEAREST_FILTERS:
                    raise TypeError("a bool image cannot be interpolated; use Inter.NEAREST or cast it first")
                else:
                    own = geometry._replace(fill=fill_for(plan, fill))
                pixels = member.pixels(name)
                planes[name] = place_onto(planes[name], pixels, own) if i else place(pixels, own)
            member.targets |= moved_by(member.sample, member.size, geometry, skip=list(planes))
        return planes

    return Grouping(4, combine, draw, keep)(images, key=key)


@transform
def mix_up_pair(
    images: Any,
    alpha: float | None = 32.0,
    prob: Varying = 1.0,
    *,
    fill_value: FillValue = 0,
    mask_fill: float = 0,
    keep: Sequence[str] = (),
    key: KeyLike,
) -> Any:
    """Blend two images, and keep the objects of both (Zhang et al., 2019).

    Both are padded at the bottom and right to one size. A `mask` is that of the image that weighs more.

    Args:
        images: A list or a stack of two, as in `mosaic`.
        alpha: The first image's weight is drawn from Beta(alpha, alpha). With None it is a half.
        prob: Otherwise the first image has all the weight, and the objects of the second are not `valid`.

    >>> F.mix_up_pair(np.uint8([[[0]], [[200]]]), None, key=0)
    array([[100]], dtype=uint8)
    """
    shares = (
        np.full_like(draws.quantiles(), 0.5)
        if alpha is None
        else beta_quantiles(checks.positive("alpha", alpha))
    )
    table, fill = shares.astype(np.float32), check_fill("fill_value", fill_value)
    checks.number("mask_fill", mask_fill)

    def draw(members: list[Member], key: Key, prob: Drawn) -> dict[str, Drawn]:
        applied = draws.coin(key, prob)
        return {
            "applied": applied,
            "weight": draws.where(applied, draws.pick(draws.words(key, 1)[0], table), 1.0),
        }

    def pad(member: Member, padding: Padding) -> None:
        for name, plan in member.planes.items():
            is_mask = member.sample.kinds[name].family == "mask"
            plan.add(
                padding.for_labels(plan.dtype) if is_mask else padding._replace(fill=fill_for(plan, fill))
            )
        member.targets |= moved_by(member.sample, member.size, padding, skip=list(member.planes))

    def combine(members: list[Member], applied: Drawn, weight: Drawn) -> Targets:
        height, width = (max(sides) for sides in zip(*(member.size for member in members), strict=True))
        for member in members:
            if member.size != (height, width):
                pad(
                    member,
                    Padding(
                        member.size,
                        0,
                        0,
                        width - member.size[1],
                        height - member.size[0],
                        mask_fill=mask_fill,
                    ),
                )
        if applied is not True:
            _keep_objects(members[1], beside(applied, members[1].image.like())[..., None])
        first, second = members
        blended = {name: (first.pixels(name), second.pixels(name)) for name in first.planes}
        return {name: _blend(*pair, weight, first, name) for name, pair in blended.items()}

    return Grouping(2, combine, draw, keep, prob=varying.probability("prob", prob))(images, key=key)


def _blend(one: Array, other: Array, weight: Drawn, member: Member, name: str) -> Array:
    xp, batch = namespace(one), member.image.batch
    if member.sample.kinds[name].family == "mask":
        return xp.where(beside(weight >= 0.5, one)[..., None, None, None], one, other)
    if member.planes[name].dtype == "bool":
        raise TypeError("bool images cannot be blended; cast them first")
    weights = cast(draws.stack([weight]), "float32").reshape(-1)
    if batch:
        return mix_samples(one, other, np.arange(batch[0]), weights)
    return mix_samples(one[None, ...], other[None, ...], np.arange(1), weights)[0, ...]


def _keep_objects(member: Member, kept: Array) -> None:
    """Flag the other objects as lost, and empty their masks. `kept` has the objects along its last axis."""
    for name in (*member.sample.flag_names(), *member.sample.names_of("masks")):
        value = upload(member.targets[name], kept)
        own = namespace(kept).reshape(kept, (*kept.shape, *[1] * (value.ndim - kept.ndim)))
        member.targets[name] = _only(value, own)


def _only(values: Array, kept: Array) -> Array:
    xp = namespace(values)
    return values & kept if values.dtype == xp.bool else values * xp.astype(kept, values.dtype)


@transform
def copy_paste(
    images: Any, masks: Any, prob: Varying = 0.5, *, keep: Sequence[str] = (), key: KeyLike
) -> Any:
    """Paste objects of a second sample into the first, where they lie (Ghiasi et al., 2021).

    The masks that they cover are cut, and those objects' boxes shrink to what is left. An object that is
    wholly covered, or was not pasted, has an empty mask and is not `valid`.

    Args:
        images: A list or a stack of two of the same size, as in `mosaic`. `scale_jitter` gives such.
        masks: For each, (N, H, W). They come back with the image.
        prob: The probability that an object is pasted.

    >>> image, masks = F.copy_paste([[[1, 1]], [[7, 7]]], [[[[1, 1]]], [[[0, 1]]]], 1.0, key=0)
    >>> image.tolist(), masks.tolist()
    ([[1, 7]], [[[1, 0]], [[0, 1]]])
    """

    def draw(members: list[Member], key: Key, prob: Drawn) -> dict[str, Drawn]:
        if members[0].size != members[1].size:
            raise ValueError(
                f"the two images must have one size, got {members[0].size} and {members[1].size}"
            )
        _, count = (_check_objects(member) for member in members)
        words = draws.words(key if key.is_single else key.at((..., None)), np.arange(count, dtype=np.uint32))
        return {"pasted": draws.happens(words[0], prob if draws.is_number(prob) else prob[..., None])}

    def combine(members: list[Member], pasted: Array) -> Targets:
        first, second = members
        name, axis = first.sample.names_of("masks")[0], first.sample.batch_axes
        pasted = beside(pasted, second.targets[name])
        for boxes in first.sample.names_of("boxes", "rotated_boxes")[:1]:
            pasted = pasted & upload(second.targets[flags_of(boxes)], pasted)
        _keep_objects(second, pasted)
        cover = _any(second.targets[name], axis)
        _cover_objects(first, name, cover[..., None, :, :])
        return {own: paste_where(first.pixels(own), second.pixels(own), cover) for own in first.planes}

    stage = Grouping(2, combine, draw, keep, ("image", "masks"), prob=varying.probability("prob", prob))
    return stage(images, masks, key=key)


def _check_objects(member: Member) -> int:
    """Check that the targets have a row for each mask, and count those."""
    sample, targets = member.sample, member.targets
    if len(names := sample.names_of("masks")) != 1:
        raise TypeError(f"objects are pasted by one target 'masks', got {', '.join(map(repr, sample.names))}")
    count: int = targets[names[0]].shape[sample.batch_axes]
    for name in sample.names_of("boxes", "rotated_boxes", "keypoints"):
        shape = tuple(targets[name].shape[sample.batch_axes :])
        if shape[0] != count or (count and len(shape) < 3 and name in sample.names_of("keypoints")):
            raise ValueError(f"{name} must have a row for each of the {count} masks, got shape {shape}")
    return count


def _cover_objects(member: Member, name: str, cover: Array) -> None:
    targets, xp = member.targets, namespace(cover)
    before = upload(targets[name], cover)
    left = targets[name] = _only(before, ~cover)
    if not (boxed := member.sample.names_of("boxes", "rotated_boxes")[:1]):
        return
    rows, columns = _any(left, -1), _any(left, -2)
    is_cut = xp.any(left != before, axis=(-2, -1))
    flags = flags_of(boxed[0])
    targets[flags] = upload(targets[flags], cover) & (xp.any(rows, axis=-1) | ~is_cut)
    if boxed[0] in member.sample.names_of("boxes"):
        boxes = upload(targets[boxed[0]], cover)
        (top, bottom), (start, stop) = _extent(rows), _extent(columns)
        bounds = xp.astype(xp.stack([start, top, stop, bottom], axis=-1), boxes.dtype)
        targets[boxed[0]] = xp.where(is_cut[..., None], bounds, boxes)


def _any(masks: Array, axis: int) -> Array:
    """For bytes, a maximum saves the pass that would cast them."""
    xp = namespace(masks)
    if name_of(masks.dtype) == "uint8" and masks.shape[axis]:
        return xp.max(masks, axis=axis) > 0
    return xp.any(cast(masks, "bool"), axis=axis)


def _extent(marked: Array) -> tuple[Array, Array]:
    """The start and stop of the marks along the last axis, which are 0 if there are none."""
    xp, length = namespace(marked), marked.shape[-1]
    index = xp.arange(length, device=device_of(marked))
    stop = xp.max(xp.where(marked, index + 1, 0), axis=-1)
    return xp.minimum(xp.min(xp.where(marked, index, length), axis=-1), stop), stop
