"""Image files. The functions that have no class are in test_image_files.py."""

from harness.case import Case
from harness.images import GREY, PHOTO, encoded

from arrayprep import ImageReadMode, ops

CASES = [
    Case(ops.ToNumpy(), PHOTO, gives=PHOTO, host=True),
    Case(ops.Decode(mode=ImageReadMode.MASK), encoded(GREY, "PNG"), gives=GREY, host=True, inert=["draft"]),
]
