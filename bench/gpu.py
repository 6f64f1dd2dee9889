"""Time the CUDA back end beside XGBoost's CUDA build on the same GPU, and check that the results agree."""

from __future__ import annotations

import argparse
import math
from collections.abc import Callable
from functools import cache, partial

import cupy as cp
import model_cases
import numpy as np
import xgboost as xgb
from harness import SCRATCH, Job, Row, best_seconds, duration, report, run_jobs, store
from metric_cases import ELEMENTWISE, MULTI_CLASS, SURVIVAL, Case, classes, probabilities
from scoring import logged

# Sums cost the same on rows that repeat, and those are quicker to make. Rows that are sorted all differ.
DISTINCT_ROWS = 1_000_000
METRIC_ROWS, SORTED_ROWS, TREE_VALUES = 128_000_000, 32_000_000, 4_000_000 * 50
TREE_TARGETS = {"depth6": 4, "depth6-missing": 4, "depth10": 2, "depth10-missing": 2}
OTHER_TREES = ["categories", "classes10", "trees1000", "features500", "lopsided"]


def device_seconds(call: Callable[[], object]) -> float:
    return best_seconds(lambda: (call(), cp.cuda.runtime.deviceSynchronize()))


def copy_bandwidth() -> float:
    """Return the bytes that a large copy on the device reads and writes in a second."""
    source = cp.random.random(1 << 30, cp.float32)
    target = cp.empty_like(source)
    return float(2 * source.nbytes / device_seconds(lambda: target.data.copy_from_device(source.data, source.nbytes)))


def arrays_of(case: Case) -> dict[str, np.ndarray]:
    return {name: array.astype(np.float32) for name, array in vars(case).items() if isinstance(array, np.ndarray)}


def on_device(array: np.ndarray, repeats: int) -> cp.ndarray:
    return cp.concatenate([cp.asarray(array)] * repeats)


def xgboost_metric(metric: str, case: Case, repeats: int) -> tuple[float, float]:
    """Return the time and value of a metric: an evaluation's time, less that of one with no metric."""
    fields = {"predictions": "base_margin", "labels": "label", "weights": "weight"}
    info = {fields.get(name, f"label_{name}_bound"): on_device(a, repeats) for name, a in arrays_of(case).items()}
    matrix = xgb.DMatrix(cp.zeros((case.rows * repeats, 1), cp.float32), **info)
    fixed = {
        "device": "cuda",
        "base_score": 0.5,
        "num_feature": 1,
        "num_target": case.predictions.size // case.rows,
    }
    scoring = xgb.Booster({**fixed, "eval_metric": metric, **case.params}, [matrix])
    idle = xgb.Booster({**fixed, "disable_default_eval_metric": True}, [matrix])
    value = logged(scoring.eval(matrix))
    return device_seconds(lambda: scoring.eval(matrix)) - device_seconds(lambda: idle.eval(matrix)), value


class Metrics:
    """Cases for which one run of the timer answers."""

    def __init__(self) -> None:
        self.cases: list[Case] = []
        self.jobs: list[Job] = []

    def add(self, metric: str, case: Case, rows: int, host: bool = False) -> None:
        for each in (case, case.weighted()):
            paths = {name: store(f"gpu-{len(self.jobs)}-{name}", array) for name, array in arrays_of(each).items()}
            options = {"repeats": rows // case.rows, "host": host and each is case}
            self.cases.append(each)
            self.jobs.append({"metric": metric, "params": case.params, **paths, **options})

    def compare(self, timer: str, title: str, target: float | None, bandwidth: float | None = None) -> list[Job]:
        """Print a table. With a bandwidth, reading at 80% of it also meets the target."""
        answers = run_jobs([timer], self.jobs)
        print(f"\n### {title}\n\n| Case | xgeval | XGBoost | Ratio | Read at | Target |")
        print("|---|--:|--:|--:|--:|---|")
        for case, job, answer in zip(self.cases, self.jobs, answers, strict=True):
            metric, ours = job["metric"], answer["resident"]
            rate = sum(array.nbytes for array in arrays_of(case).values()) * job["repeats"] / ours
            peer, ratio = "lacks it |", 0.0
            if metric != "expectile" or xgb.__version__ >= "3.3":
                seconds, value = xgboost_metric(metric, case, job["repeats"])
                assert math.isclose(answer["value"], value, rel_tol=1e-4), (metric, answer, value)
                peer, ratio = f"{duration(seconds)} | {seconds / ours:.1f}x", seconds / ours
            read = f"{rate / 1e12:.2f} TB/s" + (f", {rate / bandwidth:.0%}" if bandwidth else "")
            met = target and (ratio >= target or rate >= 0.8 * (bandwidth or math.inf))
            verdict = "" if target is None else "met" if met else "missed"
            print(
                f"| {case.title(metric)} | {duration(ours)} | {peer} | {read} | {verdict} |",
                flush=True,
            )
        return answers


def sums(timer: str) -> None:
    bandwidth, elementwise = copy_bandwidth(), Metrics()
    print(f"\nA copy on the device reads and writes {bandwidth / 1e12:.2f} TB/s.")
    for metric, make in ELEMENTWISE:
        elementwise.add(metric, make(DISTINCT_ROWS), METRIC_ROWS, host=metric in ("rmse", "logloss"))
    answers = elementwise.compare(timer, f"{METRIC_ROWS:,} resident rows", 3, bandwidth)
    streamed = [(job["metric"], answer) for job, answer in zip(elementwise.jobs, answers, strict=True) if job["host"]]
    rows = [Row(metric, answer["host"], answer["plain_copy"], 3) for metric, answer in streamed]
    report(f"{METRIC_ROWS:,} rows from host slices", "Plain copy", rows)


def others(timer: str) -> None:
    listed = Metrics()
    for metric, make in [*MULTI_CLASS, *SURVIVAL]:
        listed.add(metric, make(DISTINCT_ROWS), SORTED_ROWS)
    listed.compare(timer, f"10 classes and survival, {SORTED_ROWS:,} resident rows", None)


def areas(timer: str) -> None:
    binary, multi_class, case = Metrics(), Metrics(), probabilities(SORTED_ROWS)
    for metric in ("auc", "aucpr"):
        binary.add(metric, case, SORTED_ROWS)
    binary.compare(timer, f"Areas, {SORTED_ROWS:,} resident rows", 2)
    multi_class.add("auc", classes(SORTED_ROWS // 10), SORTED_ROWS // 10)
    multi_class.compare(timer, f"Areas of 10 classes, {SORTED_ROWS // 10:,} resident rows", None)


def tree_job(case: model_cases.Case) -> Job:
    values = model_cases.rows(case, model_cases.ROWS * 50 // case.features)
    paths = {
        "values": store(f"gpu-{case.name}", values),
        "margins": str(SCRATCH / f"gpu-{case.name}-margins"),
    }
    return {"model": str(model_cases.model_path(case)), "repeats": TREE_VALUES // values.size, **paths}


@cache
def host_buffer() -> np.ndarray:
    return np.empty(TREE_VALUES, np.float32)


def compare_trees(case: model_cases.Case, job: Job, answer: Job) -> tuple[Row, Row]:
    """Return the rows for resident data, and for data and predictions on the host."""
    distinct = np.fromfile(job["values"], np.float32).reshape(-1, case.features)
    margins = np.fromfile(job["margins"], np.float32)
    assert np.array_equal(margins, model_cases.margins(case, distinct)), f"{case.name}: the margins differ"
    booster = xgb.Booster(model_file=job["model"])
    booster.set_param({"device": "cuda"})
    resident = on_device(distinct, job["repeats"])
    host = resident.get(out=host_buffer().reshape(resident.shape))
    title = case.title + ("" if case.features == 50 else f", {len(host):,} rows")
    seconds = device_seconds(partial(booster.inplace_predict, resident))
    from_host = best_seconds(lambda: booster.inplace_predict(cp.asarray(host)).get())
    return Row(title, answer["resident"], seconds, TREE_TARGETS.get(case.name)), Row(title, answer["host"], from_host)


def trees(timer: str) -> None:
    cases = [model_cases.CASES[name] for name in [*TREE_TARGETS, *OTHER_TREES]]
    jobs = [tree_job(case) for case in cases]
    resident, host = zip(*map(compare_trees, cases, jobs, run_jobs([timer], jobs)), strict=True)
    report("Trees, 4,000,000 resident rows", "XGBoost", resident)
    report("Trees, 4,000,000 rows from the host and back", "XGBoost", host)


def main() -> None:
    parts = {part.__name__: part for part in (sums, others, areas, trees)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("timer", help="bench/gpu, built with the tag cuda")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    print(f"{cp.cuda.runtime.getDeviceProperties(0)['name'].decode()}, XGBoost {xgb.__version__}")
    for name in arguments.only:
        parts[name](arguments.timer)


if __name__ == "__main__":
    main()
