"""Write docs/conversions.md, the table of what `convert` takes, from its rules."""

import inspect
from collections import defaultdict
from pathlib import Path

from arrayprep.converting.pipelines import LIBRARIES

PAGE = Path(__file__).parents[2] / "docs" / "conversions.md"
INTRODUCTION = """# What converts

<!-- Written by `make docs` from src/converting. -->

[`convert`](convert.md) takes these transforms with all their settings, but for the limits in the last column.
It refuses any other. To see what one becomes, print the result."""


def limits(rule):
    fixed = ", ".join(f"`{name}={value!r}`" for name, value in rule.only.items())
    written = " ".join((inspect.getdoc(rule.translate) or "").split())
    return " ".join([f"Only with {fixed}."] * bool(fixed) + [written] * bool(written))


def text():
    lines = [INTRODUCTION]
    for library in LIBRARIES:
        rows = defaultdict(list)
        for name, rule in sorted(library.rules.items()):
            rows[limits(rule)].append(f"`{name}`")
        lines += ["", f"## {library.title}", "", "| Transforms | Limits |", "|---|---|"]
        for limit, names in sorted(rows.items(), key=lambda row: bool(row[0])):
            lines.append(f"| {', '.join(names)} | {limit or 'None'} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(text(), "utf-8")
