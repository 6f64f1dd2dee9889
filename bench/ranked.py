"""Time the metrics that sort against XGBoost and scikit-learn on one core, and compare their values."""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import Row, best_seconds, report
from metric_cases import Case, classes
from ranked_cases import SCORES, binary, queries, survival
from scoring import HAS_AVX512, job, ours, xgboost
from sklearn_cases import RANKED

LARGE = 8_000_000


def against_xgboost(title: str, metric: str, case: Case, target: float | None) -> Iterator[Row]:
    """Compare one case. Areas with a target are also timed without AVX-512, and their memory is checked."""
    seconds, value = xgboost(metric, case)
    plain = job(metric, case)
    narrower = target == 10 and HAS_AVX512
    answers = ours([plain, {**plain, "isa": "avx2"}] if narrower else [plain])
    # By group, XGBoost's auc also counts pairs with equal labels.
    agrees = math.isclose(answers[0]["value"], value, rel_tol=1e-4)
    assert agrees or (metric == "auc" and case.groups is not None), (metric, title, answers, value)
    if target == 10:
        title += f" ({answers[0]['bytes'] / case.rows:.1f} bytes a row; at most 24)"
    yield Row(f"{metric}, {title}", answers[0]["seconds"], seconds, target)
    if narrower:
        yield Row("the same with AVX2 only", answers[1]["seconds"], seconds, target)


def areas(rows: int) -> Iterator[Row]:
    case, target = binary(rows), 10 if rows == LARGE else None
    for metric in ("auc", "aucpr"):
        yield from against_xgboost("unweighted", metric, case, target)
        yield from against_xgboost("weighted", metric, case.weighted(), target)
    if rows == LARGE:
        for scores in list(SCORES)[1:]:
            yield from against_xgboost(scores, "auc", binary(rows, scores), None)
        rows //= 10
    yield from against_xgboost(f"{rows:,} rows of 10 classes", "auc", classes(rows, 10), None)


def groups(rows: int) -> Iterator[Row]:
    target = 4 if rows == LARGE else None
    for least, most in ((10, 10), (100, 100), (1000, 1000), (10, 1000)) if target else ((10, 100),):
        title = f"groups of {least}" + ("" if least == most else f" to {most}")
        yield from against_xgboost(title, "ndcg@10", queries(rows, least, most, 5), target)
        case = queries(rows, least, most, 2)
        for metric in ("map", "pre"):
            yield from against_xgboost(title, metric, case, target)
    rows = min(rows, LARGE // 10)
    case = queries(rows, 10, 100, 2)
    for metric in ("auc", "aucpr"):
        yield from against_xgboost(f"{rows:,} rows in groups of 10 to 100", metric, case, target and 2)


def others(rows: int) -> Iterator[Row]:
    case, target = binary(rows).weighted(), 2 if rows == LARGE else None
    yield from against_xgboost("weighted", "ams@0.15", case, target)
    yield from against_xgboost("weighted", "ams@0", case, target)
    yield from against_xgboost("30% censored", "cox-nloglik", survival(rows), target)


def against_sklearn(rows: int) -> Iterator[Row]:
    for metric, (make, peer) in RANKED.items():
        case = make(max(100, rows // 10))
        [answer] = ours([job(metric, case, np.float64)])
        call = partial(peer, case.labels, case.predictions)
        assert math.isclose(answer["value"], call(), rel_tol=1e-9), metric
        yield Row(f"{metric}, {case.rows:,} rows", answer["seconds"], best_seconds(call), 2)


def main() -> None:
    parts = {part.__name__: part for part in (areas, groups, others)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[LARGE])
    parser.add_argument("--only", choices=[*parts, "sklearn"], nargs="+", default=[*parts, "sklearn"])
    arguments = parser.parse_args()
    for rows in arguments.rows:
        timed = [row for name, part in parts.items() if name in arguments.only for row in part(rows)]
        if timed:
            report(f"Metrics that sort, {rows:,} rows of float32", "XGBoost", timed)
    if "sklearn" in arguments.only:
        timed = [row for rows in arguments.rows for row in against_sklearn(rows)]
        report("Metrics that sort, float64", "scikit-learn", timed)


if __name__ == "__main__":
    main()
