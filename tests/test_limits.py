"""Absurd requests are refused before they cost anything. They run with little memory and time."""

import dataclasses
import json
import re
import struct
import subprocess
import sys
import tempfile
import warnings
import zlib
from enum import Enum
from pathlib import Path

import numpy as np
import pytest
from cases import CASES
from harness.errors import is_ours
from harness.images import GREY, PHOTO, encoded
from harness.sounds import STEREO

import arrayprep as ap
from arrayprep import functional as F, ops

MOST = 2**31 - 1
INTEGERS = [MOST, 2**24 + 1, -MOST, 10**400]
REALS = [1e308, 1e30, 1e9, 1e-9, 1e-30, 5e-324, -1e308, 10**400]


@pytest.mark.skipif(sys.platform != "linux", reason="it needs RLIMIT_AS")
@pytest.mark.parametrize("check", ["stated_limits", "extreme_arguments"])
def test_under_a_cap(check):
    result = subprocess.run([sys.executable, __file__, check], capture_output=True, text=True, check=False)
    assert (result.stdout, result.returncode) == ("", 0), result.stderr


def test_the_limit_on_tables_is_adjustable():
    before = ap.set_limits(max_table_bytes=8 * 1234 - 1)
    try:
        with pytest.raises(ValueError, match=r"the window for this n_fft.*9,872 bytes.*max_table_bytes"):
            ops.Spectrogram(1234)
    finally:
        ap.set_limits(**before)
    assert F.spectrogram(STEREO, 1234).shape == (2, 618, 1)


def cap(megabytes, seconds):
    import resource

    held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (held + megabytes * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))


def huge_images():
    jpeg = encoded(PHOTO, "JPEG", progressive=True)
    size = jpeg.index(b"\xff\xc2") + 5
    yield jpeg[:size] + struct.pack(">HH", 12_000, 12_000) + jpeg[size + 4 :]
    png = encoded(GREY, "PNG")
    header = b"IHDR" + struct.pack(">II", 12_000, 12_000) + png[24:29]
    yield png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]
    bmp = encoded(PHOTO, "BMP")
    yield bmp[:18] + struct.pack("<II", 12_000, 12_000) + bmp[26:]
    yield b"P6 12000 12000 255 "


def load(pipeline):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pipeline.json")
        ap.save(ops.Duplicate(), path)
        path.write_text(json.dumps(json.loads(path.read_text()) | {"pipeline": pipeline}))
        return ap.load(path)


def stated_limits():
    nested = {"op": "Duplicate", "args": {}}
    for _ in range(65):
        nested = {"op": "Compose", "args": {"transforms": [nested]}}
    requests = [
        *(("max_pixels", F.decode, data) for data in huge_images()),
        *(("max_pixels", ops.RandomCropDecodeResize(4), data) for data in huge_images()),
        ("max_output_bytes", ops.Resize((60_000, 60_000)), PHOTO),
        ("max_output_bytes", ops.Resize((30_000, 30_000)).batch, np.stack([PHOTO] * 4)),
        ("max_output_bytes", ops.Pad(30_000), PHOTO),
        ("max_output_bytes", ops.OneHot(MOST), [0, 1]),
        ("max_output_bytes", ops.PadEnd([MOST]), [0.5]),
        ("max_output_bytes", ops.Resample(1, 10**7), STEREO),
        ("max_table_bytes", ops.Resample(2**24 + 1, 2**24), STEREO),
        ("max_table_bytes", ops.Spectrogram, 2**28),
        ("max_table_bytes", ops.MelScale, 2**20),
        ("max_table_bytes", ops.DetectPitchFrequency, 2**20),
        *(("max_table_bytes", kind, MOST) for kind in (ops.Vad, ops.Flanger, ops.Phaser)),
        ("max_load_bytes", load, {"op": "Flanger", "args": {"sample_rate": 2**23}}),
        ("max_nesting", load, nested),
    ]
    cap(megabytes=100, seconds=20)
    for limit, function, argument in requests:
        with pytest.raises(ValueError, match=re.escape(f"set_limits({limit}=")):
            function(argument)


def extremes(value, annotation):
    """`value`, with the numbers in it made very large or very small, one at a time and all together."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from (value | {name: extreme} for extreme in extremes(item, ""))
    elif isinstance(value, list | tuple) and value:
        for extreme in extremes(value[-1], annotation):
            yield from ([*value[:-1], extreme], [extreme] * len(value))
    elif isinstance(value, int | float | None) and not isinstance(value, bool | Enum):
        yield from REALS if "float" in annotation or isinstance(value, float) else []
        yield from INTEGERS if "int" in annotation or isinstance(value, int) else []


def extreme_arguments():
    """Print each argument that gives neither a result nor an error in the library's words."""
    cases = [case for case in {type(c.op): c for c in CASES[::-1]}.values() if type(case.op) is not ops.Slice]
    for case in cases:
        case.op(*case.inputs, key=0)  # Whatever it loads is then not counted.
    cap(megabytes=800, seconds=100)
    ap.set_limits(max_output_bytes=2**22)
    for case in cases:
        for field in dataclasses.fields(case.op):
            for value in extremes(getattr(case.op, field.name), str(field.type)):
                try:
                    dataclasses.replace(case.op, **{field.name: value})(*case.inputs, key=0)
                except Exception as error:
                    if not is_ours(error) and (field.name, type(error)) != ("timeout", TimeoutError):
                        print(f"{type(case.op).__name__}({field.name}={value!r:.60}): {error!r}")


if __name__ == "__main__":
    with ap.backends.portable(), warnings.catch_warnings(action="ignore"):
        globals()[sys.argv[1]]()
