"""What a key draws must not change between releases. `python tests/test_pinned_draws.py` pins new cases."""

import json

import numpy as np
import pytest
from cases import CASES
from harness.case import RECORDED_FOLDER

from arrayprep import DensityFunction, ops

PINNED = RECORDED_FOLDER / "draws.json"
KNOWN = json.loads(PINNED.read_text())
RANDOM_CASES = [case for case in CASES if case.op._stage.random or case.id in KNOWN]


def drawn(case):
    """The draws of two keys, as JSON holds them."""
    draws = [case.op.draws(*case.inputs, key=key) for key in (0, 1)]
    return json.loads(json.dumps(draws), parse_float=lambda text: float(f"{float(text):.4g}"))


@pytest.mark.parametrize("case", RANDOM_CASES, ids=lambda case: case.id)
def test_a_key_draws_what_it_always_has(case):
    assert drawn(case) == drawn(case) == KNOWN[case.id]


@pytest.mark.parametrize(
    ("density", "steps"),
    [
        (DensityFunction.TPDF, [0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1]),
        (DensityFunction.RPDF, [0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0]),
        (DensityFunction.GPDF, [0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, -1, 0, 1]),
    ],
)
def test_the_noise_of_dither(density, steps):
    assert (ops.Dither(density)(np.full(16, 0.3 / 32768, np.float32), key=0) * 32768).tolist() == steps


def test_the_first_phases_of_griffin_lim():
    sound = ops.GriffinLim(8, 1)(np.ones((5, 3), np.float32), key=0)
    assert sound[:6] == pytest.approx([0, 0.35128, -0.83169, -0.91057, 0.50710, 0.01068], abs=1e-4)


if __name__ == "__main__":
    lines = [f'"{case.id}": {json.dumps(KNOWN.get(case.id) or drawn(case))}' for case in RANDOM_CASES]
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
