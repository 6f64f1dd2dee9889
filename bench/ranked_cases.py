"""Seeded inputs for the metrics that sort."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from metric_cases import Case, Maker
from scipy.special import expit

# Each turns a margin into a score.
SCORES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "probabilities": expit,
    "margins": lambda margin: margin,
    "skewed to 0": lambda margin: expit(2 * margin - 9),
    "skewed to 1": lambda margin: expit(margin + 9),
    "101 scores": lambda margin: expit(margin).round(2),
    "90% one score": lambda margin: expit(np.maximum(margin, 2.9)),
    "sorted": lambda margin: np.sort(expit(margin)),
}


def binary(rows: int, scores: str = "probabilities") -> Case:
    rng = np.random.default_rng(0)
    latent = 2 * rng.standard_normal(rows)
    return Case(SCORES[scores](latent + rng.standard_normal(rows)), rng.random(rows) < expit(latent))


def queries(rows: int, least: int, most: int, grades: int) -> Case:
    rng = np.random.default_rng(0)
    ends = np.cumsum(rng.integers(least, most + 1, rows // least))
    labels = rng.binomial(grades - 1, 0.25, rows)
    sizes = np.diff(ends[ends < rows], prepend=0, append=rows)
    return Case(labels / grades + rng.standard_normal(rows), labels, groups=sizes)


def survival(rows: int) -> Case:
    rng = np.random.default_rng(0)
    hazards = np.exp(rng.standard_normal(rows))
    return Case(hazards, rng.exponential(1 / hazards) * np.where(rng.random(rows) < 0.7, 1, -1) + 1e-6)


SORTED: list[tuple[str, Maker]] = [
    *[(name, binary) for name in ("auc", "aucpr", "ams@0.15")],
    ("ndcg@10", lambda rows: queries(rows, 10, 100, 5)),
    *[(name, lambda rows: queries(rows, 10, 100, 2)) for name in ("map", "pre")],
    ("cox-nloglik", survival),
]
