"""Write departures.json: the cases of metrics.json that xgeval answers differently on purpose.

The rules are stated here a second time, and the values come from exact.py or from brute force.
"""

from __future__ import annotations

import itertools
import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

import reference
from common import Array, argument_parser, array32, write_json
from exact import Case, family, mean_loss

RANKED = ("auc", "aucpr", "ndcg", "map", "pre", "ams")
COUNTS = ("poisson-nloglik", "gamma-deviance", "gamma-nloglik", "tweedie-nloglik")
TRUE_VALUE = {
    "float32_cancellation": "XGBoost's float32 terms cancel.",
    "float32_overflow": "XGBoost's float32 square overflows.",
    "zero_weight_nan": "A row of weight 0 adds nothing and is not checked.",
    "tweedie-nloglik@1.5/prediction_0_label_0": "The loss tends to 0 where prediction and label are both 0.",
    "quantile/descending": "Alphas may come in any order.",
    "expectile/descending": "Alphas may come in any order.",
}
BY_QUERY = {
    "ndcg_ignores_weight": "A group without positives is weighted like any other.",
    "ndcg/score_above_1": "A group without positives is weighted like any other.",
    "group_weight_cancels": "Groups count by their weight.",
    "equal_labels_count_as_pairs": "Only pairs with different labels count.",
    "auc/ranking_no_valid_group": "A group of two rows with different labels has a pair, so it counts.",
    "ndcg/group_of_size_0": "An empty group is left out.",
    "map/group_of_size_0": "An empty group is left out.",
}
UNUSED = "The argument or sign is not a number, or is not used."
NAMES = {
    "RMSE": ("rmse", "Letter case does not matter."),
    "mse": ("mse", "xgeval adds this metric."),
    "accuracy": ("accuracy", "xgeval adds this metric."),
    "ndcg@03": ("ndcg@3", "The cut-off is printed as a number."),
    "tweedie-nloglik@1": (None, "Power 1 divides by zero."),
    **dict.fromkeys(("error@0.7x", "rmse@3", "rmse-", "auc@2", "ndcg@abc", "ndcg@-", "ams@abc"), (None, UNUSED)),
}


def arrays(case: Case) -> tuple[Array, Array, Array]:
    p, y, w = (array32(case[k]).astype(float) for k in ("predictions", "labels", "weights"))
    return p, y, w


def refusal(case: Case) -> str | None:
    """Return why xgeval gives an error where XGBoost gives a number."""
    kind, (p, y, w) = family(case), arrays(case)
    if case["rows"] == 0 or (len(w) and not w.any()):
        return "There are no rows, or none with weight."
    if len(w) == case["rows"] and len(y):
        p, y = (v.reshape(len(w), -1)[w != 0].ravel() for v in (p, y))
    sums = p.reshape(len(y), -1).sum(axis=1) if kind == "mlogloss" else np.ones(1)
    rules = {
        "A prediction is NaN.": np.isnan(p).any(),
        "A prediction is infinite.": kind not in RANKED and np.isinf(p).any(),
        "A prediction is not a probability.": kind in ("logloss", "mlogloss") and (abs(p - 0.5) > 0.5).any(),
        "A label is not a class.": "classes" in case and (y != y.round()).any(),
        "A row does not sum to 1.": (abs(sums - 1) > 0.02).any(),
        "A label of 0 cannot be divided by.": kind == "mape" and (y == 0).any(),
        "A value is not above -1.": kind == "rmsle" and min(p.min(), y.min()) <= -1,
        "A value is negative.": kind in COUNTS and min(p.min(), y.min()) < 0,
        "Power 1 divides by zero.": case["metric"] == "tweedie-nloglik@1",
        "XGBoost ignores the weights.": kind == "cox-nloglik" and len(w) > 0,
    }
    return next((reason for reason, broken in rules.items() if broken), None)


def query_score(case: Case, p: Array, y: Array) -> float:
    """Return the score of one query, or NaN if it has none."""
    if family(case) == "auc":
        pairs = [(i, j) for i, j in itertools.permutations(range(len(y)), 2) if y[i] > y[j]]
        return sum((p[i] > p[j]) + (p[i] == p[j]) / 2 for i, j in pairs) / len(pairs) if pairs else math.nan
    if family(case) == "aucpr":
        return reference.curve_area("aucpr", p, y, np.ones(len(y)))
    return reference.rank_metric(reference.Case(case["metric"], p, y, params=case["params"]))


def mean_over_queries(case: Case) -> float:
    p, y, w = arrays(case)
    cuts = np.cumsum(case["groups"])[:-1]
    queries = zip(np.split(p, cuts), np.split(y, cuts), w if len(w) else itertools.repeat(1))  # noqa: B905
    scores = [(query_score(case, qp, qy), qw) for qp, qy, qw in queries if len(qp)]
    kept = np.array([score for score in scores if not math.isnan(score[0])])
    return float(np.average(kept[:, 0], weights=kept[:, 1])) if len(kept) else math.nan


def departure(case: Case) -> tuple[float | None, str] | None:
    """Return xgeval's value, or None for an error, with the reason; or nothing if the two agree."""
    keys = (case["id"], case.get("quirk", ""))
    if "expected" in case and (reason := refusal(case)):
        return None, reason
    for key in keys:
        if key in TRUE_VALUE:
            return float(mean_loss(case)[0]), TRUE_VALUE[key]
        if key in BY_QUERY and not math.isnan(value := mean_over_queries(case)):
            return value, BY_QUERY[key]
    if not math.isfinite(float(case.get("expected", 0))):
        return None, "The result is undefined or infinite."
    return None


def departures(cases: list[Case]) -> Iterator[dict[str, Any]]:
    for case in cases:
        if found := departure(case):
            value, reason = found
            entry = {"id": case["id"], "xgboost": case.get("expected"), "xgeval": value, "reason": reason}
            yield entry if value is None else {**entry, "tolerance": float(f"{1e-6 * abs(value):.3g}")}


def main() -> None:
    folder = argument_parser(__doc__).parse_args().out
    recorded = json.loads((folder / "metrics.json").read_text())
    printed = {entry["spec"]: entry.get("name") for entry in recorded["names"]}
    names = [
        {"spec": spec, "xgboost": printed[spec], "xgeval": name, "reason": reason}
        for spec, (name, reason) in NAMES.items()
    ]
    cases = list(departures(recorded["cases"] + recorded["rejected"]))
    write_json(folder / "departures.json", {"cases": cases, "names": names})


if __name__ == "__main__":
    main()
