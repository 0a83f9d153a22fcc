"""Kinds of target with rules of their own, as values."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from . import checks
from .enums import Inter

_MASK_FILTERS = (Inter.NEAREST_EXACT, Inter.NEAREST, Inter.BILINEAR)


@dataclass(frozen=True, repr=False)
class TargetRule:
    def _store(self, **checked: Any) -> None:
        vars(self).update(checked)

    def __repr__(self) -> str:
        given = {f.name: value for f in fields(self) if (value := getattr(self, f.name)) != f.default}
        shown = [f"{name}={checks.spelled(x) if isinstance(x, Inter) else x}" for name, x in given.items()]
        return f"{type(self).__name__}({', '.join(shown)})"


@dataclass(frozen=True, repr=False)
class Boxes(TargetRule):
    """Boxes that stay `valid` only if, after each geometric step, what is left of them passes every limit.

    Args:
        min_visibility: The share of a box's area that one step must leave inside the image.
        min_size: In pixels: the (height, width), or one number for both.
        min_area: In pixels.
        max_aspect: The longer side over the shorter.

    >>> crop = ops.Compose([ops.Crop((0, 0), 4)], targets={"boxes": ap.targets.Boxes(min_visibility=0.5)})
    >>> crop(image=np.zeros((8, 8)), boxes=[[2, 0, 6, 4], [3, 0, 7, 4]])["valid"]
    array([ True, False])
    """

    min_visibility: float = 0.0
    min_size: float | Sequence[float] = 0.0
    min_area: float = 0.0
    max_aspect: float | None = None

    def __post_init__(self) -> None:
        sides = checks.one_or_more("min_size", self.min_size, lambda name, x: checks.number(name, x, 0), (2,))
        self._store(
            min_visibility=checks.probability("min_visibility", self.min_visibility),
            min_size=sides if sides[1:] else sides[0],
            min_area=checks.number("min_area", self.min_area, 0),
            max_aspect=None if self.max_aspect is None else checks.number("max_aspect", self.max_aspect, 1),
        )


@dataclass(frozen=True, repr=False)
class Keypoints(TargetRule):
    """Points with flags, `<name>_valid`, which turn False for good once a point has left the image.

    A third column is a visibility, as in COCO: 0 is not valid, and it becomes 0 when the point leaves.

    Args:
        pairs: Indices of left and right points, which trade places whenever a step mirrors the image.

    >>> flip = ops.Compose([ops.HorizontalFlip()], targets={"keypoints": ap.targets.Keypoints([(0, 1)])})
    >>> flip(image=np.zeros((8, 8)), keypoints=[[1, 4], [5, 3]])["keypoints"].tolist()
    [[3.0, 3.0], [7.0, 4.0]]
    """

    pairs: Sequence[Sequence[int]] = ()

    def __post_init__(self) -> None:
        given = self.pairs.tolist() if hasattr(self.pairs, "tolist") else self.pairs
        pairs = checks.any_number(
            "pairs", given, lambda name, x: checks.sequence(name, x, checks.integer, (2,))
        )
        if len({index for pair in pairs for index in pair}) < 2 * len(pairs):
            raise ValueError(f"pairs must name each point at most once, got {pairs}")
        self._store(pairs=pairs)


@dataclass(frozen=True, repr=False)
class _Filtered(TargetRule):
    interpolation: Inter = Inter.NEAREST_EXACT

    def __post_init__(self) -> None:
        if checks.member("interpolation", self.interpolation, Inter) not in _MASK_FILTERS:
            allowed = ", ".join(map(checks.spelled, _MASK_FILTERS))
            raise ValueError(
                f"interpolation must be one of {allowed}, got {checks.spelled(self.interpolation)}"
            )


@dataclass(frozen=True, repr=False)
class Mask(_Filtered):
    """A mask with a filter of its own.

    Args:
        interpolation: `NEAREST_EXACT` takes the pixel under each centre. `NEAREST` is what torchvision and
            Albumentations resize masks with, up to half a pixel off. `BILINEAR` suits heat maps and mattes.
    """


@dataclass(frozen=True, repr=False)
class Masks(_Filtered):
    """As `Mask`, for (N, H, W) with one for each object."""
