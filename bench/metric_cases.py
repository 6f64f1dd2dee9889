"""Seeded inputs for the metrics that add up a loss."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import expit, softmax


@dataclass(frozen=True)
class Case:
    """A metric's input. Weights are per group if there are groups; bounds stand in for labels."""

    predictions: np.ndarray
    labels: np.ndarray | None = None
    weights: np.ndarray | None = None
    groups: np.ndarray | None = None
    lower: np.ndarray | None = None
    upper: np.ndarray | None = None
    params: dict[str, str] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return len(self.predictions)

    def title(self, metric: str) -> str:
        words = [metric, self.params.get("aft_loss_distribution"), None if self.weights is None else "weighted"]
        return ", ".join(filter(None, words))

    def weighted(self) -> Case:
        count = self.rows if self.groups is None else len(self.groups)
        return replace(self, weights=np.random.default_rng(1).uniform(0.1, 4, count))


def amounts(rows: int) -> Case:
    rng = np.random.default_rng(0)
    means = np.exp(rng.standard_normal(rows))
    return Case(means, rng.gamma(4, means / 4))


def counts(rows: int) -> Case:
    rng = np.random.default_rng(0)
    means = np.exp(rng.standard_normal(rows))
    return Case(means, rng.poisson(means))


def probabilities(rows: int) -> Case:
    rng = np.random.default_rng(0)
    chances = expit(2 * rng.standard_normal(rows))
    return Case(chances, rng.random(rows) < chances)


def classes(rows: int, count: int = 10) -> Case:
    rng = np.random.default_rng(0)
    labels = rng.permutation(np.arange(rows) % count)
    margins = rng.standard_normal((rows, count), np.float32)
    margins[np.arange(rows), labels] += 1.5
    return Case(softmax(margins, axis=1), labels)


def intervals(rows: int) -> Case:
    """Half are events; the rest are censored on the right, on the left or on both sides."""
    rng = np.random.default_rng(0)
    margins = rng.standard_normal(rows)
    times, kinds = np.exp(margins + rng.standard_normal(rows)), rng.choice(4, rows, p=[0.5, 0.3, 0.1, 0.1])
    return Case(margins, lower=times * np.take([1, 1, 0, 0.5], kinds), upper=times * np.take([1, np.inf, 1, 2], kinds))


Maker = Callable[[int], Case]


def with_params(make: Maker, **params: str) -> Maker:
    return lambda rows: replace(make(rows), params=params)


ELEMENTWISE: list[tuple[str, Maker]] = [
    *[(name, amounts) for name in ("rmse", "rmsle", "mae", "mape", "mphe")],
    *[(name, probabilities) for name in ("logloss", "error")],
    *[(name, counts) for name in ("poisson-nloglik", "tweedie-nloglik@1.5")],
    *[(name, amounts) for name in ("gamma-deviance", "gamma-nloglik")],
    ("quantile", with_params(amounts, quantile_alpha="0.9")),
    ("expectile", with_params(amounts, expectile_alpha="0.9")),
]
MULTI_CLASS: list[tuple[str, Maker]] = [("mlogloss", classes), ("merror", classes)]
SURVIVAL: list[tuple[str, Maker]] = [
    *[("aft-nloglik", with_params(intervals, aft_loss_distribution=d)) for d in ("normal", "logistic", "extreme")],
    ("interval-regression-accuracy", intervals),
]
