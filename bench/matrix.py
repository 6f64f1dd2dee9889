"""Gather a whole run's ratios by case, interface and size: print them as tables, and draw them."""

from __future__ import annotations

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import matplotlib.pyplot as plt
from harness import SCRATCH

SIZES = {"100": "#d97706", "100k": "#0f766e", "millions": "#4338ca"}
# A section, an interface, and a pattern for "title / peer / case" that finds the rows and the case.
ROWS, CASE = r"(?P<rows>[\d,]+) rows", r"(?P<case>[^/]+)$"
# What a case's name says in one table only.
ASIDES = r", unweighted| \(.*\)|[\d,]+ rows (of|in) |, 30% censored"
SOURCES = [
    ("Metrics", "Go", rf"(Additive metrics|Metrics that sort), {ROWS} of float32 / XGBoost / {CASE}"),
    ("Metrics", "Node", rf"Metrics in Node, {ROWS} of float32 / native XGBoost / {CASE}"),
    ("Prediction", "Go", rf"Predicting {ROWS}( on one core)? \(\w+\) / XGBoost / {CASE}"),
    ("Prediction", "Node", rf"Predicting {ROWS} in Node / native XGBoost / {CASE}"),
    ("Files", "Command", rf"The .* / pandas .* / (?P<case>[^,]+), {ROWS}, (?P<format>\w+)$"),
]


class Cell(NamedTuple):
    section: str
    case: str
    interface: str
    size: str


def size_of(rows: int) -> str | None:
    return "millions" if rows >= 1_000_000 else {100: "100", 100_000: "100k"}.get(rows)


def measurements() -> Iterator[tuple[Cell, float]]:
    for line in (SCRATCH / "results.jsonl").read_text().splitlines():
        table = json.loads(line)
        for row in table["rows"]:
            for section, interface, pattern in SOURCES:
                found = re.match(pattern, f"{table['title']} / {table['peer']} / {row['case']}")
                size = found and size_of(int(found["rows"].replace(",", "")))
                if found and size and not found["case"].startswith(("geometric mean", "the same")):
                    case = ", ".join(filter(None, (re.sub(ASIDES, "", found["case"]), found.groupdict().get("format"))))
                    yield Cell(section, case, interface, size), row["peer"] / row["ours"]


def print_tables(ratios: dict[Cell, float]) -> None:
    for section in dict.fromkeys(cell.section for cell in ratios):
        cells = [cell for cell in ratios if cell.section == section]
        columns = [(name, size) for within, name, _ in SOURCES if within == section for size in SIZES]
        print(f"\n### {section}\n\n| Case | " + " | ".join(map(", ".join, columns)) + " |")
        print("|---|" + "--:|" * len(columns))
        for case in dict.fromkeys(cell.case for cell in cells):
            found = [ratios.get(Cell(section, case, *column)) for column in columns]
            print(f"| {case} | " + " | ".join(f"{r:.1f}" if r else "" for r in found) + " |")


def draw(ratios: dict[Cell, float], path: str) -> None:
    lines = [f"{section}, {interface}" for section, interface, _ in SOURCES]
    figure, axes = plt.subplots(figsize=(8, 3.8), layout="constrained")
    for place, (size, colour) in enumerate(SIZES.items()):
        points = [(r, lines.index(f"{c.section}, {c.interface}")) for c, r in ratios.items() if c.size == size]
        xs, ys = [x for x, _ in points], [y + 0.22 * (place - 1) for _, y in points]
        axes.scatter(xs, ys, s=22, color=colour, alpha=0.55, linewidths=0, label=size)
    ticks = [1, 2, 5, 10, 20, 50, 100, 200, 500]
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick}x" for tick in ticks])
    axes.set_yticks(range(len(lines)), lines)
    axes.set_xlabel("Speed against native XGBoost; for files, against a Python script. One dot for each case.")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.grid(axis="x", alpha=0.25)
    axes.invert_yaxis()
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.legend(title="Rows", frameon=False, loc="upper right")
    figure.savefig(path, dpi=120)


def main() -> None:
    by_cell: dict[Cell, list[float]] = defaultdict(list)
    for cell, ratio in measurements():
        by_cell[cell].append(ratio)
    # A case that repeats does so with a narrower instruction set.
    ratios = {cell: values[0] for cell, values in by_cell.items()}
    print_tables(ratios)
    draw(ratios, sys.argv[1])


if __name__ == "__main__":
    main()
