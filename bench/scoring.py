"""Timing one metric on one input, in xgeval and in XGBoost."""

from __future__ import annotations

import json
import timeit
from pathlib import Path

import numpy as np
import xgboost as xgb
from harness import Job, best_seconds, go_program, run_jobs, store
from metric_cases import Case

HAS_AVX512 = "avx512" in Path("/proc/cpuinfo").read_text()


def job(metric: str, case: Case, width: type = np.float32) -> Job:
    """Describe a case to a timer. Its arrays are stored in files, which the next job replaces."""
    arrays = {name: array for name, array in vars(case).items() if isinstance(array, np.ndarray)}
    types = {name: np.int64 if name == "groups" else width for name in arrays}
    paths = {name: store(f"score-{name}", array.astype(types[name])) for name, array in arrays.items()}
    return {"metric": metric, "params": case.params, "wide": width is np.float64, **paths}


def ours(jobs: list[Job]) -> list[Job]:
    return run_jobs([go_program("./bench/score")], jobs)


def boosters(metric: str, case: Case, threads: int) -> tuple[xgb.DMatrix, xgb.Booster, xgb.Booster]:
    """Return a matrix that is predicted as the case, a booster that scores it, and one with no metric."""
    matrix = xgb.DMatrix(np.zeros((case.rows, 1), np.float32), case.labels, group=case.groups, nthread=threads)
    matrix.set_info(base_margin=case.predictions, weight=case.weights)
    matrix.set_info(label_lower_bound=case.lower, label_upper_bound=case.upper)
    fixed = {"nthread": threads, "base_score": 0.5, "num_feature": 1, "num_target": case.predictions.size // case.rows}
    params = {name: json.loads(text) if text[0] == "[" else text for name, text in case.params.items()}
    scoring = xgb.Booster({**fixed, "eval_metric": metric, **params}, [matrix])
    return matrix, scoring, xgb.Booster({**fixed, "disable_default_eval_metric": True}, [matrix])


def logged(line: str) -> float:
    return float(line.rpartition(":")[2])


def xgboost(metric: str, case: Case) -> tuple[float, float]:
    """Return the time and value of a metric on one core: an evaluation's time, less that of one with no metric."""
    matrix, scoring, idle = boosters(metric, case, threads=1)
    lines: list[str] = []
    seconds = best_seconds(lambda: lines.append(scoring.eval(matrix)))
    if case.rows > 1000:  # below that, the call is most of the time and the difference is noise
        overhead = best_seconds(lambda: idle.eval(matrix))
        if overhead > max(0.05, seconds / 3):  # a small difference of slow calls needs more samples
            for _ in range(3):
                seconds = min(seconds, timeit.timeit(lambda: scoring.eval(matrix), number=1))
                overhead = min(overhead, timeit.timeit(lambda: idle.eval(matrix), number=1))
        seconds -= overhead
    return seconds, logged(lines[0])
