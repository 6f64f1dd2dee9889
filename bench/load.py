"""Time the loading of model files against XGBoost, and measure its peak memory."""

from __future__ import annotations

import argparse
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xgboost as xgb
from harness import ROOT, SCRATCH, Row, best_seconds, go_program, report, run_jobs

FEATURES = 20
# Trees grow to their full depth on noise, so few rows make a large model.
SHAPES: dict[str, tuple[int, dict[str, Any]]] = {
    "deep trees": (8000, {"max_depth": 14, "max_bin": 32}),
    "trees of depth 6": (1000, {"max_depth": 6, "max_bin": 32}),
}
FOREST = {"num_parallel_tree": 20, "subsample": 0.8, "eta": 0.02}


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


def compare(title: str, path: Path, target: float | None) -> tuple[Row, str]:
    """Return the times of one file, and a line on its memory."""
    load = partial(xgb.Booster, {"nthread": 1}, model_file=path)
    booster = load()
    row = np.random.default_rng(1).standard_normal(booster.num_features(), dtype=np.float32)
    # A process for each file, so that its peak memory belongs to that file.
    [ours] = run_jobs([go_program("./bench/load")], [{"path": str(path), "row": row.tolist()}])
    leaves = booster.predict(xgb.DMatrix(row[None]), pred_leaf=True, validate_features=False)
    assert ours["leaves"] == leaves.ravel().tolist(), f"{path} is read differently"
    size, peak = path.stat().st_size, ours["peak_bytes"]
    title = f"{title}, {'JSON' if path.suffix == '.json' else 'UBJSON'}, {size / 1e6:.2g} MB"
    memory = f"| {title} | {peak / 1e6:.0f} MB | {peak / size:.2f}x |"
    return Row(title, ours["seconds"], best_seconds(load), target), memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="models of 5 MB instead of 50")
    megabytes = 5 if parser.parse_args().quick else 50
    large = [
        compare(shape, model_file(shape, encoding, megabytes), 1)
        for shape in SHAPES
        for encoding in ("json", "ubj")
    ]
    small, _ = compare("the cancer example", ROOT / "examples/data/cancer.json", None)
    report("Loading a model", "XGBoost", [row for row, _ in large] + [small])
    print("\n| Case | Peak memory of the process | Of the file's size (target: under 3x) |\n|---|--:|--:|")
    print("\n".join(memory for _, memory in large))


if __name__ == "__main__":
    main()
