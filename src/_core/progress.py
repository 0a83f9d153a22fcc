"""Progress bars for long work."""

from typing import Any


def progress_bar(description: str, total: int | None, unit: str) -> Any:
    """A tqdm bar that shows only on a terminal, and only once the work has taken a second."""
    from tqdm import tqdm

    return tqdm(desc=description, total=total, unit=unit, unit_scale=True, disable=None, delay=1, leave=False)
