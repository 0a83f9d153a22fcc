"""Sum up the results that `run.py` has kept. With `--docs`, write the manual's table of ops and its chart."""

# ruff: noqa: RUF001 (the multiplication sign is meant)

import csv
import math
import re
import sys
from html import escape
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "build" / "benchmarks"
OP_BY_OP = {
    "geometry": "Geometry and policies",
    "spatial": "Sizes, crops and warps",
    "color": "Colour",
    "pixels": "Noise, filters and dropout",
    "occlusion": "Erasing and mixing",
    "files": "Image files",
    "audio": "Audio",
    "speech": "Speech",
    "text": "Text",
    "general": "Labels and shapes",
}
LONG_VALUE = re.compile(r"(array\(|<class).*", re.DOTALL)
LEFT, WIDTH, ROW = 170, 560, 44
TICKS = (0.25, 0.5, 1, 2, 4, 8, 16, 32)


def read_results():
    """For each topic, its rows: title, our microseconds, the fastest peer, and our speed over its."""
    results = {}
    for name, topic in OP_BY_OP.items():
        if (path := RESULTS / f"{name}.csv").exists():
            with path.open(newline="", encoding="utf-8") as file:
                results[topic] = [
                    (LONG_VALUE.sub("...)", title), float(ours), peer, float(ratio))
                    for title, ours, peer, ratio in csv.reader(file)
                ]
    return results


def overview(results):
    everything = [row for rows in results.values() for row in rows]
    yield "| Topic | Rows | Geometric mean | Rows under 0.9× |\n|---|---|---|---|"
    for topic, rows in (results | {"All": everything}).items():
        ratios = [row[-1] for row in rows]
        behind = sum(ratio < 0.9 for ratio in ratios)
        yield f"| {topic} | {len(rows)} | {geometric_mean(ratios):.1f}× | {behind} |"


def page(results):
    yield "# Speed, op by op\n"
    yield "Our speed over that of each op's fastest peer, by [this method](performance.md#method)."
    yield "Ratios under 0.9 are in bold. `benchmarks/summary.py --docs` writes this page.\n"
    yield from overview(results)
    for topic, rows in results.items():
        yield f"\n## {topic}\n\n| Op | Ours, µs | Fastest peer | Ratio |\n|---|---|---|---|"
        for title, ours, peer, ratio in rows:
            bold = "**" * (ratio < 0.9)
            yield f"| `{title}` | {ours:,.{int(ours < 10)}f} | {peer} | {bold}{ratio:.2f}×{bold} |"


def chart(results):
    """An SVG with a dot for each row, on a logarithmic axis."""

    def x_of(ratio):
        share = math.log(ratio / TICKS[0]) / math.log(TICKS[-1] / TICKS[0])
        return round(LEFT + WIDTH * min(max(share, 0), 1))

    bottom = ROW * len(results) + 10
    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {LEFT + WIDTH + 30} {bottom + 48}">'
    yield "<style>text { font: 14px sans-serif }</style>"
    yield '<rect width="100%" height="100%" fill="white"/>'
    for tick in TICKS:
        yield f'<path d="M{x_of(tick)} 8V{bottom}" stroke="{"black" if tick == 1 else "#ddd"}"/>'
        label = "≤" * (tick == TICKS[0]) + "≥" * (tick == TICKS[-1]) + f"{tick}×"
        yield f'<text x="{x_of(tick)}" y="{bottom + 18}" text-anchor="middle">{label}</text>'
    caption = "Our speed over the fastest peer's, with a dot for each op"
    yield f'<text x="{LEFT + WIDTH // 2}" y="{bottom + 40}" text-anchor="middle">{caption}</text>'
    for line, (topic, rows) in enumerate(results.items()):
        y = ROW * line + 30
        yield f'<text x="{LEFT - 14}" y="{y + 5}" text-anchor="end">{escape(topic)}</text>'
        for i, (*_, ratio) in enumerate(rows):
            colour = "#d55e00" if ratio < 0.9 else "#0072b2"
            yield f'<circle cx="{x_of(ratio)}" cy="{y + i * 7 % 25 - 12}" r="3.5" fill="{colour}"/>'
    yield "</svg>"


def main():
    if results := read_results():
        print("", *overview(results), sep="\n")
    if "--docs" in sys.argv:
        for name, lines in [("performance-by-op.md", page(results)), ("performance.svg", chart(results))]:
            (ROOT / "docs" / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
