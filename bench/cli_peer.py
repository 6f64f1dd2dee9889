"""The scripts that people write where they could run `xgeval`. bench/cli.py times each as a whole command.

Each job imports only what it needs, as a script of its own would.
"""

import json
import sys
from typing import Any


def read(path: str) -> Any:
    import pandas as pd

    return pd.read_parquet(path) if path.endswith(".parquet") else pd.read_csv(path)


def score(path: str, metric: str) -> None:
    from sklearn import metrics

    function = {
        "rmse": metrics.root_mean_squared_error,
        "logloss": metrics.log_loss,
        "auc": metrics.roc_auc_score,
    }
    frame = read(path)
    print(json.dumps({"metrics": {metric: function[metric](frame["label"], frame["prediction"])}}))


def evaluate(model: str, path: str) -> None:
    import xgboost as xgb

    frame = read(path)
    labels = frame.pop("label")
    log = xgb.Booster(model_file=model).eval(xgb.DMatrix(frame.to_numpy(), labels))
    print(json.dumps({"metrics": {"logloss": float(log.split(":")[-1])}}))


def predict(model: str, path: str, output: str) -> None:
    import pandas as pd
    import xgboost as xgb

    values = read(path).drop(columns="label").to_numpy()
    predictions = xgb.Booster(model_file=model).inplace_predict(values)
    pd.DataFrame({"prediction": predictions}).to_csv(output, index=False)


if __name__ == "__main__":
    jobs: dict[str, Any] = {"score": score, "eval": evaluate, "predict": predict}
    jobs[sys.argv[1]](*sys.argv[2:])
