"""What every benchmark shares: timing a peer, running our own timers, and printing ratios."""

from __future__ import annotations

import json
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
# Inputs and trained models are kept between runs; they depend only on their seeds.
SCRATCH = Path(os.environ.get("XGEVAL_BENCH_DIR", Path(tempfile.gettempdir(), "xgeval-bench")))
SCRATCH.mkdir(parents=True, exist_ok=True)
SAMPLE_SECONDS, SAMPLES, BUDGET_SECONDS = 0.002, 7, 1.0

Job = dict[str, Any]


@dataclass
class Row:
    """One comparison: seconds for a call of ours and of the peer's."""

    case: str
    ours: float
    peer: float
    target: float | None = None

    @property
    def ratio(self) -> float:
        return self.peer / self.ours


def best_seconds(call: Callable[[], object]) -> float:
    """Return the least time of a call. Go's timing.Best and the JS timer follow the same rule."""
    start = time.perf_counter()
    call()
    best = time.perf_counter() - start
    repeats = max(1, int(SAMPLE_SECONDS / best))
    for _ in range(SAMPLES):
        begin = time.perf_counter()
        for _ in range(repeats):
            call()
        end = time.perf_counter()
        best = min(best, (end - begin) / repeats)
        if end - start > BUDGET_SECONDS:
            break
    return best


def store(name: str, array: np.ndarray) -> str:
    """Write an array as bare little-endian values, for a timer to read, and return the path."""
    path = SCRATCH / f"{name}.{array.dtype}"
    np.ascontiguousarray(array).tofile(path)
    return str(path)


@cache
def go_program(package: str) -> str:
    """Build a Go program of this project and return its path."""
    path = SCRATCH / f"{Path(package).name}.bin"
    subprocess.run(["go", "build", "-o", path, package], cwd=ROOT, check=True)
    return str(path)


def run_jobs(command: Sequence[str], jobs: Sequence[Job]) -> list[Job]:
    """Send jobs to a timer as a JSON list; it answers with a list of objects that hold `seconds`."""
    done = subprocess.run(command, cwd=ROOT, input=json.dumps(jobs), text=True, stdout=subprocess.PIPE, check=True)
    return list(json.loads(done.stdout))


def geometric_mean(case: str, rows: Iterable[Row], target: float | None = None) -> Row:
    listed = list(rows)
    ours, peer = (math.exp(np.log([getattr(r, side) for r in listed]).mean()) for side in ("ours", "peer"))
    return Row(case, ours, peer, target)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def report(title: str, peer: str, rows: Sequence[Row]) -> None:
    """Print a Markdown table."""
    print(f"\n### {title}\n\n| Case | xgeval | {peer} | Ratio | Target |\n|---|--:|--:|--:|--:|")
    for row in rows:
        target = "" if row.target is None else f"{row.target:g}x" + ("" if row.ratio >= row.target else " missed")
        times = f"{duration(row.ours)} | {duration(row.peer)}"
        print(f"| {row.case} | {times} | {row.ratio:.1f}x | {target} |", flush=True)
