"""Train the example models, and write their held-out rows and their training logs beside this file."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import pandas as pd
import xgboost as xgb
from sklearn import datasets
from sklearn.model_selection import train_test_split

HERE = Path(__file__).resolve().parent
SHARED = {"eta": 0.1, "max_depth": 3, "nthread": 1}


def write_example(name: str, data: Any, rounds: int, params: dict[str, Any]) -> dict[str, Any]:
    """Write NAME.json, NAME.csv and NAME_predictions.csv; return each metric's value by round."""
    classes = data.target if params["objective"] != "reg:squarederror" else None
    train_x, test_x, train_y, test_y = train_test_split(
        data.data, data.target, test_size=0.4, stratify=classes, random_state=0
    )
    held_out = xgb.DMatrix(test_x, test_y)
    log: dict[str, Any] = {}
    booster = xgb.train(
        {**SHARED, **params},
        xgb.DMatrix(train_x, train_y),
        rounds,
        evals=[(held_out, name)],
        evals_result=log,
        verbose_eval=False,
    )
    booster.save_model(HERE / f"{name}.json")
    test_x.assign(label=test_y).to_csv(HERE / f"{name}.csv", index=False, float_format="%.10g")

    predicted = booster.predict(held_out)
    columns = ["prediction"] if predicted.ndim == 1 else [f"p{k}" for k in range(predicted.shape[1])]
    table = pd.DataFrame(predicted, columns=columns)
    table.insert(0, "label", test_y.to_numpy(int))
    table.to_csv(HERE / f"{name}_predictions.csv", index=False)
    return dict(log[name])


def main() -> None:
    cancer = datasets.load_breast_cancer(as_frame=True)
    cancer.target = 1 - cancer.target  # so that the positive class is the malignant one
    logs = {
        "cancer": write_example(
            "cancer",
            cancer,
            60,
            {"objective": "binary:logistic", "eval_metric": ["logloss", "error", "auc", "aucpr"]},
        ),
        "diabetes": write_example(
            "diabetes",
            datasets.load_diabetes(as_frame=True, scaled=False),
            50,
            {"objective": "reg:squarederror", "max_depth": 2, "eval_metric": ["rmse", "mae", "mape"]},
        ),
        "wine": write_example(
            "wine",
            datasets.load_wine(as_frame=True),
            30,
            {"objective": "multi:softprob", "num_class": 3, "eval_metric": ["mlogloss", "merror", "auc"]},
        ),
    }
    (HERE / "training_log.json").write_text(json.dumps(logs, indent=1) + "\n")


if __name__ == "__main__":
    main()
