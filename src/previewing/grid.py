"""Run a pipeline with several keys, and lay out the results."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from PIL import Image

from .. import ops
from .._core import checks
from .._core.arrays import as_array, to_host
from .._core.keys import KeyLike, as_key
from .._core.limits import check_output
from ..functional import read_file
from ..functional.stages.pil import is_pil
from ..functional.stages.targets import KINDS, Targets
from .drawing import CAPTION, GAP, sheet_of, tile_of
from .tones import Tones


def preview(
    pipeline: Callable[..., Any] | Sequence[Callable[..., Any]],
    image: Any,
    /,
    *,
    count: int = 7,
    columns: int = 4,
    tile_size: int = 256,
    max_value: float | None = None,
    key: KeyLike = 0,
    **targets: Any,
) -> Image.Image:
    """A grid of the input and several draws, as a PIL image: a notebook shows it, and `save` writes it.

    Pass the pipeline that you train with. Its normalising, casting and transposing steps are undone for
    display. Draw `i` is `pipeline(image, key=fold_in(key, i))`, and no random state advances.

    Args:
        pipeline: An op, a function, or a list of them.
        image: An array of any library, a PIL image, a file's bytes, or its path. A pipeline that starts with
            `Mosaic` or its like takes a list of them, and a list for each target.
        count: How many draws to show.
        tile_size: The longer side of each picture in the grid.
        max_value: White in `image`: by default 1 for floats, 65535 for uint16, and otherwise 255.
        targets: As in a call of the op. `mask`, `masks`, `keypoints`, and the valid `boxes` with their
            `labels`, are drawn in.

    >>> steps = [ops.RandomCrop(48), ops.RandomHorizontalFlip(), ops.ToTensor()]
    >>> grid = ap.preview(steps, np.zeros((64, 64, 3), np.uint8), boxes=[[8, 8, 40, 30]], labels=["cat"])
    >>> grid.save("draws.png")
    """
    count, columns = checks.count("count", count), checks.count("columns", columns)
    side = checks.integer("tile_size", tile_size, low=16)
    check_output((count + 1, side + CAPTION + GAP, side + GAP), 3)
    white = None if max_value is None else checks.positive("max_value", max_value)
    op = pipeline if isinstance(pipeline, ops.Transform) else ops.Compose(_as_list(pipeline))
    steps, planar = list(_steps_of(op)), isinstance(op, ops.Compose) and op.channels_first

    if steps and hasattr(steps[0], "group_size"):
        given, shown = map(list, zip(*(_opened(x, steps, planar) for x in image), strict=True))
        inputs = [(x, {name: items[i] for name, items in targets.items()}) for i, x in enumerate(shown)]
    else:
        given, first = _opened(image, steps, planar)
        inputs = [(first, targets)]
    tiles = [tile_of("input", Tones(x, [], white).to_bytes(x), own, side) for x, own in inputs]
    tones = Tones(inputs[0][0], steps, white, channels_first=planar)
    for i in range(count):
        own_key = as_key(key).fold_in(i).to_array()
        result = op(image=given, key=own_key, **targets) if targets else {"image": op(given, key=own_key)}
        tiles += [
            tile_of(f"draw {i}", tones.to_bytes(part["image"]), part, side) for part in _parts_of(result)
        ]
    return sheet_of(tiles, columns)


def _opened(image: Any, steps: list[Any], planar: bool) -> tuple[Any, Any]:
    """The image as the steps take it, and as it is shown."""
    given = shown = read_file(image) if isinstance(image, str | os.PathLike) else image
    if isinstance(given, bytes) or (np.ndim(given) == 1 and getattr(given, "dtype", None) == np.uint8):
        decoder = next((step for step in steps if isinstance(step, ops.Decode)), None)
        shown = (decoder or ops.Decode())(given)
        if decoder is None and not any(isinstance(step, ops.RandomCropDecodeResize) for step in steps):
            given = np.moveaxis(shown, -1, 0) if planar else shown
    if planar and shown is given and np.ndim(shown) == 3 and not is_pil(shown):
        shown = np.moveaxis(to_host(as_array(shown)), 0, -1)
    if isinstance(given, np.ndarray):
        given = np.broadcast_to(given, given.shape)  # Read-only, so that `inplace=True` spoils no later draw.
    return given, shown


def _as_list(pipeline: Any) -> list[Any]:
    if not (callable(pipeline) or isinstance(pipeline, list | tuple)):
        raise TypeError(f"pipeline must be an op, a function or a list of them, got {pipeline!r:.80}")
    return [pipeline] if callable(pipeline) else list(pipeline)


def _parts_of(result: Targets) -> list[Targets]:
    """The targets of each image that a draw gave. `FiveCrop` and its like give several."""
    if not isinstance(result["image"], tuple):
        return [result]
    is_every_name = all(isinstance(value, tuple) for value in result.values())  # As from `MultiView`.
    moved = result.keys() if is_every_name else result.keys() & {"valid", *KINDS}
    return [result | {name: result[name][i] for name in moved} for i in range(len(result["image"]))]


def _steps_of(op: Any) -> Iterator[Any]:
    if isinstance(op, ops.Compose):
        for member in op.transforms:
            yield from _steps_of(member)
    else:
        yield op
