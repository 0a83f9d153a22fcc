"""Pickles of the first release open, and new ones name only what is public."""

import base64
import json
import pickle
import pickletools
from pathlib import Path

import numpy as np
import pytest
from cases import CASES

STORED = json.loads((Path(__file__).with_name("saved") / "pickled-ops.json").read_text())
PUBLIC = {"arrayprep", "arrayprep.functional", "arrayprep.ops", "arrayprep.random"}


@pytest.mark.parametrize("stored", STORED, ids=range(len(STORED)))
def test_a_stored_op_goes_on_from_where_it_was(stored):
    op = pickle.loads(base64.b64decode(stored["pickle"]))
    np.testing.assert_allclose(
        op(np.array(stored["input"], stored["dtype"])), stored["next_result"], atol=1e-6
    )


def test_no_pickle_names_a_file_that_may_move():
    texts = {
        text
        for case in CASES
        for _, text, _ in pickletools.genops(pickle.dumps(case.op))
        if type(text) is str
    }
    assert {text for text in texts if text.startswith("arrayprep")} <= PUBLIC
