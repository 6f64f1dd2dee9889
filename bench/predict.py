"""Prediction on the CPU against XGBoost. The timer fails unless every margin has XGBoost's bits."""

from __future__ import annotations

import ctypes
import json
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import xgboost as xgb
from harness import Job, Row, best_seconds, go_program, report, run_jobs, store
from model_cases import CASES, ROWS, Case, booster, margins, model_path, rows, xgboost_seconds

MAIN_TARGETS = {"depth6": 5, "depth6-missing": 5, "depth10": 3, "depth10-missing": 3}
OTHER_TARGET = 2
DENSE = [case for case in CASES.values() if not case.entries]
# Short calls take turns on different rows, so that neither side's branches are learnt by heart.
TURNS = 32


@cache
def stored(case: Case) -> Job:
    values = rows(case)
    arrays = {"margins": margins(case, values), "values": values}
    if case.entries:
        arrays |= {"values": values.data, "offsets": values.indptr, "indices": values.indices}
    paths = {name: store(f"predict-{case.name}-{name}", array) for name, array in arrays.items()}
    return paths | {"model": str(model_path(case))}


def ours(case: Case, count: int, batch: int, threads: int = 1, isa: str = "") -> Job:
    job = stored(case) | {"rows": count, "batch": batch, "threads": threads, "isa": isa}
    return run_jobs([go_program("./bench/predict")], [job])[0]


def compare(title: str, peer: str, timed: Sequence[tuple[Case, int, int, float, float]]) -> None:
    """Report each (case, rows, batch, peer's seconds, target), and again on AVX2 if AVX-512 ran."""
    by_isa: dict[str, list[Row]] = {}
    for case, count, batch, seconds, target in timed:
        answers = [ours(case, count, batch)]
        if answers[0]["isa"] == "avx512":
            answers.append(ours(case, count, batch, isa="avx2"))
        for answer in answers:
            by_isa.setdefault(answer["isa"], []).append(Row(case.title, answer["seconds"], seconds, target))
    for isa, table in by_isa.items():
        report(f"{title} ({isa})", peer, table)


def whole_tables() -> None:
    timed = [
        (case, ROWS, ROWS, xgboost_seconds(case, rows(case)), MAIN_TARGETS.get(case.name, OTHER_TARGET))
        for case in CASES.values()
    ]
    compare(f"Predicting {ROWS:,} rows on one core", "XGBoost", timed)


def two_cores() -> None:
    table = []
    for case in (CASES[name] for name in MAIN_TARGETS):
        one, two = (ours(case, ROWS, ROWS, threads)["seconds"] for threads in (1, 2))
        table.append(Row(case.title, two, one, 1.8))
    report("Two cores against one", "xgeval, one core", table)


def batch_seconds(case: Case, size: int) -> float:
    model, values = booster(case), rows(case, TURNS * size)
    batches = [values[start : start + size] for start in range(0, TURNS * size, size)]
    return best_seconds(lambda: [model.inplace_predict(batch) for batch in batches]) / TURNS


def small_batches() -> None:
    usual = [CASES[name] for name in (*MAIN_TARGETS, "categories", "classes10", "trees1000", "features500")]
    for size in (16, 256):
        timed = [(case, TURNS * size, size, batch_seconds(case, size), OTHER_TARGET) for case in usual]
        compare(f"Predicting {size} rows", "XGBoost", timed)


def c_interface_seconds(case: Case) -> float:
    """Time XGBoosterPredictFromDense on one row, less what it costs to call C from Python."""
    library: Any = xgb.core._LIB
    values = rows(case, TURNS)
    proxy = ctypes.c_void_p()
    library.XGProxyDMatrixCreate(ctypes.byref(proxy))
    config = {"type": 0, "training": False, "iteration_begin": 0, "iteration_end": 0, "strict_shape": False}
    settings = json.dumps(config | {"missing": float("nan"), "cache_id": 0}).encode()
    outputs = [ctypes.byref(ctypes.c_uint64()) for _ in ("shape", "dimensions", "result")]
    calls = [
        (booster(case).handle, json.dumps(row.__array_interface__).encode(), settings, proxy, *outputs)
        for row in np.split(values, TURNS)
    ]
    if library.XGBoosterPredictFromDense(*calls[0]) != 0:
        raise RuntimeError(library.XGBGetLastError())
    # XGBGetLastError does next to nothing, and ignores the arguments.
    busy = best_seconds(lambda: [library.XGBoosterPredictFromDense(*call) for call in calls])
    idle = best_seconds(lambda: [library.XGBGetLastError(*call) for call in calls])
    return (busy - idle) / TURNS


def one_row() -> None:
    table = [Row(case.title, ours(case, TURNS, 1)["seconds"], c_interface_seconds(case), 3) for case in DENSE]
    report("Predicting one row", "XGBoost's C interface", table)


def main() -> None:
    whole_tables()
    two_cores()
    small_batches()
    one_row()


if __name__ == "__main__":
    main()
