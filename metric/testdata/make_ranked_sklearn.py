"""Write ranked_sklearn.json: seeded inputs with scikit-learn's answers for the metrics that sort."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn import metrics

Case = dict[str, Any]
ROWS = 40
rng = np.random.default_rng(0)


def areas(scores: np.ndarray, labels: np.ndarray, weights: np.ndarray | None) -> Case:
    roc = {"y_true": labels, "y_score": scores, "sample_weight": weights, "multi_class": "ovr"}
    by_class = labels.ndim < scores.ndim
    expected = {
        "auc": metrics.roc_auc_score(**roc, average="weighted" if by_class else "macro"),
        "auc-macro": metrics.roc_auc_score(**roc, average="macro"),
        "average-precision": metrics.average_precision_score(labels, scores, sample_weight=weights),
    }
    rows = {"predictions": scores, "labels": labels, "weights": weights, "targets": labels.size // ROWS}
    return {**rows, "expected": expected}


def curve(scores: np.ndarray, labels: np.ndarray, weights: np.ndarray | None) -> Case:
    options = {"sample_weight": weights, "drop_intermediate": False}
    false_rate, true_rate, thresholds = metrics.roc_curve(labels, scores, **options)
    precision = metrics.precision_recall_curve(labels, scores, **options)[0][::-1]
    return {
        "thresholds": thresholds[1:],
        "falseRate": false_rate,
        "trueRate": true_rate,
        "precision": precision,
    }


def classifiers(digits: int, weights: np.ndarray | None) -> Iterator[Case]:
    labels = rng.integers(0, 2, ROWS)
    scores = (labels + rng.standard_normal(ROWS)).round(digits)
    yield {**areas(scores, labels, weights), "curve": curve(scores, labels, weights)}
    several = rng.integers(0, 2, (ROWS, 3))
    yield areas((several + rng.standard_normal((ROWS, 3))).round(digits), several, weights)
    classes = rng.choice(3, ROWS, p=[0.5, 0.3, 0.2])
    counts = rng.multinomial(10**digits, softmax(np.eye(3)[classes] + rng.standard_normal((ROWS, 3)), axis=1))
    yield areas(counts / 10**digits, classes, weights)


def rankers(digits: int, weights: np.ndarray | None) -> Iterator[Case]:
    labels = rng.integers(0, 4, (5, 8)) * (np.arange(5) > 0)[:, None]
    scores = (labels / 4 + rng.standard_normal(labels.shape) / 2).round(digits)
    weights = None if weights is None else weights[:5]
    rows = {"predictions": scores, "labels": labels, "weights": weights, "groups": [8] * 5}
    expected = {f"ndcg@{k}-": metrics.ndcg_score(labels, scores, k=k, sample_weight=weights) for k in (1, 3, 8)}
    yield {**rows, "params": {"ndcg_exp_gain": "0", "ndcg_ties": "average"}, "expected": expected}


def main() -> None:
    lines = [
        json.dumps(case, default=lambda array: array.ravel().tolist(), separators=(",", ":"))
        for digits in (1, 4)
        for weights in (None, rng.uniform(0.1, 3, ROWS).round(2) * (np.arange(ROWS) % 9 < 8))
        for draw in (classifiers, rankers)
        for case in draw(digits, weights)
    ]
    Path(__file__).with_name("ranked_sklearn.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
