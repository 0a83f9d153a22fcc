"""One round of an augmentation policy: an operation and a magnitude, drawn for each sample."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..._core import draws
from ..._core.draws import Drawn
from ..._core.dtypes import FLOATS
from ..._core.geometry import image_size
from ..._core.homography import Homography, Point
from ..primitives.color import clamp
from ..stages import Image, Stage, Step, image_stage
from ..stages.action import Action, Drawing
from ..stages.choice import Choice
from .color.adjusting import brightness_steps, contrast_steps, saturation_steps
from .color.blur_and_sharpen import sharpness_steps
from .color.checking import check_channels, check_tones
from .color.curves import posterize_steps, solarize_steps
from .color.histograms import auto_contrast_steps, equalize_steps
from .color.lowering import TOP_LEVEL, curve_steps, white_of
from .fills import fill_for
from .warps import WarpOptions, affine_map, centre_of

_ROUNDING = 2**-20
_WARPS = ("shear_x", "shear_y", "translate_x", "translate_y", "rotate")
BLENDS = {
    "brightness": brightness_steps,
    "color": saturation_steps,
    "contrast": contrast_steps,
    "sharpness": sharpness_steps,
}
# The order is part of what a key draws. Only AutoAugment uses the last.
OPERATIONS = ("identity", *_WARPS, *BLENDS, "posterize", "solarize", "auto_contrast", "equalize", "invert")

# The warps share a branch, so that a batch or a compiled program holds one warp rather than five.
_BRANCHES = ("warp", *(name for name in OPERATIONS if name not in _WARPS))
_BRANCH_OF = np.array([_BRANCHES.index("warp" if name in _WARPS else name) for name in OPERATIONS], np.int32)


def round_drawn(index: Drawn, magnitude: Drawn, for_sign: Drawn) -> dict[str, Drawn]:
    """The draw of a round, from an index into `OPERATIONS`, a magnitude bin and a random word."""
    operation = OPERATIONS[index] if draws.is_number(index) else index
    return {
        "_index": index,
        "operation": operation,
        "magnitude": magnitude,
        "sign": 1 - 2 * draws.below(for_sign, 2),
    }


class Strongest(NamedTuple):
    """What the operations do in the last magnitude bin."""

    shear_radians: float
    shift_share: float
    shift_pixels: float
    degrees: float
    blend: float
    bits_dropped: int
    most_bits: int = 8


class Rounds(NamedTuple):
    """The settings that all rounds of a policy share."""

    strongest: Strongest
    bins: int
    options: WarpOptions
    max_value: float | None
    as_torchvision: bool = False

    def stage(self, draw: Drawing, **arguments: Any) -> Stage:
        """Each branch makes the draw again, for the samples that take it."""

        def lower(image: Image, branch: str, _index: Drawn, magnitude: Drawn, sign: Drawn) -> Iterator[Step]:
            yield from self._steps(branch, image, white_of(image, self.max_value), _index, magnitude, sign)
            yield from clamp_steps(image, self.max_value)

        stages = [
            image_stage(lower, draw, check=self._check, geometric=name == "warp", branch=name, **arguments)
            for name in _BRANCHES
        ]
        return Choice(
            Action(lambda _, _index: draws.entry(_BRANCH_OF, _index), draw, arguments), stages, recorded=False
        )

    def _check(self, image: Image) -> None:
        check_tones(image)
        check_channels(image, 1, 3)
        fill_for(image, self.options.fill)

    def _steps(
        self, branch: str, image: Image, white: float, operation: Drawn, level: Drawn, sign: Drawn
    ) -> list[Step]:
        last = self.bins - 1
        strength = draws.widened(sign * level) / last
        if branch == "warp":
            return [self._warp(image, operation, strength)]
        if branch in BLENDS:
            return BLENDS[branch](image, 1 + self.strongest.blend * strength)
        if branch == "posterize":
            halves = 2 * self.strongest.bits_dropped * level + last
            dropped = halves // (2 * last)
            if self.as_torchvision:  # A tie goes to the even number.
                dropped = dropped - (halves % (4 * last) == 2 * last)
            return posterize_steps(image, self.strongest.most_bits - dropped, white)
        if branch in ("solarize", "invert"):
            threshold = TOP_LEVEL - TOP_LEVEL * level // last if branch == "solarize" else 0
            return solarize_steps(image, threshold, threshold, white)
        if branch == "auto_contrast":
            return auto_contrast_steps(image, max_value=white)
        return equalize_steps(image, white, self.as_torchvision) if branch == "equalize" else []

    def _warp(self, image: Image, operation: Drawn, strength: Drawn) -> Step:
        shear_x, shear_y, right, down, turn = (
            strength * (operation == OPERATIONS.index(name)) for name in _WARPS
        )
        most, (height, width) = self.strongest, image_size(image.shape)
        shift = (
            right * (most.shift_share * width + most.shift_pixels),
            down * (most.shift_share * height + most.shift_pixels),
        )
        if self.as_torchvision:
            slopes = shear_x * most.shear_radians, shear_y * most.shear_radians
            whole = towards_zero(shift[0]), towards_zero(shift[1])
            return self.options.warp(image, corner_map(image, turn * most.degrees, whole, slopes))
        shear = shear_x * math.degrees(most.shear_radians), shear_y * math.degrees(most.shear_radians)
        return self.options.warp(image, affine_map(image, turn * most.degrees, shift, 1, shear))


def corner_map(image: Image, degrees: Drawn, shift: Point, slopes: Point) -> Homography:
    """As `affine_map`, but it shears about the top left corner, and by slopes rather than angles."""
    shear = Homography(1, slopes[0], 0, slopes[1]).about(-0.5, -0.5)
    return shear.then(Homography.turn(degrees).about(*centre_of(image))).then(Homography.shift(*shift))


def towards_zero(value: Drawn) -> Drawn:
    """The whole part, which does not depend on the precision in which a whole number was worked out."""
    return draws.to_int(value * (1 + _ROUNDING))


def clamp_steps(image: Image, max_value: float | None) -> list[Step]:
    """The next round expects values from black to white."""
    return curve_steps(image, clamp, white_of(image, max_value)) if image.dtype in FLOATS or max_value else []
