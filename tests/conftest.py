import pytest
from harness.backends import BACKENDS

import arrayprep as ap


@pytest.fixture(params=BACKENDS, ids=lambda backend: backend.name)
def backend(request):
    request.param.require()
    return request.param


@pytest.fixture(autouse=True)
def _seeded():
    ap.set_seed(0)
