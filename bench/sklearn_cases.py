"""The metrics that scikit-learn has: an input for each, and the function that takes labels and predictions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from metric_cases import Maker, amounts, classes, counts, probabilities, with_params
from ranked_cases import binary
from sklearn import metrics

Peers = dict[str, tuple[Maker, Callable[..., Any]]]


def called(score: Callable[..., float]) -> Callable[..., float]:
    return lambda labels, chances: score(labels, chances > 0.5)


ADDITIVE: Peers = {
    "rmse": (amounts, metrics.root_mean_squared_error),
    "rmsle": (amounts, metrics.root_mean_squared_log_error),
    "mae": (amounts, metrics.mean_absolute_error),
    "mape": (amounts, metrics.mean_absolute_percentage_error),
    "logloss": (probabilities, metrics.log_loss),
    "error": (probabilities, called(metrics.zero_one_loss)),
    "gamma-deviance": (amounts, metrics.mean_gamma_deviance),
    "quantile": (with_params(counts, quantile_alpha="0.5"), metrics.mean_pinball_loss),
    "mse": (amounts, metrics.mean_squared_error),
    "r2": (amounts, metrics.r2_score),
    "brier": (probabilities, metrics.brier_score_loss),
    "accuracy": (probabilities, called(metrics.accuracy_score)),
    "precision": (probabilities, called(metrics.precision_score)),
    "recall": (probabilities, called(metrics.recall_score)),
    "f1": (probabilities, called(metrics.f1_score)),
}
RANKED: Peers = {
    "auc": (binary, metrics.roc_auc_score),
    "average-precision": (binary, metrics.average_precision_score),
    "auc-macro": (partial(classes, count=3), partial(metrics.roc_auc_score, multi_class="ovr")),
}
