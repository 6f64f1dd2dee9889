"""Whole `xgeval` commands beside Python scripts that do the same job on the same cores."""

from __future__ import annotations

import json
import math
import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import model_cases
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from harness import ROOT, SCRATCH, Job, Row, best_seconds, duration, go_program, report, run_jobs

QUICK = "--quick" in sys.argv
SCORE_ROWS = (100, 100_000) if QUICK else (100, 100_000, 10_000_000)
MODEL_ROWS = (100, 10_000) if QUICK else (100, 100_000, 1_000_000)
FORMATS = ("csv", "parquet")
CASE = model_cases.CASES["depth6"]
PEER = (sys.executable, str(Path(__file__).with_name("cli_peer.py")))
PROGRAM = str(ROOT / "bin" / "xgeval")
TARGETS = {
    ("score", "csv", 10_000_000): 8,
    ("score", "parquet", 10_000_000): 2,
    ("eval", "csv", 1_000_000): 4,
    ("eval", "parquet", 1_000_000): 2,
}


def scores(rows: int) -> pa.Table:
    rng = np.random.default_rng(3)
    predictions = rng.uniform(0.001, 0.999, rows).astype(np.float32)
    return pa.table({"label": (rng.random(rows) < predictions).astype(np.int64), "prediction": predictions})


def features(rows: int) -> pa.Table:
    values = model_cases.rows(CASE, rows)
    columns = {f"f{i}": values[:, i] for i in range(CASE.features)}
    return pa.table(columns | {"label": model_cases.labels(CASE, values)})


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
def run(*command: str) -> Job:
    return run_jobs([go_program("./bench/cli")], [{"command": command}])[0]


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
    target = TARGETS.get((job, extension, rows))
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
    for job, largest in (("score", SCORE_ROWS[-1]), ("eval", MODEL_ROWS[-1]), ("predict", MODEL_ROWS[-1])):
        for extension in FORMATS:
            for rows in (10, largest // 10, largest):
                answer = ours(job, rows, extension)
                print(f"| {job}, {extension} | {rows:,} | {cost(answer)} |")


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
    # The other benchmarks hold the peers to one thread. Here both sides get every core.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.pop(variable, None)
    pa.set_cpu_count(os.cpu_count())
    subprocess.run(["make", "--silent", "build"], cwd=ROOT, check=True)

    scored = [compare("score", rows, extension) for extension in FORMATS for rows in SCORE_ROWS]
    scored += [compare("score", SCORE_ROWS[-1], "csv", metric) for metric in ("rmse", "auc")]
    report("The score command", "pandas and scikit-learn", scored)
    report("The score command beside merely reading the file", "pyarrow", [against_reading(SCORE_ROWS[-1])])
    modelled = [compare("eval", rows, extension) for extension in FORMATS for rows in MODEL_ROWS]
    modelled += [compare("predict", rows, "csv") for rows in MODEL_ROWS]
    report("The eval and predict commands, 200 trees and 50 features", "pandas and XGBoost", modelled)
    report_growth()
    report_refusals()


if __name__ == "__main__":
    main()
