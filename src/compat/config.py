"""`mindspore.dataset.config`: the seed, and the settings of MindSpore's engine, which are ignored."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from .._core import checks, streams


def get_seed() -> int | None:
    """What `set_seed` was last given, or None."""
    return streams.given_seed()


def set_seed(seed: int | None) -> None:
    """`arrayprep.set_seed`. Like MindSpore's, it also seeds `random` and `numpy.random`. None is ignored."""
    if seed is None:
        return
    number = checks.integer("seed", seed, 0, 2**32 - 1)
    streams.set_seed(number)
    random.seed(number)
    np.random.seed(number)


def _setting(value: Any) -> tuple[Callable[..., None], Callable[[], Any]]:
    def write(*values: Any, **named: Any) -> None:
        """Accept the setting. It changes nothing."""
        nonlocal value
        value, *_ = *values, *named.values()

    def read() -> Any:
        """What was last set."""
        return value

    return write, read


set_auto_num_workers, get_auto_num_workers = _setting(False)
set_auto_offload, get_auto_offload = _setting(False)
set_autotune_interval, get_autotune_interval = _setting(0)
set_callback_timeout, get_callback_timeout = _setting(60)
set_debug_mode, get_debug_mode = _setting(False)
set_dynamic_shape, get_dynamic_shape = _setting(False)
set_enable_autotune, get_enable_autotune = _setting(False)
set_enable_shared_mem, get_enable_shared_mem = _setting(True)
set_enable_watchdog, get_enable_watchdog = _setting(True)
set_fast_recovery, get_fast_recovery = _setting(True)
set_monitor_sampling_interval, get_monitor_sampling_interval = _setting(1000)
set_multiprocessing_timeout_interval, get_multiprocessing_timeout_interval = _setting(300)
set_multiprocessing_start_method, get_multiprocessing_start_method = _setting("spawn")
set_num_parallel_workers, get_num_parallel_workers = _setting(8)
set_numa_enable, get_numa_enable = _setting(False)
set_prefetch_size, get_prefetch_size = _setting(16)
set_sending_batches, _ = _setting(0)

__all__ = [name for name in dir() if name.startswith(("get_", "set_"))]
