"""Text transforms."""

__all__: list[str] = []
