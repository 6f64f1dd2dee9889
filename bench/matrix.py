"""Every metric and kind of model, through Go, Node and the command, at three sizes, beside the fastest peer."""

from __future__ import annotations

import argparse
import json
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import model_cases
import numpy as np
import pyarrow as pa
import pyarrow.csv
from chart import SIZES, Line, draw, print_table
from commands import PEER, PROGRAM, run
from harness import ROOT, SCRATCH, best_seconds
from javascript import javascript, stored
from metric_cases import ELEMENTWISE, MULTI_CLASS, SURVIVAL, Case, Maker
from ranked_cases import SORTED
from scoring import job, ours, xgboost
from sklearn_cases import ADDITIVE, RANKED

import predict

IN_XGBOOST = [*ELEMENTWISE, *MULTI_CLASS, *SURVIVAL, *SORTED]
ONLY_IN_SKLEARN = {name: peer for name, peer in (ADDITIVE | RANKED).items() if name not in dict(IN_XGBOOST)}
# Wide rows are fewer, to fit in memory.
MOST_VALUES = 10_000_000 * 50
# Beyond this XGBoost takes minutes to predict, so its time is scaled up from here, and commands go no further.
MOST_PEER_ROWS = 1_000_000


def write_csv(path: Path, columns: dict[str, np.ndarray]) -> str:
    pa.csv.write_csv(pa.table(columns), path)
    return str(path)


def score_by_command(metric: str, case: Case, library: str) -> float:
    predictions = {f"p{i}": column for i, column in enumerate(case.predictions.reshape(case.rows, -1).T)}
    truth = {name: array for name in ("labels", "lower", "upper") if (array := getattr(case, name)) is not None}
    columns = {name: array.astype(np.float32) for name, array in (predictions | truth).items()}
    if case.groups is not None:
        columns["groups"] = np.repeat(np.arange(len(case.groups)), case.groups)
    path = SCRATCH / f"matrix-{case.title(metric)}-{case.rows}.csv"
    names = {"labels": "label", "lower": "label-lower", "upper": "label-upper", "groups": "group"}
    flags = [f"--{flag}={name}" for name, flag in names.items() if name in columns]
    flags += [f"--prediction={','.join(predictions)}", *(f"--param={key}={text}" for key, text in case.params.items())]
    answer = run(PROGRAM, "score", write_csv(path, columns), "--metric", metric, "--float32", "--json", *flags)
    peer = run(*PEER, "quickest_score", str(path), metric, library, json.dumps(case.params), once=True)
    path.unlink()
    value = json.loads(answer["output"])["metrics"][metric]
    assert math.isclose(value, float(peer["output"]), rel_tol=1e-4), (metric, answer, peer)
    return float(peer["seconds"] / answer["seconds"])


def score(metric: str, make: Maker) -> Line:
    line = Line("Metrics", make(100).title(metric))
    for rows in SIZES:
        case, library = make(rows), "scikit-learn" if metric in ONLY_IN_SKLEARN else "XGBoost"
        if library == "XGBoost":
            seconds, value = xgboost(metric, case)
        else:
            call = partial(ONLY_IN_SKLEARN[metric][1], case.labels, case.predictions)
            seconds, value = best_seconds(call), call()
        task = job(metric, case)
        with javascript("Node") as in_node:
            for interface, answer in (("Go", ours([task])[0]), ("Node", in_node(task))):
                assert math.isclose(answer["value"], value, rel_tol=1e-4), (metric, answer, value)
                line.ratios[interface, rows] = seconds / answer["seconds"]
        line.ratios["Command", rows] = score_by_command(metric, case, library)
    return line


def predict_by_command(case: model_cases.Case, rows: int) -> float:
    values = model_cases.rows(case, min(rows, model_cases.ROWS))
    path = SCRATCH / f"matrix-{case.name}-{rows}.csv"
    paths = [write_csv(path, {f"f{i}": column for i, column in enumerate(values.T)})] * (rows // len(values))
    model, outputs = str(model_cases.model_path(case)), [str(path.with_suffix(f".{side}")) for side in ("ours", "peer")]
    answer = run(PROGRAM, "predict", model, *paths, "--output", outputs[0])
    peer = run(*PEER, "quickest_predict", model, outputs[1], *paths, once=True)
    got, want = (np.array(pa.csv.read_csv(output).columns) for output in outputs)
    np.testing.assert_allclose(got, want, rtol=1e-6)
    for written in (paths[0], *outputs):
        Path(written).unlink()
    return float(peer["seconds"] / answer["seconds"])


def predict_with(case: model_cases.Case) -> Line:
    """The timers fail unless every margin has XGBoost's bits."""
    line = Line("Prediction", case.title)
    for size in SIZES:
        if case.entries:  # only Go takes a sparse matrix, and its timer does not repeat the rows of one
            if size <= model_cases.ROWS:
                seconds = model_cases.xgboost_seconds(case, model_cases.rows(case)[:size])
                line.ratios["Go", size] = seconds / predict.ours(case, size, size)["seconds"]
            continue
        rows = min(size, MOST_VALUES // max(50, case.features))
        distinct, timed = min(rows, model_cases.ROWS), min(rows, MOST_PEER_ROWS)
        values = np.tile(model_cases.rows(case, distinct), (timed // distinct, 1))
        seconds = model_cases.xgboost_seconds(case, values) * rows / timed
        line.ratios["Go", size] = seconds / predict.ours(case, rows, rows)["seconds"]
        with javascript("Node") as in_node:
            answer = in_node(stored(case, distinct, distinct) | {"copies": rows // distinct})
        line.ratios["Node", size] = seconds / answer["seconds"]
        line.ratios["Command", size] = predict_by_command(case, timed)
    return line


def measure(chosen: list[str] | None) -> Iterator[Line]:
    for metric, make in [*IN_XGBOOST, *((name, make) for name, (make, _) in ONLY_IN_SKLEARN.items())]:
        if not chosen or metric in chosen:
            yield score(metric, make)
    for case in model_cases.CASES.values():
        if not chosen or case.name in chosen:
            yield predict_with(case)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="metrics, or models of model_cases.py")
    draw(print_table(measure(parser.parse_args().only)), ROOT / "dist" / "speed.png")
    print("\nPrediction at 10M: XGBoost's time is ten times that of 1M rows, and the commands take 1M rows.")


if __name__ == "__main__":
    main()
