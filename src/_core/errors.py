"""Say where an error happened without changing its type."""


class DecodeError(ValueError):
    """The bytes are not a whole file in a known format."""


def locate(error: BaseException, place: str | None) -> None:
    """Put `place` in front of the message of `error`."""
    if place is None:
        return
    if len(error.args) == 1 and error.args[0] == str(error):
        error.args = (f"{place}: {error}",)
    else:  # Its message is built from other fields, which a prefix would not reach.
        error.add_note(f"Raised in {place}")
