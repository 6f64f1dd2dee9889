"""The metrics that average a loss, as xgeval defines them, in 60-digit arithmetic."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

import mpmath as mp
import numpy as np

mp.mp.dps = 60

Case = dict[str, Any]
Real = Any  # mpmath's numbers carry no types


def family(case: Case) -> str:
    return str(case["metric"]).split("@")[0].rstrip("-")


def rounded(case: Case, value: float | str) -> Real:
    """Return the exact value of a number once it is rounded to the width of the case."""
    return mp.mpf(float(value) if case.get("width") == 64 else float(np.float32(value)))


def column(case: Case, key: str) -> list[Real]:
    return [rounded(case, value) for value in case.get(key, [])]


def pair_terms(case: Case, p: Real, y: Real, alpha: Real) -> list[Real]:
    """Return the loss as the terms of its most stable form."""
    kind, d = family(case), y - p
    floor, epsilon = rounded(case, 1e-16), rounded(case, 1e-6)
    argument = rounded(case, case["metric"].partition("@")[2] or 0.5)
    if kind in ("rmse", "mse", "brier"):
        return [d**2]
    if kind == "rmsle":
        return [mp.log1p(d / (1 + p)) ** 2]
    if kind == "mae":
        return [abs(d)]
    if kind == "mape":
        return [abs(d / y)]
    if kind == "mphe":
        slope = rounded(case, case["params"].get("huber_slope", 1))
        return [d**2 / (1 + mp.sqrt(1 + (d / slope) ** 2))]
    if kind in ("quantile", "expectile"):
        return [(alpha if d > 0 else 1 - alpha) * abs(d) ** (1 if kind == "quantile" else 2)]
    if kind == "logloss":
        return [-y * mp.log(max(p, floor)), -(1 - y) * (mp.log1p(-p) if 1 - p > floor else mp.log(floor))]
    if kind == "error":
        return [1 - y if p > argument else y]
    if kind == "poisson-nloglik":
        with mp.workdps(400):
            return [mp.loggamma(y + 1) + max(p, floor) - y * mp.log(max(p, floor))]
    if kind == "gamma-deviance":
        with mp.workdps(800):
            return [2 * (mp.log((p + epsilon) / (y + epsilon)) + d / (p + epsilon))]
    if kind == "gamma-nloglik":
        return [y / max(p, epsilon), mp.log(max(p, epsilon))]
    assert kind == "tweedie-nloglik", kind
    return [p ** (2 - argument) / (2 - argument), y * p ** (1 - argument) / (argument - 1) if y else 0]


def survival_terms(case: Case, p: Real, lower: Real, upper: Real) -> list[Real]:
    if family(case) == "interval-regression-accuracy":
        return [mp.mpf(lower <= mp.exp(p) <= upper)]
    scale = rounded(case, case["params"].get("aft_loss_distribution_scale", 1))
    density, below = {
        "normal": (mp.npdf, mp.ncdf),
        "logistic": (lambda z: 1 / (2 + 2 * mp.cosh(z)), lambda z: 1 / (1 + mp.exp(-z))),
        "extreme": (lambda z: mp.exp(z - mp.exp(min(z, 99))), lambda z: -mp.expm1(-mp.exp(min(z, 99)))),
    }[case["params"].get("aft_loss_distribution", "normal")]
    with mp.workdps(400):
        a, b = ((mp.log(t) - p) / scale if t > 0 else None for t in (lower, upper))
        if lower == upper:
            terms = [-mp.log(density(a)), mp.log(scale), mp.log(lower)]
        else:
            terms = [-mp.log((1 if mp.isinf(upper) else below(b)) - (0 if a is None else below(a)))]
    return terms if mp.fsum(terms) < -mp.log(1e-12) else [-mp.log(mp.mpf("1e-12"))]


def weighted_terms(case: Case) -> Iterator[tuple[Real, list[Real]]]:
    """Yield the weight and the terms of each element whose weight is not 0."""
    p, y, lower, upper = (column(case, k) for k in ("predictions", "labels", "label_lower", "label_upper"))
    targets, per_row = case["targets"], len(p) // case["rows"]
    alphas = np.atleast_1d(json.loads(case["params"].get(family(case) + "_alpha", "0"))).tolist()
    for row, weight in enumerate(column(case, "weights") or [1] * case["rows"]):
        if weight == 0:
            continue
        if lower:
            yield weight, survival_terms(case, p[row], lower[row], upper[row])
        elif family(case) == "mlogloss":
            yield weight, [-mp.log(max(p[row * per_row + int(y[row])], rounded(case, 1e-16)))]
        else:
            for at in range(per_row):
                label, alpha = y[row * targets + at % targets], rounded(case, alphas[at // targets])
                yield weight, pair_terms(case, p[row * per_row + at], label, alpha)


def mean_loss(case: Case) -> tuple[Real, Real]:
    """Return the metric, and the size of its terms, which errors are measured against."""
    elements = list(weighted_terms(case))
    mass = mp.fsum(weight for weight, _ in elements)
    value = mp.fsum(weight * term for weight, terms in elements for term in terms) / mass
    size = mp.fsum(abs(weight * term) for weight, terms in elements for term in terms) / mass
    return (mp.sqrt(value), mp.sqrt(size)) if family(case) in ("rmse", "rmsle") else (value, size)
