"""The enums of the colour transforms."""

__all__: list[str] = []
