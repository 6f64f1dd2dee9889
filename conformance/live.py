"""Train fresh models with the installed XGBoost, and compare the xgeval command with it.

    python conformance/live.py bin/xgeval [SEED]

Margins must agree in every bit, predictions within 1e-6, and the learning curve with the training log.
"""

from __future__ import annotations

import ctypes.util
import io
import json
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
import xgboost as xgb

ROWS = 1500
RNG = np.random.default_rng(int(sys.argv[2]) if len(sys.argv) > 2 else 1)


def frame() -> tuple[pd.DataFrame, np.ndarray]:
    """Return features as people keep them, and a signal that depends on them all."""

    def categories(names: list[Any]) -> pd.Categorical:
        return pd.Categorical.from_codes(RNG.integers(-1, len(names), ROWS), names)

    x = pd.DataFrame(
        {
            "size, m²": RNG.normal(size=ROWS).round(1),
            "income": np.where(RNG.random(ROWS) < 0.2, np.nan, RNG.lognormal(10, 2, ROWS)),
            "stamp": RNG.integers(1_700_000_000, 1_800_000_000, ROWS),
            "member": RNG.random(ROWS) < 0.4,
            "visits": pd.array(np.where(RNG.random(ROWS) < 0.1, np.nan, RNG.poisson(2, ROWS)), "Int64"),
            "town": categories(["Zürich", "NA", "01234", "1234", 'a "b", c', "東京", "null", " x"]),
            "grade": categories([30, -2, 1, 7, 0]),
            "shop": categories([f"s{i}" for i in RNG.permutation(300)]),
        }
    )
    signal = RNG.normal(size=ROWS) + x["size, m²"] + x["member"] + (x["income"] > 3e4) + x["stamp"] % 7 / 9
    for name in ("town", "grade", "shop"):
        signal += RNG.normal(size=301)[x[name].cat.codes]
    return x, signal.to_numpy() / 2


X, SIGNAL = frame()
NUMBERS = X.select_dtypes(exclude="category").astype("float64")
BINARY, CLASSES = (SIGNAL > 0.5) * 1, np.digitize(SIGNAL, np.quantile(SIGNAL, [0.2, 0.5, 0.7]))
POSITIVE, TARGETS = np.exp(SIGNAL), np.column_stack([SIGNAL, SIGNAL**2, -SIGNAL])
WEIGHTS, QUERIES = RNG.random(ROWS) * 3, np.sort(RNG.integers(0, 30, ROWS))
TRAIN, TEST = slice(0, 900), slice(900, ROWS)
ROLES = {"label": "--label", "weight": "--weight", "qid": "--group", "base_margin": "--base-margin"}
ROLES |= {"label_lower_bound": "--label-lower", "label_upper_bound": "--label-upper"}


@dataclass
class Case:
    """A trained model, the test rows, and XGBoost's answers for them."""

    model: Any
    rows: pd.DataFrame
    roles: dict[str, np.ndarray]
    margins: np.ndarray
    predictions: dict[str, np.ndarray]  # by the flag that asks for them
    log: dict[str, list[float]]
    flags: list[str] = field(default_factory=list)


def booster(params: dict[str, Any], x: Any = X, stop: int | None = None, **roles: np.ndarray) -> Case:
    missing = params.pop("missing", np.nan)

    def matrix(rows: slice) -> xgb.DMatrix:
        parts = {role: values[rows] for role, values in roles.items()}
        return xgb.DMatrix(x[rows], enable_categorical=True, missing=missing, **parts)

    test, log = matrix(TEST), dict[str, Any]()
    params = {"nthread": 1, "max_depth": 5, "eta": 0.5, **params}
    options = {"evals_result": log, "early_stopping_rounds": stop, "verbose_eval": False}
    model = xgb.train(params, matrix(TRAIN), 40 if stop else 8, evals=[(test, "test")], **options)
    predictions = {"": model.predict(test)}
    if params.get("booster") != "gblinear":
        predictions["--leaves"] = model.predict(test, pred_leaf=True)
    if params.get("booster") in ("dart", "gblinear"):  # later rounds change the earlier ones
        log["test"] = {name: values[-1:] for name, values in log["test"].items()}
    sparse = scipy.sparse.issparse(x)
    rows = pd.DataFrame(x[TEST].toarray()).add_prefix("f") if sparse else x[TEST]
    flags = ["--missing", "0"] if sparse else [] if np.isnan(missing) else ["--missing", str(missing)]
    roles = {role: values[TEST] for role, values in roles.items()}
    return Case(model, rows, roles, model.predict(test, output_margin=True), predictions, log["test"], flags)


def estimator(kind: Any, y: np.ndarray, **params: Any) -> Case:
    model = kind(**{"n_estimators": 40, "n_jobs": 1, "enable_categorical": True, **params})
    model.fit(X[TRAIN], y[TRAIN], eval_set=[(X[TEST], y[TEST])], verbose=False)
    log = model.evals_result()["validation_0"]
    if "early_stopping_rounds" in params:
        assert model.best_iteration + 1 < model.get_booster().num_boosted_rounds()
        log = {name: values[: model.best_iteration + 1] for name, values in log.items()}
    predictions = {"": model.predict(X[TEST])}
    if hasattr(model, "predict_proba"):
        predictions = {"--output-class": predictions[""], "--probabilities": model.predict_proba(X[TEST])}
    return Case(model, X[TEST], {"label": y[TEST]}, model.predict(X[TEST], output_margin=True), predictions, log)


def cases() -> Iterator[tuple[str, Callable[[], Case]]]:
    def train(objective: str, params: dict[str, Any] | None = None, **data: Any) -> tuple[str, Any]:
        name = " ".join(map(str, [objective, *(params or {}).items(), *data]))
        return name, lambda: booster({"objective": objective, **(params or {})}, **data)

    def fit(kind: Any, y: np.ndarray, **params: Any) -> tuple[str, Any]:
        return f"{kind.__name__} {y.shape} {params}", lambda: estimator(kind, y, **params)

    params: dict[str, Any]
    vectors, stop = (
        {"multi_strategy": "multi_output_tree"},
        {"early_stopping_rounds": 3, "learning_rate": 0.6},
    )
    binary = {"eval_metric": ["logloss", "error@0.7", "auc", "aucpr"]}
    classes = {"num_class": 4, "eval_metric": ["mlogloss", "merror", "auc", "aucpr"]}
    linear, dart = {"booster": "gblinear"}, {"booster": "dart", "rate_drop": 0.3, "one_drop": 1}
    small = NUMBERS.drop(columns=["income", "stamp"])
    bounds = {"label_lower_bound": POSITIVE, "label_upper_bound": POSITIVE * RNG.choice([1, 2, np.inf], ROWS)}

    for objective in ("reg:squarederror", "reg:absoluteerror", "reg:gamma", "count:poisson"):
        yield train(objective, label=POSITIVE, weight=WEIGHTS)
        yield train(objective, vectors, label=np.exp(TARGETS / 3))
    yield train("reg:squaredlogerror", {"eta": 0.1}, label=POSITIVE)
    yield train("reg:tweedie", {"tweedie_variance_power": 1.234}, label=POSITIVE * BINARY)
    yield train("reg:pseudohubererror", {"huber_slope": 2.5}, label=SIGNAL)
    yield train("reg:logistic", label=1 / (1 + POSITIVE))
    for kind in ("quantile", "expectile"):
        for params in ({}, vectors):
            yield train(f"reg:{kind}error", {f"{kind}_alpha": [0.05, 0.5, 0.55], **params}, label=SIGNAL)
    yield train("binary:logistic", binary, label=BINARY, weight=WEIGHTS, stop=3)
    yield train("binary:logistic", {"grow_policy": "lossguide", "max_depth": 0}, label=BINARY)
    yield train("binary:logistic", {"max_cat_to_onehot": 999, "tree_method": "approx"}, label=BINARY)
    yield train("binary:logistic", {"eval_metric": ["logloss", "auc"]}, label=(TARGETS > 0.3) * 1)
    yield train("binary:logistic", dart, label=BINARY)
    yield train("binary:logitraw", {"eval_metric": ["auc", "error"]}, label=BINARY)
    yield train("binary:hinge", label=BINARY)
    for params in ({}, vectors, dart, {"num_parallel_tree": 3, "subsample": 0.7}):
        yield train("multi:softprob", classes | params, label=CLASSES, weight=WEIGHTS)
    yield train("multi:softmax", classes, label=CLASSES, base_margin=RNG.normal(size=(ROWS, 4)))
    yield train("multi:softprob", classes | linear, x=small, label=CLASSES)
    yield train("count:poisson", linear, x=small, label=POSITIVE, base_margin=np.log(WEIGHTS))
    yield train("reg:squarederror", {"tree_method": "exact", "gamma": 4}, x=NUMBERS, label=SIGNAL)
    yield train("reg:squarederror", {"missing": -999}, x=NUMBERS.fillna(-999), label=SIGNAL)
    yield train("reg:squarederror", {"missing": 0}, label=SIGNAL)
    yield train("reg:squarederror", x=scipy.sparse.csr_matrix(NUMBERS.fillna(0)), label=SIGNAL)
    for objective, labels in (("rank:ndcg", CLASSES), ("rank:pairwise", CLASSES), ("rank:map", BINARY)):
        for params in ({}, {"lambdarank_pair_method": "mean"}, {"lambdarank_num_pair_per_sample": 5}):
            yield train(objective, params, label=labels, qid=QUERIES)
    yield train("rank:ndcg", {"ndcg_exp_gain": False, "lambdarank_unbiased": True}, label=POSITIVE, qid=QUERIES)
    yield train("survival:cox", label=POSITIVE.round(1) * RNG.choice([1, 1, -1], ROWS))
    for distribution in ("normal", "logistic", "extreme"):
        yield train("survival:aft", {"aft_loss_distribution": distribution, "eta": 0.2}, **bounds)

    yield fit(xgb.XGBClassifier, BINARY, **stop)
    yield fit(xgb.XGBClassifier, CLASSES, **stop)
    yield fit(xgb.XGBClassifier, CLASSES, **stop, num_parallel_tree=2, subsample=0.8)
    yield fit(xgb.XGBClassifier, CLASSES, n_estimators=5, objective="multi:softmax")
    yield fit(xgb.XGBClassifier, (TARGETS > 0.3) * 1, **stop, **vectors)
    yield fit(xgb.XGBRegressor, SIGNAL, **stop)
    yield fit(xgb.XGBRFClassifier, CLASSES)
    yield fit(xgb.XGBRFRegressor, TARGETS)


def check(case: Case, folder: Path) -> None:
    table, flags = case.rows.iloc[:, ::-1].copy(), {}
    for role, values in case.roles.items():
        columns = {f"{role}{i}": column for i, column in enumerate(values.reshape(len(table), -1).T)}
        table, flags[role] = table.assign(**columns), [ROLES[role], ",".join(columns)]
    table.to_csv(folder / "rows.csv", index=False)
    table.to_parquet(folder / "rows.parquet", index=False)

    for model, rows in (("model.json", "rows.csv"), ("model.ubj", "rows.parquet")):
        case.model.save_model(folder / model)
        files = [str(folder / model), str(folder / rows), *case.flags]
        predict = ["predict", *files, *flags.get("base_margin", [])]
        margins, slack = numbers(xgeval(*predict, "--output-margin")), margin_slack(folder / "model.json")
        np.testing.assert_allclose(margins, np.ravel(case.margins), slack, slack, err_msg="margins")
        for flag, want in case.predictions.items():
            got = numbers(xgeval(*predict, *flag.split()))
            # One minus a probability near 1 keeps its absolute error, and an expectile that of its steps.
            np.testing.assert_allclose(got, np.ravel(want), rtol=1e-6 + 4 * slack, atol=3e-7, err_msg=flag)
        compare_log(case, ["eval", *files, "--json", *(word for flag in flags.values() for word in flag)])


def margin_slack(model: Path) -> float:
    """Return 0, unless the C library rounds the logarithm of a base score the wrong way."""
    learner = json.loads(model.read_text())["learner"]
    scores: Any = np.array(json.loads(learner["learner_model_param"]["base_score"]), np.float32)
    objective = learner["objective"]["name"]
    if objective.endswith(":logistic"):
        scores = 1 / scores - 1
    elif objective == "reg:expectileerror":
        scores = -np.expm1(-np.maximum(np.diff(scores) - 1e-6, 1e-6))
    elif not objective.endswith(("gamma", "tweedie", "poisson", "cox", "aft")):
        return 0
    logf = ctypes.CDLL(ctypes.util.find_library("m")).logf
    logf.restype, logf.argtypes = ctypes.c_float, [ctypes.c_float]
    return 0 if all(logf(score) == np.float32(np.log(float(score))) for score in scores) else 1e-6


def compare_log(case: Case, command: list[str]) -> None:
    if len(case.log) > 1:
        command += ["--metric", ",".join(case.log)]
    by_round = len(next(iter(case.log.values()))) > 1
    answer = json.loads(xgeval(*command, *["--by-round"] * by_round))
    for name, want in case.log.items():
        got = answer["by_round"][name] if by_round else [answer["metrics"][name]]
        np.testing.assert_allclose(got, want, rtol=2e-6, err_msg=name)


def xgeval(*arguments: str) -> str:
    done = subprocess.run([sys.argv[1], *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def numbers(text: str) -> np.ndarray:
    return np.loadtxt(io.StringIO(text), np.float32, delimiter=",", skiprows=1).ravel()


def main() -> None:
    warnings.simplefilter("ignore")  # that dart, gblinear and the forest estimators are deprecated
    passed = failed = 0
    for name, make in cases():
        with tempfile.TemporaryDirectory() as folder:
            try:
                check(make(), Path(folder))
                passed += 1
            except AssertionError as failure:
                print(f"FAIL {name}: {failure}")
                failed += 1
    print(f"XGBoost {xgb.__version__}: {passed} models agree, {failed} do not")
    sys.exit(failed > 0)


if __name__ == "__main__":
    main()
