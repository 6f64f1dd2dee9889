"""Draw inputs for metrics, run them through XGBoost and record the results."""

from __future__ import annotations

from typing import Any

import numpy as np
import xgboost as xgb
from scipy.special import expit, softmax

from common import F32, Array, list32, number
from reference import Case, recompute, run_xgboost, tolerance


def describe(tag: str, case: Case) -> dict[str, Any]:
    """Return the input half of a case record."""
    rows, width = case.predictions.shape
    targets = 1 if case.labels is None else case.labels.shape[1]
    record: dict[str, Any] = {
        "id": f"{case.metric}/{tag}",
        "metric": case.metric,
        "params": case.params,
        "predictions": list32(case.predictions),
        "labels": [] if case.labels is None else list32(case.labels),
        "weights": [] if case.weights is None else list32(case.weights),
        "rows": rows,
        "targets": targets,
    }
    if case.family in ("merror", "mlogloss", "auc", "aucpr") and width != targets:
        record["classes"] = width
    if case.groups:
        record["groups"] = case.groups
    if case.lower is not None:
        record.update(label_lower=list32(case.lower), label_upper=list32(case.upper))
    return record


def probe_name(spec: str) -> dict[str, Any]:
    """Return the name XGBoost prints for a metric, or the fact that it refuses it."""
    params = {"quantile_alpha": "0.5", "expectile_alpha": "0.5"}
    case = Case(spec, [0.25, 0.75], [0, 0], None, params, None, [1, 1], [2, 2])
    try:
        return {"spec": spec, "name": run_xgboost(case)[0]}
    except xgb.core.XGBoostError:
        return {"spec": spec, "error": True}


class Recorder:
    """Draws inputs, runs them and collects the records."""

    def __init__(self, state: int, scale: float) -> None:
        self.rng = np.random.default_rng(state)
        self.scale = scale
        self.cases: list[dict[str, Any]] = []
        self.rejected: list[dict[str, Any]] = []

    def rows(self, typical: int = 90) -> int:
        return int(np.clip(typical * self.scale * self.rng.uniform(0.5, 1.5), 12, 300))

    def weights(self, n: int) -> Array:
        w = self.rng.uniform(0.1, 4, n).round(3)
        w[self.rng.choice(n, n // 12, replace=False)] = 0
        return w

    def decimal(self, low: float, high: float) -> str:
        return f"{round(self.rng.uniform(low, high), 2):g}"

    def add(self, tag: str, case: Case, quirk: str = "") -> None:
        expected, exact = run_xgboost(case)[1], recompute(case)
        if not quirk.startswith("float32"):
            agree = np.isclose(expected, exact, rtol=2e-5, atol=1e-9, equal_nan=True)
            assert agree, (case.metric, tag, expected, exact)
        split = "none" if case.family in ("ams", "cox-nloglik") else "same"
        if case.weights is not None and (case.weights < 0).any() and case.weights.sum() <= 0:
            split = "times_world"
        record = describe(tag, case)
        record.update(expected=number(expected), tolerance=tolerance(case, expected))
        record.update(row_split=split, float64=number(exact))
        self.cases.append({**record, "quirk": quirk} if quirk else record)

    def both(self, tag: str, case: Case) -> None:
        """Add a case without and with weights."""
        self.add(tag, case)
        case.weights = self.weights(len(case.groups or case.predictions)).astype(F32)
        self.add(tag + "_weighted", case)

    def reject(self, tag: str, case: Case) -> None:
        try:
            run_xgboost(case)
        except xgb.core.XGBoostError:
            self.rejected.append({**describe(tag, case), "error": True})
        else:
            raise AssertionError(f"{case.metric}/{tag} was accepted")

    def draw(self, domain: str, shape: Any) -> tuple[Array, Array]:
        """Return predictions and labels that suit a kind of metric."""
        latent, noise = self.rng.normal(size=shape), self.rng.normal(size=shape)
        if domain == "real":
            return 10 * latent + 3 * noise, 10 * latent
        if domain == "binary":
            y = self.rng.random(shape) < expit(2 * latent)
            y[0], y[1] = False, True
            return expit(2 * latent + noise), y
        p, mean = np.exp(latent + noise / 2), np.exp(latent)
        return p, self.rng.poisson(mean) if domain == "count" else mean

    def classes(self, k: int) -> tuple[Array, Array]:
        n = self.rows(60)
        y = self.rng.choice(k, n, p=self.rng.dirichlet(np.full(k, 4)))
        y[: 2 * k] = np.arange(2 * k) % k
        return softmax(self.rng.normal(size=(n, k)) + 1.5 * np.eye(k)[y], axis=1), y

    def queries(self, levels: int, sizes: list[int] | None = None) -> tuple[Array, Array, Any]:
        """Return scores, labels and sizes; each group has a relevant and an irrelevant row."""
        sizes = sizes or self.rng.integers(3, 20, self.rng.integers(6, 14)).tolist()
        y = self.rng.integers(0, levels, sum(sizes))
        starts = np.cumsum([0, *sizes[:-1]])
        y[starts + 1], y[starts + 2] = levels - 1, 0
        return y / levels + self.rng.normal(size=len(y)), y, sizes
