"""Write sklearn.json: scikit-learn's answers for the additive metrics that XGBoost lacks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import sklearn
from sklearn import metrics

from common import Array, argument_parser, write_json
from exact import Case

ROWS = 41
COUNTED = {"precision": metrics.precision_score, "recall": metrics.recall_score, "f1": metrics.f1_score}
Answer = tuple[str, str, Array, Array, float]  # metric, name, predictions, labels, value


def regression(random: Any, weights: Array) -> Iterator[Answer]:
    y, noise = random.normal(size=(2, ROWS, 3)).round(3)
    for name, p, labels in (
        ("one_target", (y + noise / 2)[:, 0], y[:, 0]),
        ("three_targets", y + noise / 2, y),
        ("large_mean", (1e7 + y + noise)[:, 0], 1e7 + y[:, 0]),
        ("constant_missed", noise[:, 0], np.zeros(ROWS)),
        ("constant_hit", np.ones(ROWS), np.ones(ROWS)),
    ):
        yield "mse", name, p, labels, metrics.mean_squared_error(labels, p, sample_weight=weights)
        yield "r2", name, p, labels, metrics.r2_score(labels, p, sample_weight=weights)


def counted(suffix: str, name: str, p: Array, y: Array, called: Array, weights: Array) -> Iterator[Answer]:
    options = {"average": "macro" if p.ndim > 1 else "binary", "zero_division": 0, "sample_weight": weights}
    yield "accuracy" + suffix, name, p, y, metrics.accuracy_score(y, called, sample_weight=weights)
    for metric, score in COUNTED.items():
        yield metric + suffix, name, p, y, score(y, called, **options)


def classification(random: Any, weights: Array) -> Iterator[Answer]:
    p = random.random((ROWS, 3)).round(1)
    y = (random.random((ROWS, 3)) < p).astype(int)
    yield (
        "brier",
        "binary",
        p[:, 0],
        y[:, 0],
        metrics.brier_score_loss(y[:, 0], p[:, 0], sample_weight=weights),
    )
    for suffix, threshold in (("", 0.5), ("@0.7", 0.7), ("@1", 1)):
        yield from counted(suffix, "binary", p[:, 0], y[:, 0], p[:, 0] > threshold, weights)
    yield from counted("", "multi_label", p, y, p > 0.5, weights)
    scores, classes = random.random((ROWS, 5)).round(1), random.integers(4, size=ROWS)
    yield from counted("", "class_only_predicted", scores, classes, scores.argmax(axis=1), weights)
    scores = scores * [1, 1, 1, 0, 0]
    yield from counted("", "class_unused", scores, classes, scores.argmax(axis=1), weights)


def main() -> None:
    args = argument_parser(__doc__).parse_args()
    random = np.random.default_rng(args.state)
    cases: list[Case] = []
    for suffix, weights in (("", None), ("_weighted", random.uniform(0.1, 3, ROWS).round(2))):
        for metric, name, p, y, value in (*regression(random, weights), *classification(random, weights)):
            columns = {"predictions": p, "labels": y, "weights": [] if weights is None else weights}
            cases.append(
                {"id": f"{metric}/{name}{suffix}", "metric": metric, "params": {}, "width": 64}
                | {key: np.ravel(values).tolist() for key, values in columns.items()}
                | {"rows": ROWS, "targets": y.size // ROWS, "expected": float(value), "tolerance": 1e-12}
            )
    write_json(args.out / "sklearn.json", {"sklearn_version": sklearn.__version__, "cases": cases})


if __name__ == "__main__":
    main()
