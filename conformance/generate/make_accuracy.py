"""Write accuracy.json: inputs that are hard for floating point, with answers from exact.py."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from common import Array, argument_parser, list32, number, write_json
from exact import Case, mean_loss

ROWS = 4
BOUND = {32: 1e-6, 64: 1e-12}
Draw = tuple[str, dict[str, Array]]  # a name, and the columns of a case


def positive_pairs(random: Any, width: int) -> Iterator[Draw]:
    """Yield labels of every magnitude, with predictions that are very near, near or far."""
    extreme = {32: 30, 64: 140}[width]
    for power in (-extreme, -5, 0, 2, 7, extreme):
        for fit, spread in (("close", 10.0 ** -(width / 7)), ("fair", 0.4), ("poor", 4)):
            y = 10.0 ** (power + random.uniform(-1, 1, ROWS))
            p = y * np.exp(spread * random.uniform(-1, 1, ROWS))
            yield f"{fit}_1e{power}", {"predictions": p, "labels": y}


def probability_pairs(random: Any, width: int) -> Iterator[Draw]:
    for power in (-30, -9, -4, -1):
        small = 10.0 ** (power + random.uniform(-1, 1, ROWS))
        for side, p in (("near_0", small), ("near_1", 1 - small)):
            for kind, y in (("right", p.round()), ("wrong", 1 - p.round()), ("soft", random.random(ROWS))):
                yield f"{kind}_{side}_1e{power}", {"predictions": p, "labels": y}


def class_rows(random: Any, width: int) -> Iterator[Draw]:
    for lead in (-30, 0, 5, 14):
        y = random.integers(3, size=ROWS)
        odds = np.exp(random.normal(size=(ROWS, 3)) + lead * (y[:, None] == np.arange(3)))
        yield f"lead_{lead}", {"predictions": odds / odds.sum(axis=1, keepdims=True), "labels": y}


def intervals(random: Any, width: int) -> Iterator[Draw]:
    for miss in (-6, 0, 2):
        t = np.exp(random.uniform(-3, 8, ROWS))
        p = np.log(t) + miss + random.uniform(-0.5, 0.5, ROWS)
        kinds = {"event": (t, t), "right": (t, t * np.inf), "left": (0 * t, t), "narrow": (t, t * 1.00001)}
        for kind, (lower, upper) in {**kinds, "wide": (t / 50, t * 50), "open": (0 * t, t * np.inf)}.items():
            yield f"{kind}_off_{miss}", {"predictions": p, "label_lower": lower, "label_upper": upper}


PLAN: list[tuple[str, dict[str, str], Any]] = [
    *[(name, {}, positive_pairs) for name in ("rmse", "rmsle", "mae", "mape", "poisson-nloglik")],
    *[(name, {}, positive_pairs) for name in ("gamma-deviance", "gamma-nloglik", "tweedie-nloglik@1.3")],
    ("mphe", {"huber_slope": "0.3"}, positive_pairs),
    ("quantile", {"quantile_alpha": "0.9"}, positive_pairs),
    ("expectile", {"expectile_alpha": "0.2"}, positive_pairs),
    ("logloss", {}, probability_pairs),
    ("mlogloss", {}, class_rows),
    *[
        ("aft-nloglik", {"aft_loss_distribution": name, "aft_loss_distribution_scale": "1.3"}, intervals)
        for name in ("normal", "logistic", "extreme")
    ],
]


def make_case(metric: str, params: dict[str, str], width: int, draw: Draw) -> Case:
    name, columns = draw
    variant = params.get("aft_loss_distribution", metric)
    case: Case = {"id": f"{variant}/{name}/float{width}", "metric": metric, "params": params, "width": width}
    for key, values in columns.items():
        case[key] = list32(values) if width == 32 else [number(v) for v in np.ravel(values)]
    case.update(rows=ROWS, targets=1)
    value, size = mean_loss(case)
    return {**case, "expected": float(value), "tolerance": float(f"{BOUND[width] * float(size):.3g}")}


def main() -> None:
    args = argument_parser(__doc__).parse_args()
    random = np.random.default_rng(args.state)
    cases = [
        make_case(metric, params, width, draw)
        for _ in range(max(1, round(args.scale)))
        for metric, params, draws in PLAN
        for width in BOUND
        for draw in draws(random, width)
    ]
    write_json(args.out / "accuracy.json", {"cases": cases})


if __name__ == "__main__":
    main()
