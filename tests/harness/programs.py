"""Read the programs that JAX makes, and have it make those meant for a GPU."""

import re
from contextlib import contextmanager
from unittest import mock

import jax

_CALLS_THE_HOST = re.compile(r"callback|stablehlo\.(send|recv|infeed|outfeed)")
_MULTIPLIES_MATRICES = re.compile(r"stablehlo\.(dot_general|convolution)")
_PRETENDING = jax.make_user_context(False)


def faults_of(lowered):
    """The lines that call back to the host, or that let a GPU multiply matrices with fewer bits."""
    return [
        line[:200]
        for line in lowered.as_text().splitlines()
        if _CALLS_THE_HOST.search(line) or (_MULTIPLIES_MATRICES.search(line) and line.count("HIGHEST") < 2)
    ]


@contextmanager
def as_accelerator():
    """Within the block, kernels take the forms meant for a GPU, though they still run here."""
    # Unlike `clear_caches`, a new value in the key of JAX's caches keeps what other tests have compiled.
    with mock.patch.object(jax, "default_backend", return_value="gpu"), _PRETENDING(True):
        yield


@contextmanager
def compilations():
    """Collect an entry for each program that is compiled within the block."""
    compiled = []

    def listen(event, seconds, **details):
        if event.endswith("backend_compile_duration"):
            compiled.append(details)

    jax.monitoring.register_event_duration_secs_listener(listen)
    try:
        yield compiled
    finally:
        jax.monitoring.unregister_event_duration_listener(listen)
