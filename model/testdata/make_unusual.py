"""Train models on unusual settings, and save other files that people mistake for models.

Run it with XGBoost 1.3, 1.5, 1.6, 2.0 and 3.4 into one folder, and pack that as unusual.zip with
conformance/generate/pack_models.py.
"""

import bz2
import gzip
import json
import pickle
import sys
import warnings
from pathlib import Path

import joblib
import numpy as np
import xgboost as xgb

VERSION = tuple(int(part) for part in xgb.__version__.split(".")[:2])
OUT = Path(sys.argv[1])
RNG = np.random.RandomState(0)
X = RNG.normal(size=(300, 4)).round(2).astype(np.float32)
X[:, 3] = np.arange(300) % 3
Y = 2 * X[:, 0] + X[:, 1] ** 2 + X[:, 3] + RNG.normal(size=300)
X[RNG.rand(300, 4) < 0.1] = np.nan
CLASSES = np.digitize(Y, [1, 3])


def train(params: dict, data: xgb.DMatrix, rounds: int = 3, **options: object) -> xgb.Booster:
    return xgb.train({"nthread": 1, "max_depth": 2, **params}, data, rounds, **options)


def record(name: str, saver: object, margins: np.ndarray, rows: np.ndarray = X, **facts: object) -> None:
    folder = OUT / "models" / "v{}_{}_{}".format(*VERSION, name)
    folder.mkdir(parents=True, exist_ok=True)
    for encoding in ("json", "ubj") if VERSION >= (1, 6) else ("json",):
        saver.save_model(str(folder / f"model.{encoding}"))
    cells = [[str(value) for value in row] for row in rows[:20]]
    expected = {"rows": cells, "margins": np.ravel(margins[:20]).tolist(), **facts}
    (folder / "expected").write_text(json.dumps(expected))


def booster(name: str, model: xgb.Booster, data: xgb.DMatrix, **facts: object) -> None:
    record(name, model, model.predict(data, output_margin=True), **facts)


def estimator(name: str, model: object) -> None:
    record(name, model, model.predict(X, output_margin=True))


def every_release() -> None:
    data, binary = xgb.DMatrix(X, Y), xgb.DMatrix(X, Y > 1)
    booster("gamma", train({"objective": "reg:gamma", "base_score": 3}, xgb.DMatrix(X, np.exp(Y / 4))), data)
    booster("logitraw", train({"objective": "binary:logitraw", "base_score": 0.3}, binary), data)
    booster("linear", train({"booster": "gblinear", "objective": "binary:logistic"}, binary), data)
    booster("dart", train({"booster": "dart", "rate_drop": 0.5, "one_drop": 1}, data), data)
    booster("exact_pruned", train({"tree_method": "exact", "max_depth": 5, "gamma": 30}, data), data)
    estimator("random_forest", xgb.XGBRFClassifier(n_estimators=3, max_depth=2, n_jobs=1).fit(X, CLASSES))
    for name, labels in (("binary", (Y > 1) * 1), ("classes", CLASSES)):
        stop = {"early_stopping_rounds": 2}
        settings = {"n_estimators": 30, "learning_rate": 1, "max_depth": 2, "num_parallel_tree": 2}
        model = xgb.XGBClassifier(n_jobs=1, **settings, **(stop if VERSION >= (2, 0) else {}))
        watch = {"eval_set": [(X[200:], labels[200:])], **({} if VERSION >= (2, 0) else stop)}
        estimator(f"stopped_forest_{name}", model.fit(X[:200], labels[:200], verbose=False, **watch))
    if VERSION >= (1, 6):
        typed = xgb.DMatrix(X, Y, feature_types=["q", "q", "q", "c"], enable_categorical=True)
        booster("categorical", train({"tree_method": "hist", "max_depth": 4}, typed), typed)
    if VERSION >= (2, 0):
        two = xgb.DMatrix(X, np.c_[Y, CLASSES])
        booster("vector_leaves", train({"multi_strategy": "multi_output_tree"}, two), data)


def current_release() -> None:
    import pandas as pd

    data, two = xgb.DMatrix(X, Y), xgb.DMatrix(X, np.c_[Y, CLASSES])
    dart, vector = {"rate_drop": 0.5, "one_drop": 1}, {"multi_strategy": "multi_output_tree"}
    booster("trees_then_dart", train(dart, data, xgb_model=train({}, data)), data)
    booster("dart_sliced", train(dart, data, 6)[1:5:2], data)
    booster("scalar_then_vector_leaves", train(vector, two, xgb_model=train({}, two)), data)
    booster("vector_of_one", train(vector, data), data)
    booster("custom_objective", train({}, data, obj=lambda p, _: (p - Y, np.ones_like(p))), data)
    update = {"process_type": "update", "updater": "refresh,prune", "gamma": 50}
    booster("refreshed", train(update, data, xgb_model=train({"max_depth": 5}, data)), data)
    queries = xgb.DMatrix(X, Y > 1, qid=np.arange(300) // 10)
    booster("unbiased_ranker", train({"objective": "rank:ndcg", "lambdarank_unbiased": 1}, queries), data)
    booster("only_zeros", train({"objective": "binary:logistic"}, xgb.DMatrix(X, Y * 0)), data)
    names = ["C:\\users", 'a\x01"b\n', "\\", "é😀/"]
    named = xgb.DMatrix(X, Y, feature_names=names)
    booster("odd_names", train({}, named), named, names=names)
    codes = np.arange(300) % 3
    for kind, values in {
        "int8": [-128, 0, 5],
        "uint8": [1, 200, 255],
        "uint16": [1, 40000, 65535],
        "uint32": [1, 3 * 10**9, 2**32 - 1],
        "int64": [-(2**63), 2**53 + 1, 2**53],
        "object": ["", "NA", "a\0 b"],
    }.items():
        column = pd.Categorical.from_codes(codes, pd.Index(values, dtype=kind))
        frame = xgb.DMatrix(pd.DataFrame({"c": column}), codes, enable_categorical=True)
        facts = {"rows": codes[:, None], "categories": [str(value) for value in values]}
        booster(f"categories_{kind}", train({}, frame, 1), frame, **facts)


def other_files() -> None:
    folder = OUT / "other"
    folder.mkdir(exist_ok=True)
    model = train({}, xgb.DMatrix(X, Y), 1)
    raw = bytes(model.save_raw("json"))
    files = {
        "model.json": raw,
        "snapshot": model.__getstate__()["handle"],
        "config": model.save_config().encode(),
        "pickle": pickle.dumps(model),
        "pickle0": pickle.dumps(model, 0),
        "gzip": gzip.compress(raw, mtime=0),
        "bzip2": bz2.compress(raw),
        "get_dump_text": json.dumps(model.get_dump()).encode(),
        "get_dump_json": json.dumps(model.get_dump(dump_format="json")).encode(),
        "one_tree_text": model.get_dump()[0].encode(),
        "one_tree_json": model.get_dump(dump_format="json")[0].encode(),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    joblib.dump(model, folder / "joblib")
    joblib.dump(model, folder / "joblib_compressed", 3)


warnings.simplefilter("ignore")
every_release()
if VERSION >= (3, 4):
    current_release()
    other_files()
