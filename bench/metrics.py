"""Time the additive metrics against XGBoost and scikit-learn, on one core, and check that the values agree."""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import Row, best_seconds, geometric_mean, report
from metric_cases import ELEMENTWISE, MULTI_CLASS, SURVIVAL, Case
from scoring import HAS_AVX512, job, ours, xgboost
from sklearn_cases import ADDITIVE

LARGE = 8_000_000
ISAS = ["", "avx2"] if HAS_AVX512 else [""]


def compare(metric: str, case: Case, target: float | None) -> list[Row]:
    """Return a row for each of ISAS."""
    seconds, value = xgboost(metric, case)
    plain = job(metric, case)
    answers = ours([{**plain, "isa": isa} for isa in ISAS])
    for answer in answers:
        assert math.isclose(answer["value"], value, rel_tol=1e-5), (metric, answer, value)
        assert answer["allocations"] == 0, (metric, answer)
    return [Row(case.title(metric), answer["seconds"], seconds, target) for answer in answers]


def against_xgboost(rows: int, chosen: list[str] | None) -> None:
    tables: list[list[Row]] = [[] for _ in ISAS]
    for family, target in ((ELEMENTWISE, 5), (MULTI_CLASS, 4), (SURVIVAL, 2)):
        wanted = {LARGE: target, 100: 50 if family is ELEMENTWISE else None}.get(rows)
        for metric, make in family:
            if chosen is None or metric in chosen:
                case = make(rows)
                for each in (case, case.weighted()):
                    for table, row in zip(tables, compare(metric, each, wanted), strict=True):
                        table.append(row)
        for table in tables:
            if family is ELEMENTWISE and table:
                table.append(geometric_mean("geometric mean of the above", table, 10 if rows == LARGE else None))
    for isa, table in zip(ISAS, tables, strict=True):
        if rows == LARGE or not isa:
            report(f"Additive metrics, {rows:,} rows of float32" + (isa and ", AVX2 only"), "XGBoost", table)


def against_sklearn(rows: int, chosen: list[str] | None) -> Iterator[Row]:
    for metric, (make, peer) in ADDITIVE.items():
        if chosen is None or metric in chosen:
            case = make(rows)
            [answer] = ours([job(metric, case, np.float64)])
            call = partial(peer, case.labels, case.predictions)
            assert math.isclose(answer["value"], call(), rel_tol=1e-4), metric
            yield Row(metric, answer["seconds"], best_seconds(call), 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100, LARGE])
    parser.add_argument("--only", nargs="+", metavar="METRIC")
    arguments = parser.parse_args()
    for rows in arguments.rows:
        against_xgboost(rows, arguments.only)
    rows = max(arguments.rows)
    report(
        f"Additive metrics, {rows:,} rows of float64",
        "scikit-learn",
        list(against_sklearn(rows, arguments.only)),
    )


if __name__ == "__main__":
    main()
