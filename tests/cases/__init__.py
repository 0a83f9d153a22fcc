"""The table of cases. An op without a case fails the suite."""

from . import general, vision

CASES = [*general.CASES, *vision.CASES]
