"""Draw an image with its targets, and a sheet of such tiles."""

import colorsys
import math
from numbers import Real
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from .._core.arrays import as_array, to_host
from ..functional.stages.targets import KINDS, Targets, check_targets, is_visible

CAPTION, GAP = 18, 6
_POINT_RADIUS = 3
_TINT = 110  # Of 255.
_BOXES_AND_MASKS = {name: KINDS[name] for name in ("boxes", "mask", "masks")}


def tile_of(title: str, pixels: NDArray[np.uint8], targets: Targets, side: int) -> Image.Image:
    """A square of `side` pixels that holds the image, above a caption."""
    height, width = pixels.shape[:2]
    zoom = side / max(height, width)
    size = max(1, round(width * zoom)), max(1, round(height * zoom))
    # Enlarged pixels stay square, so that a small image shows what it really holds.
    picture = Image.fromarray(pixels).resize(
        size, Image.Resampling.NEAREST if zoom >= 2 else Image.Resampling.LANCZOS
    )
    targets = check_targets(targets, _BOXES_AND_MASKS, 0)
    _tint_masks(picture, targets)
    scale = np.array([size[0] / width, size[1] / height])
    _outline_boxes(picture, targets, scale)
    _mark_points(picture, targets, scale)

    tile = Image.new("RGB", (side, side + CAPTION), "#eee")
    tile.paste(picture, ((side - size[0]) // 2, (side - size[1]) // 2))
    pen = ImageDraw.Draw(tile)
    pen.rectangle((0, side, *tile.size), "white")
    pen.text((0, side + 2), f"{title}  ({height}, {width})", "#333", ImageFont.load_default(12))
    return tile


def sheet_of(tiles: list[Image.Image], columns: int) -> Image.Image:
    columns = min(columns, len(tiles))
    across, down = tiles[0].width + GAP, tiles[0].height + GAP
    sheet = Image.new("RGB", (columns * across - GAP, math.ceil(len(tiles) / columns) * down - GAP), "white")
    for i, tile in enumerate(tiles):
        sheet.paste(tile, (i % columns * across, i // columns * down))
    return sheet


def _tint_masks(picture: Image.Image, targets: Targets) -> None:
    """A colour for each label of `mask` but 0, and for each of `masks`."""
    if "mask" in targets:
        labels = np.atleast_3d(_on_host(targets["mask"])).max(axis=2)
        found, codes = np.unique(_fitted(labels, picture), return_inverse=True)
        colors = np.array([(*_color(label), _TINT * bool(label)) for label in found], np.uint8)
        layer = Image.fromarray(colors[codes])
        picture.paste(layer, mask=layer)
    for i, mask in enumerate(_on_host(targets.get("masks", []))):
        picture.paste(_color(i), mask=Image.fromarray((_fitted(mask, picture) != 0) * np.uint8(_TINT)))


def _outline_boxes(picture: Image.Image, targets: Targets, scale: NDArray[Any]) -> None:
    if "boxes" not in targets:
        return
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(11)
    boxes = np.clip(_on_host(targets["boxes"]) * np.tile(scale, 2), 0, picture.size * 2)
    labels = _on_host(targets.get("labels", []))
    labelled = labels.shape == (len(boxes),)
    for i in np.flatnonzero(_on_host(targets["valid"]) & np.isfinite(boxes).all(axis=1)):
        left, top, right, bottom = np.rint(boxes[i]).tolist()
        color = _color(labels[i] if labelled else i)
        pen.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), outline=color, width=2)
        if labelled:
            pen.rectangle(pen.textbbox((left + 2, top), f"{labels[i]} ", font), color)
            pen.text((left + 2, top), str(labels[i]), "black", font)


def _mark_points(picture: Image.Image, targets: Targets, scale: NDArray[Any]) -> None:
    """The k-th point of every object has the same colour, which shows when a flip swaps left and right."""
    if "keypoints" not in targets:
        return
    pen, rows = ImageDraw.Draw(picture), np.atleast_2d(_on_host(targets["keypoints"]))
    if not rows.size:
        return
    points = rows[..., :2] * scale
    for index in np.argwhere(((points >= 0) & (points <= picture.size)).all(axis=-1) & is_visible(rows)):
        pen.circle((points[tuple(index)] - 0.5).tolist(), _POINT_RADIUS, _color(index[-1]), "black")


def _fitted(mask: NDArray[Any], picture: Image.Image) -> NDArray[Any]:
    rows, columns = (
        ((np.arange(new) + 0.5) * old / new).astype(int)
        for old, new in zip(mask.shape, picture.size[::-1], strict=True)
    )
    return np.asarray(mask[np.ix_(rows, columns)])


def _color(label: Any) -> tuple[int, ...]:
    number = float(label) if isinstance(label, Real | np.bool_) else crc32(str(label).encode())
    # Steps of the golden ratio keep the hues of nearby numbers far apart.
    return tuple(
        round(255 * c) for c in colorsys.hsv_to_rgb((1 / 3 + np.nan_to_num(number) * 0.618034) % 1, 0.85, 1)
    )


def _on_host(value: Any) -> NDArray[Any]:
    return np.asarray(to_host(as_array(value)))
