"""Write an op of your own, which runs on every backend, in a batch and under `jit` as ours do.

It is a function that checks its arguments and ends with `return stage(x, key=key)`, and a class that lists
those arguments: `class Mine(ops.Transform, function=mine)`.

A stage is made from a function that does the work and, for a random op, a `draw` that gives a dict of values
from `arrayprep.random`. After its first parameter, each gets whatever its parameters name: `key`, an argument
given to the stage or, for the work, an entry of the draw. In a batch, the key and every value but a plain
number have the samples along their first axis. `draws` shows the entries whose names do not begin with `_`.
"""

from ._core.varying import Varying, integer, number, probability
from .functional.audio.stage import map_audio
from .functional.stages import map_values, transform
from .functional.vision.custom import map_pixels, warp_by_field, warp_by_matrix

__all__ = [
    "Varying",
    "integer",
    "map_audio",
    "map_pixels",
    "map_values",
    "number",
    "probability",
    "transform",
    "warp_by_field",
    "warp_by_matrix",
]
