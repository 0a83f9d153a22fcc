"""Record MindSpore's results for the named modules of `cases/`, or all. See recorded/README.md."""

import sys

import numpy as np
from cases import CASES_BY_TOPIC
from harness.case import RECORDED, RECORDED_FOLDER

for topic in sys.argv[1:] or CASES_BY_TOPIC:
    arrays = {}
    for case in CASES_BY_TOPIC[topic]:
        if case.gives is RECORDED:
            result = case.from_mindspore()
            for i, output in enumerate(result if isinstance(result, tuple) else [result]):
                arrays[f"{case.id}.{i}"] = np.asarray(output)
    if arrays:
        np.savez_compressed(RECORDED_FOLDER / f"{topic}.npz", **arrays)
        print(f"Recorded {len(arrays)} arrays for {topic}")
