"""A batch that spans devices. JAX fixes their number when it starts, so the checks run in a new process."""

import os
import subprocess
import sys
from pathlib import Path


def test_a_sharded_batch_stays_sharded_and_gives_the_result_of_one_device():
    flags = f"--xla_force_host_platform_device_count=4 {os.environ.get('XLA_FLAGS', '')}"
    script = Path(__file__).with_name("on_four_devices.py")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--tb=short", script],
        env=os.environ | {"XLA_FLAGS": flags, "JAX_PLATFORMS": "cpu"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
