"""Progress bars for long work."""

import os
import sys
from typing import Any


def progress_bar(description: str, total: int | None, unit: str) -> Any:
    """A tqdm bar that shows only on a terminal, and only once the work has taken a second."""
    from tqdm import tqdm

    return tqdm(
        desc=description,
        total=total,
        unit=unit,
        unit_scale=True,
        disable=None,
        delay=1,
        leave=False,
        **_size(),
    )


def _size() -> dict[str, Any]:
    """A new pseudo-terminal, such as a container's, has no rows, and tqdm would draw nothing on it."""
    try:
        return {} if all(os.get_terminal_size(sys.stderr.fileno())) else {"ncols": 80, "nrows": 24}
    except (AttributeError, OSError, ValueError):
        return {}
