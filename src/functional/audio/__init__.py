"""Audio transforms."""

__all__: list[str] = []
