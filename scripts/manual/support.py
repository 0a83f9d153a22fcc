"""Write docs/support.md, the table of which op runs where, from the cases that drive the tests."""

import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "support.md"
COLUMNS = {"numpy": "NumPy", "jax": "JAX", "jit": "`jit`", "cupy": "CuPy", "torch": "torch"}
DOMAINS = {"vision": "Images", "audio": "Audio", "text": "Text"}
INTRODUCTION = """# Which op runs where

<!-- Written by `make docs` from tests/cases. -->

✓ means that the table of test cases runs the op on that backend. ○ means that it runs there too, but the
table spares JAX's compiler, since other ops or tests compile the same code.

Each function runs where its class does. Strings stay on the host in any op, a few ops
[cannot be traced](backends.md#under-jit), and [GPUs](gpu.md) says how the CuPy path is checked."""
TRACEABLE = """## Arguments that can be traced

These may be [tracers](backends.md#traced-arguments), and as
[distributions](randomness.md#arguments-that-are-drawn) they are vectorised and work under `jit`. Every other
numeric argument must be a constant under `jit`, and may be a distribution outside it.

| Ops | Arguments |
|---|---|"""


def text():
    from cases import CASES
    from harness.backends import BACKENDS

    from arrayprep import ops

    tested = defaultdict(set)
    for case in CASES:
        tested[type(case.op).__name__] |= {backend.name for backend in BACKENDS if case.runs_on(backend)}
    groups = {title: defaultdict(list) for title in ["General", *DOMAINS.values()]}
    for name, backends in sorted(tested.items()):
        title = next(
            (title for home, title in DOMAINS.items() if name in getattr(ops, home).__all__), "General"
        )
        groups[title][marks(backends)].append(f"`{name}`")

    lines = [INTRODUCTION]
    for title, rows in groups.items():
        lines += ["", f"## {title}", "", row(*COLUMNS.values(), "Ops"), "|" + ":-:|" * len(COLUMNS) + "---|"]
        for ticks, names in sorted(rows.items(), reverse=True):
            lines.append(row(*ticks, ", ".join(names)))
    return "\n".join([*lines, "", TRACEABLE, *traceable_rows(tested)]) + "\n"


def traceable_rows(names):
    from arrayprep import ops
    from arrayprep.functional.stages.functions import definition_of

    rows = defaultdict(list)
    for name in sorted(names):
        if arguments := definition_of(getattr(ops, name)._function).varying:
            rows[", ".join(f"`{argument}`" for argument in arguments)].append(f"`{name}`")
    return [row(", ".join(kinds), arguments) for arguments, kinds in rows.items()]


def marks(backends):
    # A case that skips only `jit` cannot be traced. Any other that skips JAX does so to save time.
    spared = "strict" in backends and ("jit" in backends or "jax" not in backends)
    return tuple("✓" if column in backends else "○" if spared else "" for column in COLUMNS)


def row(*cells):
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT / "tests"))
    PAGE.write_text(text(), "utf-8")
