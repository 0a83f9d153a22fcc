"""The kinds of step to which image transforms are lowered."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias

from ..._core import draws
from ..._core.arrays import Array, Shape
from ..._core.finish import Finish
from ..._core.geometry import Geometry


class Image(Protocol):
    """What a transform may know of the sample for which it chooses steps.

    Attributes:
        shape: That of one sample: (H, W) or (..., H, W, C).
        batch: (N,) if it stands for a stack of samples, and otherwise ().
        is_tentative: Whether only some samples will keep the result, so that the input must stay as it is.
    """

    shape: Shape
    batch: Shape
    dtype: str
    is_tentative: bool

    @property
    def is_on_host(self) -> bool:
        """Whether its pixels are a NumPy array."""

    def like(self) -> Array:
        """An array in the library and on the device of its pixels."""

    def pixels(self) -> Array:
        """Run the steps so far, and give the result as (*batch, ..., H, W, C). It must not be written to."""

    def values_at_hand(self) -> Array | None:
        """Its input, if that is on the host and no step so far has changed the range of the values."""

    def owns_pixels(self) -> bool:
        """Whether what `pixels` has just given is a new array, which a step that replaces it may reuse."""


class ByteTable(NamedTuple):
    """Map the values of a uint8 image through a table, laid out as for the primitive `lookup`."""

    table: Array


class Replace(NamedTuple):
    """Go on with a new, contiguous array that was computed from `Image.pixels`, and is laid out likewise.

    A sample with one channel comes out as (H, W) if `flat`, which by default it is if it went in so.
    """

    pixels: Array
    flat: bool | None = None


class Adjustment(NamedTuple):
    """`Replace` the pixels by `run(pixels, where)`, which keeps their shape and dtype.

    Unless `where` is None, it flags the samples to change. The others get parameters that change nothing,
    by way of `neutral_unless`.
    """

    run: Callable[[Array, Array | None], Array]
    where: Array | None = None


def neutral_unless(where: Array | None, rows: Array, neutral: Array) -> Array:
    """`rows` holds one entry, or one for each sample."""
    return rows if where is None else draws.where(where.reshape(-1, *[1] * (rows.ndim - 1)), rows, neutral)


class ChannelsLast(NamedTuple):
    """Read (..., C, H, W) as (..., H, W, C)."""


class GreyAsChannel(NamedTuple):
    """Read (H, W) as (H, W, 1)."""


Step: TypeAlias = Geometry | ByteTable | Replace | Adjustment | Finish | ChannelsLast | GreyAsChannel
