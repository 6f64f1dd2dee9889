"""Time the WebAssembly module in Node, Chromium and wazero, and check that its values are the peers'."""

from __future__ import annotations

import argparse
import json
import math
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import model_cases
import numpy as np
from harness import ROOT, SCRATCH, Job, Row, geometric_mean, go_program, report, run_jobs, store
from metric_cases import ELEMENTWISE, MULTI_CLASS, SURVIVAL, Maker
from onnxmltools import convert_xgboost
from onnxmltools.convert.common.data_types import FloatTensorType
from ranked_cases import binary, queries, survival
from scoring import Case, job, ours, xgboost

LARGE, MIDDLE, PLAIN_ROWS, SMALL = 10_000_000, 100_000, 1_000_000, 100
TURNS = 32  # short calls take turns on different rows
SORTED: list[tuple[str, Maker]] = [
    *[(name, binary) for name in ("auc", "aucpr", "ams@0.15")],
    ("ndcg@10", lambda rows: queries(rows, 10, 100, 5)),
    *[(name, lambda rows: queries(rows, 10, 100, 2)) for name in ("map", "pre")],
    ("cox-nloglik", survival),
]
MODEL_TARGETS = {"depth6": 2, "depth6-missing": 2, "depth10": 1, "depth10-missing": 1}
# What takes long is left out unless asked for, by name or with --all.
BRIEF_AT_LARGE = [name for name, _ in ELEMENTWISE] + ["mlogloss", "auc", "ndcg@10"]
BRIEF_MODELS = [*MODEL_TARGETS, "categories", "classes10", "dart", "vector-leaves"]

Timer = Callable[[Job], Job]


@contextmanager
def javascript(host: str) -> Iterator[Timer]:
    command = ["node", "bench/wasm/timer.js", host.lower(), str(SCRATCH)]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def time(job: Job) -> Job:
            assert process.stdout
            print(json.dumps(job), file=process.stdin, flush=True)
            return dict(json.loads(process.stdout.readline()))

        yield time


def in_wazero(job: Job) -> Job:
    return ours([job | {"wasm": True}])[0]


def wanted(name: str, chosen: list[str] | None, brief: bool) -> bool:
    return name in chosen if chosen else brief or ARGUMENTS.all


@lru_cache(maxsize=1)
def made(make: Maker, rows: int) -> Case:
    return make(rows)


def cases(family: list[tuple[str, Maker]], rows: int, weighted: bool) -> Iterator[tuple[str, Case]]:
    for metric, make in family:
        if wanted(metric, ARGUMENTS.metrics, rows < LARGE or metric in BRIEF_AT_LARGE):
            yield metric, (case := made(make, rows))
            if weighted:
                yield metric, case.weighted()


def metrics() -> None:
    """Against native XGBoost. Our times include the copy into the module."""
    for rows in ARGUMENTS.rows:
        large = rows >= PLAIN_ROWS
        with javascript("Node") as in_node:
            hosts: dict[str, tuple[Timer, float]] = {"Node": (in_node, 5)}
            if large:
                hosts["wazero"] = (in_wazero, 2)
            tables: dict[str, list[Row]] = {host: [] for host in hosts}
            for family in (ELEMENTWISE, MULTI_CLASS + SURVIVAL + SORTED):
                for metric, case in cases(family, rows, large and family is ELEMENTWISE):
                    (seconds, value), task = xgboost(metric, case), job(metric, case)
                    for host, (timer, _) in hosts.items():
                        if host == "Node" or family is ELEMENTWISE:
                            answer = timer(task)
                            assert math.isclose(answer["value"], value, rel_tol=1e-4), (metric, answer, value)
                            target: float | None = 5 if large and metric == "auc" else None
                            tables[host].append(Row(case.title(metric), answer["seconds"], seconds, target))
                for host, table in tables.items():
                    if family is ELEMENTWISE and table:
                        target = hosts[host][1] if large else None
                        table.append(geometric_mean("geometric mean of the above", table, target))
        for host, table in tables.items():
            report(f"Metrics in {host}, {rows:,} rows of float32", "native XGBoost", table)


def stored(case: model_cases.Case, rows: int, batch: int) -> Job:
    values = model_cases.rows(case, rows)
    paths = {
        "values": store("wasm-values", values),
        "margins": store("wasm-margins", model_cases.margins(case, values)),
    }
    return {"model": str(model_cases.model_path(case)), "rows": rows, "batch": batch, **paths}


def models() -> None:
    """Against native XGBoost. The timer fails unless every margin has XGBoost's bits."""
    chosen = [case for case in model_cases.CASES.values() if not case.entries]
    tables: dict[int, list[Row]] = {SMALL: [], MIDDLE: []}
    with javascript("Node") as timer:
        for case in (case for case in chosen if wanted(case.name, ARGUMENTS.models, case.name in BRIEF_MODELS)):
            for rows, table in tables.items():
                peer = model_cases.xgboost_seconds(case, model_cases.rows(case, rows))
                target = MODEL_TARGETS.get(case.name) if rows == MIDDLE else None
                table.append(Row(case.title, timer(stored(case, rows, rows))["seconds"], peer, target))
        if LARGE in ARGUMENTS.rows:
            case, copies = model_cases.CASES["depth3"], LARGE // MIDDLE
            peer = model_cases.xgboost_seconds(case, np.tile(model_cases.rows(case, MIDDLE), (copies, 1)))
            tables[LARGE] = [Row(case.title, timer(stored(case, MIDDLE, MIDDLE) | {"copies": copies})["seconds"], peer)]
    for rows, table in tables.items():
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
        halves = {"unweighted": table[::2], "weighted": table[1::2]}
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
parser.add_argument("--rows", type=int, nargs="+", default=[SMALL, MIDDLE, LARGE])
parser.add_argument("--hosts", choices=["Node", "Chromium"], nargs="+", default=["Node", "Chromium"])
parser.add_argument("--metrics", nargs="+")
parser.add_argument("--models", nargs="+")
parser.add_argument("--all", action="store_true", help="every metric at 10M rows, and every kind of model")
ARGUMENTS = parser.parse_args()

for name in ARGUMENTS.only:
    PARTS[name]()
