"""The enums of the text transforms."""

__all__: list[str] = []
