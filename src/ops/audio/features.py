"""Statistics of features over neighbouring frames."""

from ..._core.enums import BorderType
from ...functional.audio import features
from ...functional.stages import Stage
from ..base import Transform


class ComputeDeltas(Transform, function=features.compute_deltas):
    win_length: int = 5
    pad_mode: BorderType = BorderType.EDGE

    def _prepare(self) -> Stage:
        return features.prepare_compute_deltas(self.win_length, self.pad_mode)


class SlidingWindowCmn(Transform, function=features.sliding_window_cmn):
    cmn_window: int = 600
    min_cmn_window: int = 100
    center: bool = False
    norm_vars: bool = False

    def _prepare(self) -> Stage:
        return features.prepare_sliding_window_cmn(
            self.cmn_window, self.min_cmn_window, self.center, self.norm_vars
        )
