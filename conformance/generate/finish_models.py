"""Check each model with walker.py, add what the current release says, and write index.json."""

from __future__ import annotations

import argparse
import json
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import xgboost as xgb

from common import F32, Array, array32, list32, number, write_json
from reference import Case, attach, parse_eval, recompute, run_xgboost, tolerance
from walker import Model, rounded

EXTRA_METRICS = {
    "binary:logistic": ["logloss", "error", "auc", "aucpr"],
    "binary:logitraw": ["auc", "error@0"],
    "binary:hinge": ["error", "auc"],
    "multi:softprob": ["mlogloss", "merror", "auc"],
    "multi:softmax": ["mlogloss", "merror"],
    "rank:ndcg": ["ndcg@5", "ndcg-"],
    "rank:pairwise": ["ndcg@5", "auc"],
    "rank:map": ["map", "pre@3", "aucpr"],
    "count:poisson": ["poisson-nloglik", "rmse"],
    "reg:gamma": ["gamma-nloglik", "mape"],
    "reg:pseudohubererror": ["mphe", "mae"],
    "reg:quantileerror": [],
    "reg:expectileerror": [],
    "survival:cox": [],
    "survival:aft": ["interval-regression-accuracy"],
}
# The default aft-nloglik inherits the stored distribution but not the stored scale.
METRIC_PARAMS = "huber_slope quantile_alpha expectile_alpha aft_loss_distribution ndcg_exp_gain".split()


def verify(model: Model, record: dict[str, Any], x: Array) -> bool:
    """Require identical margins and leaves; return whether predictions are identical too."""

    def same(values: Array, expected: list[Any]) -> bool:
        return bool(np.array_equal(values.ravel(), array32(expected), equal_nan=True))

    margin = model.margin(x)
    start = array32(record["base_margin"]["input"]).reshape(margin.shape)
    assert same(margin, record["margin"]), "margin"
    assert same(model.margin(x, start=start), record["base_margin"]["margin"]), "base_margin"
    for part in record["ranges"]:
        assert same(model.margin(x, (part["begin"], part["end"])), part["margin"]), "range"
    for row, leaves in zip(x, record["leaf"]):
        assert [model.leaf(tree, row) for tree in model.trees] == leaves, "leaf"
    prediction = model.transform(margin)
    assert np.allclose(prediction.ravel(), array32(record["prediction"]), 5e-7, 1e-38), "prediction"
    return same(prediction, record["prediction"])


def objective_params(model: Model) -> dict[str, str]:
    """Return the stored objective parameters that the default metric inherits."""
    blocks = [v for v in model.learner["objective"].values() if isinstance(v, dict)]
    stored = {key: value for block in blocks for key, value in block.items()}
    params = {key: stored[key] for key in METRIC_PARAMS if key in stored}
    if stored.get("lambdarank_pair_method") == "mean":
        params["cutoff"] = str(2**32 - 1)
    return params


def finish(folder: Path, record: dict[str, Any]) -> None:
    table = np.genfromtxt(folder / "data.csv", F32, delimiter=",", skip_header=1)
    x, y = table[:, : record["features"]], table[:, record["features"] :]
    exact = [verify(Model(folder / file), record, x) for file in record["files"]]
    model = Model(folder / "model.json")
    margin = array32(record["margin"]).reshape(len(x), -1)
    seen = model.transform(margin, for_metric=True)
    record.update(depth=model.depth(), intercept=list32(model.intercept()))
    record["deleted_nodes"] = sum(int(t["tree_param"].get("num_deleted", 0)) for t in model.trees)
    assert record["name"] != "lossguide_deep" or record["depth"] >= 16, "too shallow"
    assert not record["name"].endswith("pruned") or record["deleted_nodes"], "nothing pruned"
    nearest = model.intercept(lambda values: rounded(np.log, values))
    record["intercept_correctly_rounded"] = np.array_equal(nearest, model.intercept())
    record["walker_prediction_exact"] = all(exact)

    def fresh(**params: str) -> tuple[xgb.Booster, xgb.DMatrix]:
        booster = xgb.Booster(model_file=folder / "model.json")
        booster.set_param({"nthread": 1, **params})
        return booster, xgb.DMatrix(x, feature_names=booster.feature_names, nthread=1)

    # The current release cannot read vector leaves in the layout used before 3.2.
    vectors = [t for t in model.trees if int(t["tree_param"]["size_leaf_vector"]) > 1]
    current: dict[str, Any] = {"loads": all("leaf_weights" in tree for tree in vectors)}
    agrees = current["loads"]
    if current["loads"]:
        booster, rows = fresh()
        for key in ("margin", "prediction"):
            values = booster.predict(rows, output_margin=key == "margin").ravel()
            if not np.array_equal(values, array32(record[key])):
                current[key] = list32(values)
                agrees &= np.allclose(values, array32(record[key]), 1e-5, 1e-5)
    if record["xgboost_version"] != xgb.__version__:
        record["current"] = {"xgboost_version": xgb.__version__, "agrees": bool(agrees), **current}

    def measure(metric: str, weights: Array, **given: str) -> dict[str, Any]:
        """Evaluate a named metric, or the default one when the name is empty."""
        params = given if metric else objective_params(model)
        case = Case(metric, seen, y, weights, params, record.get("groups"))
        if model.objective == "survival:aft":
            case.labels, case.lower, case.upper = None, y[:, 0], y[:, 1]
        case.metric, value = metric or "rmse", 0.0
        if current["loads"]:
            booster, rows = fresh(**({"eval_metric": metric, **given} if metric else {}))
            case.metric, value = parse_eval(booster.eval_set([(attach(rows, case), "d")]))
        if not agrees:
            value = run_xgboost(case)[1]
        assert np.isclose(value, recompute(case), 1e-4, 1e-6, equal_nan=True), case.metric
        return {
            "metric": case.metric,
            "params": params,
            "default": not metric,
            "weighted": weights is not None,
            "expected": number(value),
            "tolerance": tolerance(case, value, 1e-5),
        }

    weights = 0.5 + np.arange(len(record.get("groups", x))) * 5 % 7 / 2
    extra = EXTRA_METRICS.get(model.objective, ["rmse", "mae"])
    record["weights"] = list32(weights)
    record["metrics"] = [measure("", None), measure("", weights)]
    record["metrics"] += [measure(m, None) for m in extra if m != record["metrics"][0]["metric"]]
    if model.objective == "reg:pseudohubererror":
        record["metrics"].append(measure("mphe", None))
    if model.objective == "survival:aft":
        for entry in record["metrics"][:2]:
            entry["quirk"] = "aft_scale_dropped"
        stored = model.learner["objective"]["aft_loss_param"]
        record["metrics"].append(measure("aft-nloglik", None, **stored))

    best = model.learner["attributes"].get("best_iteration")
    if record["name"].endswith("early_stopping"):
        wrapper = xgb.XGBClassifier(n_jobs=1)
        wrapper.load_model(folder / "model.json")
        cut = wrapper.predict(x, output_margin=True)
        assert np.allclose(cut, model.margin(x, (0, int(best) + 1)).ravel(), 1e-5, 1e-6)
        assert int(best) + 1 < record["rounds"], "training did not stop early"
        record["early_stopping"] = {
            "best_iteration": int(best),
            "sklearn_margin": list32(cut),
            "sklearn_probability": list32(wrapper.predict_proba(x)[:, 1]),
        }
    write_json(folder / "expected.json", record)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="directory that holds models/")
    root = parser.parse_args().out / "models"
    warnings.simplefilter("ignore")
    xgb.set_config(verbosity=0)
    keys = "name xgboost_version files error objective booster outputs trees depth".split()
    entries, failures = [], []
    for path in sorted(root.glob("*/expected.json")):
        record = json.loads(path.read_text(encoding="utf-8"))
        if "error" not in record:
            try:
                finish(path.parent, record)
            except AssertionError as failure:
                failures.append(f"{record['name']}: check failed: {failure}")
        entries.append({key: record[key] for key in keys if key in record})
    if failures:
        raise SystemExit("\n".join(failures))
    write_json(root / "index.json", {"models": entries})
    print(f"{len(entries)} models checked")


if __name__ == "__main__":
    main()
