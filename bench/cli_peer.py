"""The scripts that people write where they could run `xgeval`. Each is timed as a whole command.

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


def quickest_score(path: str, metric: str, library: str, params: str) -> None:
    """Score a file of bench/matrix.py with the quickest reader."""
    import numpy as np
    import pyarrow.csv
    from metric_cases import Case

    table = pyarrow.csv.read_csv(path)
    columns = {name: table[name].to_numpy() for name in table.column_names}
    predictions = np.column_stack([columns.pop(name) for name in table.column_names if name[0] == "p"]).squeeze()
    if "groups" in columns:
        columns["groups"] = np.bincount(columns["groups"])
    if library == "XGBoost":
        from scoring import boosters, logged

        matrix, booster, _ = boosters(metric, Case(predictions, params=json.loads(params), **columns), threads=0)
        print(logged(booster.eval(matrix)))
    else:
        from sklearn_cases import ADDITIVE, RANKED

        print((ADDITIVE | RANKED)[metric][1](columns["labels"], predictions))


def quickest_predict(model: str, output: str, *paths: str) -> None:
    import numpy as np
    import pyarrow.csv
    import xgboost as xgb

    table = pyarrow.concat_tables(map(pyarrow.csv.read_csv, paths))
    values = np.array([column.to_numpy() for column in table.columns], np.float32).T
    predictions = xgb.Booster(model_file=model).inplace_predict(np.ascontiguousarray(values)).reshape(len(values), -1)
    pyarrow.csv.write_csv(pyarrow.table({str(i): column for i, column in enumerate(predictions.T)}), output)


if __name__ == "__main__":
    jobs: dict[str, Any] = {"score": score, "eval": evaluate, "predict": predict}
    jobs |= {"quickest_score": quickest_score, "quickest_predict": quickest_predict}
    jobs[sys.argv[1]](*sys.argv[2:])
