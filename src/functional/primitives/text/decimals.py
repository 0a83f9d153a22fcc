"""Read a table of decimal numbers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...._core.dispatch import primitive


@primitive
def parse_decimals(lines: Sequence[str]) -> NDArray[np.float32]:
    """A row for each line, whose numbers are one space apart. Anything else raises a ValueError."""
    return np.loadtxt(lines, np.float32, comments=None, delimiter=" ", ndmin=2)
