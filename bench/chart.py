"""The matrix of ratios as tables and as a picture."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby, product
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

SIZES = {100: "100", 100_000: "100k", 10_000_000: "10M"}
COLOURS = ("#d97706", "#0f766e", "#4338ca")
INTERFACES = ("Go", "Node", "Command")


@dataclass
class Line:
    """The peer's time over ours for one case, by interface and rows."""

    section: str
    case: str
    ratios: dict[tuple[str, int], float] = field(default_factory=dict)


def print_table(lines: Iterable[Line]) -> list[Line]:
    """Print each line as it arrives, and return them all."""
    printed, columns = [], list(product(INTERFACES, SIZES))
    for section, group in groupby(lines, lambda line: line.section):
        print(f"\n### {section}\n\n| Case | " + " | ".join(f"{name}, {SIZES[rows]}" for name, rows in columns) + " |")
        print("|---|" + "--:|" * len(columns))
        for line in group:
            ratios = [line.ratios.get(column) for column in columns]
            cells = ("" if ratio is None else f"{ratio:.{1 if ratio < 10 else 0}f}" for ratio in ratios)
            print(f"| {line.case} | {' | '.join(cells)} |", flush=True)
            printed.append(line)
    return printed


def draw(lines: list[Line], path: Path) -> None:
    bands = list(product(dict.fromkeys(line.section for line in lines), INTERFACES))
    figure, axes = plt.subplots(figsize=(8, 4.2), layout="constrained")
    for place, ((rows, label), colour) in enumerate(zip(SIZES.items(), COLOURS, strict=True)):
        points = [
            (line.ratios[interface, rows], bands.index((line.section, interface)) + 0.22 * (place - 1))
            for line, interface in product(lines, INTERFACES)
            if (interface, rows) in line.ratios
        ]
        axes.scatter(*np.transpose(points), s=22, color=colour, alpha=0.55, linewidths=0, label=label)
    ticks = [1, 3, 10, 30, 100, 300, 1000]
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick}x" for tick in ticks])
    axes.set_yticks(range(len(bands)), [", ".join(band) for band in bands])
    axes.set_xlabel("Speed against the native peer; for the command, against a script. One dot for each case.")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.grid(axis="x", alpha=0.25)
    axes.invert_yaxis()
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.legend(title="Rows", frameon=False, loc="outside right upper")
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=120)
