"""Time the WebAssembly module in Node, Chromium and wazero, and check that its values are the peers'."""

from __future__ import annotations

import argparse
import math
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import model_cases
from harness import ROOT, SCRATCH, Job, Row, geometric_mean, go_program, report, run_jobs
from javascript import Timer, javascript, stored
from metric_cases import ELEMENTWISE, MULTI_CLASS, Case, Maker
from onnxmltools import convert_xgboost
from onnxmltools.convert.common.data_types import FloatTensorType
from ranked_cases import SORTED
from scoring import job, ours, xgboost

LARGE, PLAIN_ROWS, SMALL = 10_000_000, 1_000_000, 100
TURNS = 32  # short calls take turns on different rows
MODEL_TARGETS = {"depth6": 2, "depth6-missing": 2, "depth10": 1, "depth10-missing": 1}


def in_wazero(job: Job) -> Job:
    return ours([job | {"wasm": True}])[0]


def cases(family: list[tuple[str, Maker]], rows: int, weighted: bool) -> Iterator[tuple[str, Case]]:
    for metric, make in family:
        if not ARGUMENTS.metrics or metric in ARGUMENTS.metrics:
            yield metric, (case := make(rows))
            if weighted:
                yield metric, case.weighted()


def against_xgboost(metric: str, case: Case, timers: list[Timer]) -> Iterator[Row]:
    (seconds, value), task = xgboost(metric, case), job(metric, case)
    for timer in timers:
        answer = timer(task)
        assert math.isclose(answer["value"], value, rel_tol=1e-4), (metric, answer, value)
        yield Row(case.title(metric), answer["seconds"], seconds)


def metrics() -> None:
    """Against native XGBoost. Our times include the copy into the module."""
    with javascript("Node") as in_node:
        pairs = [list(against_xgboost(*each, [in_node, in_wazero])) for each in cases(ELEMENTWISE, LARGE, True)]
        areas = [row for each in cases(SORTED[:1], LARGE, False) for row in against_xgboost(*each, [in_node])]
    for place, (host, target) in enumerate((("Node", 5), ("wazero", 2))):
        table = [pair[place] for pair in pairs]
        table.append(geometric_mean("geometric mean of the above", table, target))
        if host == "Node":
            table += [replace(row, target=5) for row in areas]
        report(f"Metrics in {host}, {LARGE:,} rows of float32", "native XGBoost", table)


def models() -> None:
    """Against native XGBoost. The timer fails unless every margin has XGBoost's bits."""
    table, rows = [], model_cases.ROWS
    with javascript("Node") as timer:
        for name, target in MODEL_TARGETS.items():
            case = model_cases.CASES[name]
            peer = model_cases.xgboost_seconds(case, model_cases.rows(case))
            table.append(Row(case.title, timer(stored(case, rows, rows))["seconds"], peer, target))
    report(f"Predicting {rows:,} rows in Node", "native XGBoost", table)


def loops() -> None:
    for host in ARGUMENTS.hosts:
        table = []
        with javascript(host) as timer:
            for metric, case in cases(ELEMENTWISE, PLAIN_ROWS, True):
                task = job(metric, case)
                answer, peer = timer(task), timer(task | {"plain": True})
                assert math.isclose(answer["value"], peer["value"], rel_tol=1e-4), (metric, answer, peer)
                table.append(Row(case.title(metric), answer["seconds"], peer["seconds"]))
        halves = {"unweighted": table[::2], "weighted": table[1::2], "all": table[:]}
        table += [geometric_mean(f"geometric mean, {half}", rows, 5) for half, rows in halves.items()]
        report(f"Metrics in {host}, {PLAIN_ROWS:,} rows of float32", "a plain JS loop", table)


def onnx() -> None:
    for host in ARGUMENTS.hosts:
        table = []
        with javascript(host) as timer:
            for case in (model_cases.CASES[name] for name in ("trees100", "depth6-missing", "depth10")):
                path = SCRATCH / f"model-{case.name}.onnx"
                if not path.exists():
                    inputs: Any = [("rows", FloatTensorType([None, case.features]))]
                    path.write_bytes(
                        convert_xgboost(model_cases.booster(case), initial_types=inputs).SerializeToString()
                    )
                task = stored(case, 10_000, 10_000)
                table.append(Row(case.title, timer(task)["seconds"], timer(task | {"onnx": str(path)})["seconds"], 3))
        report(f"Predicting 10,000 rows in {host}", "onnxruntime-web", table)


def calls() -> None:
    """Short calls, against what they are allowed: three times native Go, and 2 µs."""

    def row(name: str, answer: Job, native: Job) -> Row:
        return Row(name, answer["seconds"], 3 * native["seconds"] + 2e-6, 1)

    for host in ARGUMENTS.hosts:
        table = []
        with javascript(host) as timer:
            for metric, case in cases(ELEMENTWISE + MULTI_CLASS + SORTED[:1], SMALL, False):
                task = job(metric, case)
                table.append(row(f"{metric}, {SMALL} rows", timer(task), ours([task])[0]))
            task = stored(model_cases.CASES["trees100"], TURNS, 1)
            [native] = run_jobs([go_program("./bench/predict")], [task | {"threads": 1}])
            table.append(row("one row, 100 trees", timer(task), native))
            table.append(row("the same as an object of 50 names", timer(task | {"named": True}), native))
        report(f"Short calls in {host}", "3 × Go + 2 µs", table)


def start() -> None:
    seconds = sorted(float(subprocess.check_output(["node", "bench/wasm/start.js"], cwd=ROOT)) for _ in range(9))
    report("Starting in Node", "limit", [Row("import to first score, median", seconds[4], 0.1, 1)])


PARTS = {part.__name__: part for part in (metrics, models, loops, onnx, calls, start)}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", choices=list(PARTS), nargs="+", default=list(PARTS))
parser.add_argument("--hosts", choices=["Node", "Chromium"], nargs="+", default=["Node", "Chromium"])
parser.add_argument("--metrics", nargs="+")
ARGUMENTS = parser.parse_args()

for name in ARGUMENTS.only:
    PARTS[name]()
