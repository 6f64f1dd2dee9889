"""Whole `xgeval` commands beside Python scripts that do the same job on the same cores."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Callable
from functools import cache

import model_cases
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from commands import PEER, PROGRAM, run
from harness import SCRATCH, Job, Row, best_seconds, duration, report

SCORE_ROWS, MODEL_ROWS = 10_000_000, 1_000_000
FORMATS = ("csv", "parquet")
CASE, WIDE = model_cases.CASES["depth6"], model_cases.CASES["features500"]
TARGETS = {("score", "csv"): 8, ("score", "parquet"): 2, ("eval", "csv"): 4, ("eval", "parquet"): 2}


def scores(rows: int) -> pa.Table:
    rng = np.random.default_rng(3)
    predictions = rng.uniform(0.001, 0.999, rows).astype(np.float32)
    return pa.table({"label": (rng.random(rows) < predictions).astype(np.int64), "prediction": predictions})


def features(rows: int, case: model_cases.Case = CASE) -> pa.Table:
    values = model_cases.rows(case, rows)
    columns = {f"f{i}": values[:, i] for i in range(case.features)}
    return pa.table(columns | {"label": model_cases.labels(case, values)})


def many_features(rows: int) -> pa.Table:
    return features(rows, WIDE)


def input_file(make: Callable[[int], pa.Table], rows: int, extension: str) -> str:
    path = SCRATCH / f"cli-{make.__name__}-{rows}.{extension}"
    if not path.exists():
        partial = path.with_suffix(".partial")
        (pa.csv.write_csv if extension == "csv" else pa.parquet.write_table)(make(rows), partial)
        partial.replace(path)
    return str(path)


def output_file(side: str) -> str:
    return str(SCRATCH / f"cli-predictions-{side}.csv")


@cache
def ours(job: str, rows: int, extension: str, metric: str = "logloss") -> Job:
    if job == "score":
        return run(PROGRAM, job, input_file(scores, rows, extension), "--metric", metric, "--json")
    flags = ("--json",) if job == "eval" else ("--output", output_file("ours"))
    return run(PROGRAM, job, str(model_cases.model_path(CASE)), input_file(features, rows, extension), *flags)


def theirs(job: str, rows: int, extension: str, metric: str) -> Job:
    if job == "score":
        return run(*PEER, job, input_file(scores, rows, extension), metric)
    output = () if job == "eval" else (output_file("peer"),)
    return run(*PEER, job, str(model_cases.model_path(CASE)), input_file(features, rows, extension), *output)


def compare(job: str, rows: int, extension: str, metric: str = "logloss") -> Row:
    answers = ours(job, rows, extension, metric), theirs(job, rows, extension, metric)
    if job == "predict":
        columns = (pa.csv.read_csv(output_file(side))["prediction"].to_numpy() for side in ("ours", "peer"))
        np.testing.assert_allclose(next(columns), next(columns), rtol=1e-6)
    else:
        values = [json.loads(answer["output"])["metrics"][metric] for answer in answers]
        assert math.isclose(values[0], values[1], rel_tol=1e-5), (job, rows, extension, values)
    name = job if job == "predict" else f"{job} {metric}"
    target = TARGETS.get((job, extension))
    return Row(f"{name}, {rows:,} rows, {extension}", answers[0]["seconds"], answers[1]["seconds"], target)


def against_reading(rows: int) -> Row:
    """Compare our whole command with one call in a Python process that is already running."""
    path = input_file(scores, rows, "csv")
    reading = best_seconds(lambda: pa.csv.read_csv(path))
    return Row(f"score logloss, {rows:,} rows, csv", ours("score", rows, "csv")["seconds"], reading, 1)


def cost(answer: Job) -> str:
    return f"{duration(answer['seconds'])} | {answer['kilobytes'] / 1024:.0f} MB"


def report_growth() -> None:
    print("\n### Time and peak memory by size\n\n| Command | Rows | Time | Memory |\n|---|--:|--:|--:|")
    for job, largest in (("score", SCORE_ROWS), ("eval", MODEL_ROWS), ("predict", MODEL_ROWS)):
        for extension in FORMATS:
            for rows in (10, largest // 10, largest):
                answer = ours(job, rows, extension)
                print(f"| {job}, {extension} | {rows:,} | {cost(answer)} |")
    rows = MODEL_ROWS // 4
    answer = run(PROGRAM, "eval", str(model_cases.model_path(WIDE)), input_file(many_features, rows, "parquet"))
    print(f"| eval, parquet, {WIDE.title} | {rows:,} | {cost(answer)} |")


def report_refusals() -> None:
    """Time the refusal of files that are past a limit, under a cap of 1 GB on the address space."""
    header = b"label,prediction"
    print("\n### Refusing input past a limit\n\n| Input | Time | Memory |\n|---|--:|--:|")
    for name, command, start in (
        ("A row of 3 GB", "score --metric rmse", header + b"\n1,1\n1,"),
        ("A million columns", "score --metric rmse", header + b",x" * 1_000_000 + b"\n"),
        ("A model of 3 GB", "inspect", b"{"),
        ("A model nested a million deep", "inspect", b'{"x":' + b"[" * 1_000_000),
    ):
        path = SCRATCH / "cli-refused"
        path.write_bytes(start)
        if "3 GB" in name:
            os.truncate(path, 3 << 30)  # a hole, which takes no disk
        script = f'ulimit -v 1048576; "$0" {command} "$1" 2>&1; test $? = 1'
        answer = run("bash", "-c", script, PROGRAM, str(path), name)
        path.unlink()
        assert "limit" in answer["output"], answer["output"]
        print(f"| {name} | {cost(answer)} |")


def main() -> None:
    pa.set_cpu_count(os.cpu_count())
    scored = [compare("score", SCORE_ROWS, extension) for extension in FORMATS]
    scored += [compare("score", SCORE_ROWS, "csv", metric) for metric in ("rmse", "auc")]
    report("The score command", "pandas and scikit-learn", scored)
    report("The score command beside merely reading the file", "pyarrow", [against_reading(SCORE_ROWS)])
    modelled = [compare("eval", MODEL_ROWS, extension) for extension in FORMATS]
    modelled.append(compare("predict", MODEL_ROWS, "csv"))
    report("The eval and predict commands, 200 trees and 50 features", "pandas and XGBoost", modelled)
    report_growth()
    report_refusals()


if __name__ == "__main__":
    main()
