"""Tell an error that this library worded from one that merely passed through it."""

import dis


def is_ours(error):
    """Whether it is a TypeError, ValueError or IndexError that a `raise` in the package began."""
    last = error.__traceback__
    while last.tb_next:
        last = last.tb_next
    return (
        isinstance(error, TypeError | ValueError | IndexError)
        and last.tb_frame.f_globals["__name__"].startswith("arrayprep.")
        and last.tb_frame.f_code.co_code[last.tb_lasti] == dis.opmap["RAISE_VARARGS"]
    )
