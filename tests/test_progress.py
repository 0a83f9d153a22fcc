"""The progress bar on a pseudo-terminal."""

import os
import sys

import pytest

from arrayprep._core.progress import progress_bar


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs pseudo-terminals")
def test_a_terminal_without_a_size_shows_the_bar(monkeypatch):
    screen, line = os.openpty()
    with open(screen, "rb", buffering=0) as shown, open(line, "w") as terminal:
        monkeypatch.setattr(sys, "stderr", terminal)
        with progress_bar("Reading", 2, " lines") as bar:
            bar.refresh()
        print(file=terminal, flush=True)
        assert b"Reading" in shown.read(4096)
