"""The enums of the audio transforms."""

__all__: list[str] = []
