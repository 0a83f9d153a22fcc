"""Statistics of features over neighbouring frames."""

from dataclasses import KW_ONLY

from ..._core.enums import BorderType
from ...functional.audio import features
from ..base import Transform

__all__ = ["ComputeDeltas", "SlidingWindowCmn"]


class ComputeDeltas(Transform, function=features.compute_deltas):
    win_length: int = 5
    pad_mode: BorderType = BorderType.EDGE


class SlidingWindowCmn(Transform, function=features.sliding_window_cmn):
    cmn_window: int = 600
    min_cmn_window: int = 100
    center: bool = False
    norm_vars: bool = False
    _: KW_ONLY
    time_last: bool = False
