"""What a key draws must not change between releases. `python tests/test_pinned_draws.py` pins new cases."""

import json

import pytest
from cases import CASES
from harness.case import RECORDED_FOLDER

from arrayprep.ops.base import RandomTransform

PINNED = RECORDED_FOLDER / "draws.json"
RANDOM_CASES = [case for case in CASES if isinstance(case.op, RandomTransform)]


def drawn(case):
    """The draws of two keys, as JSON holds them."""
    draws = [case.op.draws(*case.inputs, key=key) for key in (0, 1)]
    return json.loads(json.dumps(draws), parse_float=lambda text: float(f"{float(text):.4g}"))


@pytest.mark.parametrize("case", RANDOM_CASES, ids=lambda case: case.id)
def test_a_key_draws_what_it_always_has(case):
    assert drawn(case) == drawn(case) == json.loads(PINNED.read_text())[case.id]


if __name__ == "__main__":
    known = json.loads(PINNED.read_text()) if PINNED.exists() else {}
    lines = [f'"{case.id}": {json.dumps(known.get(case.id) or drawn(case))}' for case in RANDOM_CASES]
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
