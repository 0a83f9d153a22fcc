"""One round of an augmentation policy: an operation and a magnitude, drawn for each sample."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from ..._core import draws
from ..._core.arrays import Array, namespace
from ..._core.draws import Drawn
from ..._core.dtypes import FLOATS
from ..._core.geometry import image_size
from ..._core.keys import Key
from ..._core.notes import note
from ..stages import Image, ImageStage, Stage, Step
from ..stages.choice import Choice
from .color.adjusting import brightness_steps, contrast_steps, saturation_steps
from .color.checking import check_channels, check_tones
from .color.curves import posterize_steps, solarize_steps
from .color.filtering import sharpness_steps
from .color.lowering import TOP_LEVEL, curve_steps, white_of
from .color.stretching import auto_contrast_steps, equalize_steps
from .fills import fill_for
from .warps import Brush, affine_map

_WARPS = ("shear_x", "shear_y", "translate_x", "translate_y", "rotate")
_BLENDS = {
    "brightness": brightness_steps,
    "color": saturation_steps,
    "contrast": contrast_steps,
    "sharpness": sharpness_steps,
}
# The order is part of what a key draws. Only AutoAugment uses the last.
OPERATIONS = ("identity", *_WARPS, *_BLENDS, "posterize", "solarize", "auto_contrast", "equalize", "invert")

# The warps share a branch, so that a batch or a compiled program holds one warp rather than five.
_BRANCHES = ("warp", *(name for name in OPERATIONS if name not in _WARPS))
_BRANCH_OF = np.array([_BRANCHES.index("warp" if name in _WARPS else name) for name in OPERATIONS], np.int32)

# Gives an index into `OPERATIONS`, a magnitude bin, and a sign that is 1 or -1.
Pick: TypeAlias = Callable[[Key], tuple[Drawn, Drawn, Drawn]]


class Strongest(NamedTuple):
    """What the operations do in the last magnitude bin."""

    shear_radians: float
    shift_share: float
    shift_pixels: float
    degrees: float
    blend: float
    bits_dropped: int


class Rounds(NamedTuple):
    """The settings that all rounds of the policy `name` share."""

    name: str
    strongest: Strongest
    bins: int
    brush: Brush
    max_value: float | None

    def stage(self, pick: Pick) -> Stage:
        def branch(key: Key) -> Drawn:
            operation, level, sign = pick(key)
            if type(operation) is int:
                note(self.name, operation=OPERATIONS[operation], magnitude=level, sign=sign)
            return draws.entry(_BRANCH_OF, operation)

        stages = [
            ImageStage.of(partial(self._lower, name, pick), random=True, geometric=name == "warp")
            for name in _BRANCHES
        ]
        return Choice(self.name, branch, stages)

    def _lower(self, branch: str, pick: Pick, image: Image, key: Key) -> Iterator[Step]:
        # Every branch checks everything, so that no error depends on the draw.
        check_tones(image)
        check_channels(image, 1, 3)
        fill_for(image, self.brush.fill)
        white = white_of(image, self.max_value)
        yield from self._steps(branch, image, white, *pick(key))
        if image.dtype in FLOATS or self.max_value:  # The next round expects values from black to white.
            yield from curve_steps(image, _clamp, white)

    def _steps(
        self, branch: str, image: Image, white: float, operation: Drawn, level: Drawn, sign: Drawn
    ) -> list[Step]:
        last = self.bins - 1
        strength = draws.widened(sign * level) / last
        if branch == "warp":
            return [self._warp(image, operation, strength)]
        if branch in _BLENDS:
            return _BLENDS[branch](image, 1 + self.strongest.blend * strength)
        if branch == "posterize":
            return posterize_steps(
                image, 8 - (2 * self.strongest.bits_dropped * level + last) // (2 * last), white
            )
        if branch in ("solarize", "invert"):
            threshold = TOP_LEVEL - TOP_LEVEL * level // last if branch == "solarize" else 0
            return solarize_steps(image, threshold, threshold, white)
        if branch == "auto_contrast":
            return auto_contrast_steps(image, max_value=white)
        return equalize_steps(image, white) if branch == "equalize" else []

    def _warp(self, image: Image, operation: Drawn, strength: Drawn) -> Step:
        shear_x, shear_y, right, down, turn = (
            strength * (operation == OPERATIONS.index(name)) for name in _WARPS
        )
        most, (height, width) = self.strongest, image_size(image.shape)
        shift = (
            right * (most.shift_share * width + most.shift_pixels),
            down * (most.shift_share * height + most.shift_pixels),
        )
        shear = shear_x * math.degrees(most.shear_radians), shear_y * math.degrees(most.shear_radians)
        return self.brush.warp(image, affine_map(image, turn * most.degrees, shift, 1, shear))


def _clamp(x: Array, white: float) -> Array:
    xp = namespace(x)
    return xp.minimum(xp.maximum(x, 0.0), float(white))
