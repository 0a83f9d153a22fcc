"""Say why an image cannot be decoded."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from ..._core.errors import DecodeError

# The libraries have no type of error for a kind of file that they do not read.
_NOT_READ = re.compile("unsupported|not supported|cannot handle|not implemented|not installed", re.I)


@contextmanager
def reporting_damage() -> Iterator[None]:
    from PIL import Image

    try:
        yield
    except (DecodeError, ImportError, MemoryError, Warning):
        raise
    except Image.DecompressionBombError as error:
        raise DecodeError(
            f"cannot decode the image: {error} To allow it, raise both PIL.Image.MAX_IMAGE_PIXELS and "
            "the limit set by arrayprep.set_limits(max_pixels=...)"
        ) from None
    except Exception as error:  # A parser that meets nonsense may raise anything.
        if _NOT_READ.search(str(error)):
            raise unsupported(error) from error
        raise damaged(error) from error


def damaged(detail: object) -> DecodeError:
    return DecodeError(f"cannot decode the image, which is truncated or damaged: {detail}")


def unsupported(detail: object) -> DecodeError:
    return DecodeError(f"cannot decode the image, since this kind of file is not supported: {detail}")
