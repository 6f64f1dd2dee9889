"""Time the loading of model files against XGBoost, and measure its peak memory."""

from __future__ import annotations

import argparse
import os
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xgboost as xgb
from harness import ROOT, SCRATCH, Row, best_seconds, go_program, report, run_jobs, store

FEATURES, FIRST_ROWS = 20, 1000
# Trees grow to their full depth on noise, so few rows make a large model.
SHAPES: dict[str, tuple[int, dict[str, Any]]] = {
    "deep trees": (8000, {"max_depth": 14, "max_bin": 32}),
    "trees of depth 6": (1000, {"max_depth": 6, "max_bin": 32}),
}
FOREST = {"num_parallel_tree": 20, "subsample": 0.8, "eta": 0.02, "nthread": os.cpu_count()}


def model_file(shape: str, encoding: str, megabytes: int) -> Path:
    """Return a model of about the given size, training it on first use."""
    path = SCRATCH / f"load-{shape.replace(' ', '-')}-{megabytes}.{encoding}"
    if not path.exists():
        rows, params = SHAPES[shape]
        rng = np.random.default_rng(0)
        data = xgb.DMatrix(rng.standard_normal((rows, FEATURES)), rng.standard_normal(rows))
        round_bytes = len(xgb.train(FOREST | params, data, 1).save_raw(encoding))
        rounds = max(1, round(megabytes * 1e6 / round_bytes))
        path.write_bytes(xgb.train(FOREST | params, data, rounds).save_raw(encoding))
    return path


def compare(title: str, path: Path, target: float | None) -> tuple[Row, Row, str]:
    """Return the times of one file without and with a first prediction, and a line on its memory."""
    load = partial(xgb.Booster, {"nthread": 1}, model_file=path)
    booster = load()
    values = np.random.default_rng(1).standard_normal((FIRST_ROWS, booster.num_features()), dtype=np.float32)
    margins = partial(xgb.Booster.inplace_predict, data=values, predict_type="margin", validate_features=False)
    job = {
        "path": str(path),
        "values": store("load-values", values),
        "margins": store("load-margins", margins(booster)),
    }
    # A process for each file, so that its peak memory belongs to that file.
    [ours] = run_jobs([go_program("./bench/load")], [job])
    size = path.stat().st_size
    title = f"{title}, {'JSON' if path.suffix == '.json' else 'UBJSON'}, {size / 1e6:.2g} MB"
    peaks = [f"{ours[key] / 1e6:.0f} MB, {ours[key] / size:.2f}x" for key in ("peak_bytes", "first_bytes")]
    return (
        Row(title, ours["seconds"], best_seconds(load), target),
        Row(title, ours["first_seconds"], best_seconds(lambda: margins(load())), target),
        f"| {title} | {' | '.join(peaks)} |",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="models of 5 MB instead of 50")
    megabytes = 5 if parser.parse_args().quick else 50
    large = [
        compare(shape, model_file(shape, encoding, megabytes), 1) for shape in SHAPES for encoding in ("json", "ubj")
    ]
    loads, firsts, memory = zip(
        *large, compare("the cancer example", ROOT / "examples/data/cancer.json", None), strict=True
    )
    report("Loading a model", "XGBoost", loads)
    report(f"Loading a model and predicting {FIRST_ROWS:,} rows", "XGBoost", firsts)
    print("\n### Peak memory of the process, and its ratio to the file (target: under 3x)\n")
    print("| Case | Loaded | After predicting |\n|---|--:|--:|", *memory[: len(large)], sep="\n")


if __name__ == "__main__":
    main()
