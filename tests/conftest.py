import os
from importlib.metadata import version

import pytest
from harness.backends import BACKENDS

import arrayprep as ap

# The suite compiles thousands of tiny programs, and runs each once.
os.environ.setdefault("JAX_DISABLE_MOST_OPTIMIZATIONS", "1")
if version("jaxlib").startswith("0.10."):  # XLA exits on a flag that it does not know.
    QUICK = "--xla_cpu_use_fusion_emitters=false --xla_cpu_parallel_codegen_split_count=1"
    os.environ["XLA_FLAGS"] = f"{QUICK} {os.environ.get('XLA_FLAGS', '')}"


@pytest.fixture(params=BACKENDS, ids=lambda backend: backend.name)
def backend(request):
    request.param.require()
    return request.param


@pytest.fixture(autouse=True)
def _seeded():
    ap.set_seed(0)
