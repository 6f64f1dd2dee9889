"""The models that benchmarks predict with: trained once by XGBoost on seeded data, then kept.

Run this file to train them all ahead of time.
"""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import xgboost as xgb
from harness import SCRATCH, best_seconds
from scipy.sparse import csr_matrix

ROWS = 100_000
SIGNAL_FEATURES = 50
FOREST = {
    "num_parallel_tree": 100,
    "subsample": 0.8,
    "colsample_bynode": 0.3,
    "eta": 1,
    "min_child_weight": 0.25,
}


@dataclass(frozen=True)
class Case:
    """A kind of model and of data."""

    name: str
    title: str
    depth: int = 6
    rounds: int = 200
    features: int = 50
    missing: float = 0.0
    categorical: int = 0  # this many leading features hold category codes
    categories: tuple[int, ...] = (4, 12, 30, 60, 200)  # of those features, in turn
    entries: int = 0  # in a row of a sparse matrix; 0 for a dense one
    outputs: int = 1
    training_rows: int = 50_000
    params: dict[str, Any] = field(default_factory=dict, compare=False)


CASES = {
    case.name: case
    for case in (
        Case("depth6", "depth 6", training_rows=ROWS),
        Case("depth6-missing", "depth 6, 10% missing", missing=0.1, training_rows=ROWS),
        Case("depth10", "depth 10", depth=10, training_rows=ROWS),
        Case("depth10-missing", "depth 10, 10% missing", depth=10, missing=0.1, training_rows=ROWS),
        Case("trees100", "100 trees", rounds=100),
        Case("categories", "categories", categorical=15, missing=0.1),
        Case(
            "classes10",
            "10 classes",
            rounds=30,
            outputs=10,
            params={"objective": "multi:softprob", "num_class": 10},
        ),
        Case("trees1000", "1,000 trees", rounds=1000),
        # glibc misrounds the logarithm of the base score that XGBoost would estimate here.
        Case("features500", "500 features", features=500, training_rows=20_000, params={"base_score": 0.5}),
        Case(
            "vector-leaves",
            "vector leaves of 4",
            rounds=100,
            outputs=4,
            training_rows=20_000,
            params={"objective": "reg:squarederror", "multi_strategy": "multi_output_tree"},
        ),
        Case("dart", "dart", rounds=100, training_rows=10_000, params={"rate_drop": 0.05}),
        Case("thresholds", "4,096 bins", depth=8, features=20, missing=0.1, params={"max_bin": 4096}),
        Case(
            "lopsided",
            "255 leaves, any depth",
            depth=0,
            params={"grow_policy": "lossguide", "max_leaves": 255},
        ),
        Case("categories3000", "3,000 categories", rounds=50, categorical=2, categories=(3000,)),
        Case("stumps", "stumps", depth=1, rounds=500, training_rows=20_000),
        Case("depth3", "20 trees of depth 3", depth=3, rounds=20, training_rows=20_000),
        Case("depth20", "depth 20", depth=20, rounds=30, params={"objective": "reg:squarederror"}),
        Case("forest", "random forest, depth 14", depth=14, rounds=1, training_rows=20_000, params=FOREST),
        Case(
            "sparse",
            "5,000 sparse features",
            features=5000,
            entries=50,
            training_rows=20_000,
            params={"max_bin": 8},
        ),
    )
}


def features(case: Case, count: int, seed: int) -> Any:
    """Return float32 rows: an array with NaN for missing values, or a CSR matrix."""
    rng = np.random.default_rng(seed)
    if case.entries:
        # As with words, the early columns are the common ones.
        columns = (case.features * rng.random(count * case.entries) ** 3).astype(np.int32)
        offsets = np.arange(count + 1, dtype=np.int32) * case.entries
        matrix = csr_matrix((rng.random(len(columns), dtype=np.float32), columns, offsets), (count, case.features))
        matrix.sum_duplicates()
        return matrix
    values = rng.standard_normal((count, case.features), dtype=np.float32)
    for column in range(case.categorical):
        values[:, column] = rng.integers(0, case.categories[column % len(case.categories)], count)
    if case.missing:
        values[rng.random(values.shape, dtype=np.float32) < case.missing] = np.nan
    return values


def labels(case: Case, values: Any) -> np.ndarray:
    """Return noisy labels that depend on many features and on their products."""
    rng = np.random.default_rng(0)
    if case.entries:
        scores = values @ rng.standard_normal(case.features)
        return np.asarray(scores > np.median(scores), dtype=np.float32)
    signal = np.nan_to_num(values[:, :SIGNAL_FEATURES], nan=0.5)
    signal[:, : case.categorical] = 1.4 * np.sin(signal[:, : case.categorical] * 12.9898)
    terms = np.hstack([np.sin(2 * signal), signal * np.roll(signal, 1, axis=1)])
    scores = terms @ rng.standard_normal((terms.shape[1], case.outputs)) + 3 * rng.standard_normal((len(values), 1))
    if "num_class" in case.params:
        return np.asarray(scores.argmax(axis=1), dtype=np.float32)
    return np.asarray(scores if case.outputs > 1 else scores[:, 0] > 0, dtype=np.float32)


def rows(case: Case, count: int = ROWS) -> Any:
    """Return rows to predict, which training has not seen."""
    return features(case, count, seed=2)


def model_path(case: Case) -> Path:
    """Return the model's JSON file, training it on first use."""
    path = SCRATCH / f"model-{case.name}.json"
    if not path.exists():
        values = features(case, case.training_rows, seed=1)
        types = ["c"] * case.categorical + ["q"] * (case.features - case.categorical)
        data = xgb.DMatrix(values, labels(case, values), feature_types=types, enable_categorical=True)
        params = {
            "objective": "binary:logistic",
            "max_depth": case.depth,
            "eta": 0.1,
            "nthread": os.cpu_count(),
        }
        partial = path.with_suffix(f".{os.getpid()}.json")
        xgb.train(params | case.params, data, case.rounds).save_model(partial)
        partial.replace(path)
    return path


@cache
def booster(case: Case) -> xgb.Booster:
    return xgb.Booster({"nthread": 1}, model_file=model_path(case))


def margins(case: Case, values: Any) -> np.ndarray:
    """Return XGBoost's margins, flat."""
    return np.ravel(booster(case).inplace_predict(values, predict_type="margin"))


def xgboost_seconds(case: Case, values: Any) -> float:
    """Time `inplace_predict`, output transform included."""
    model = booster(case)
    return best_seconds(lambda: model.inplace_predict(values))


if __name__ == "__main__":
    for listed in CASES.values():
        print(model_path(listed), flush=True)
