"""Train the models that the running XGBoost release supports and record their predictions.

Runs on Python 3.7 and later with XGBoost 1.0 and later. Run finish_models.py afterwards.
"""

from __future__ import annotations

import csv
import json
import warnings
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import xgboost as xgb

from common import F32, Array, argument_parser, list32, number32, write_json
from model_data import Data, load
from model_specs import Spec, specs

VERSION = tuple(int(part) for part in xgb.__version__.split(".")[:2])
CURRENT = VERSION >= (3, 4)


def matrix(spec: Spec, data: Data, x: Array, **extra: Any) -> xgb.DMatrix:
    if data.levels:
        types = ["c" if c in data.levels else "float" for c in range(x.shape[1])]
        extra.update(feature_types=types, enable_categorical=True)
    names = data.names if spec.named or spec.frame else None
    return xgb.DMatrix(x, feature_names=names, nthread=1, **extra)


def frame_matrix(data: Data, x: Array, reverse: bool = False) -> xgb.DMatrix:
    """Build a matrix from a data frame, optionally listing the categories in another order."""
    import pandas as pd

    frame = pd.DataFrame(x, columns=data.names)
    for column, values in data.levels.items():
        named = [None if np.isnan(code) else values[int(code)] for code in x[:, column]]
        frame[data.names[column]] = pd.Categorical(named, values[::-1] if reverse else values)
    return xgb.DMatrix(frame, enable_categorical=True, nthread=1)


def train(spec: Spec, data: Data, rows: Array, rng: Any) -> xgb.Booster:
    params = {"objective": spec.objective, "nthread": 1, "eta": round(rng.uniform(0.2, 0.5), 2)}
    if spec.params.get("booster") != "gblinear":
        depth = int(rng.randint(3, 5)) if CURRENT else 3
        params.update(tree_method="hist", max_depth=depth)
    params.update(spec.params, random_state=int(rng.randint(1 << 20)))
    if isinstance(params.get("base_score"), list):
        params["base_score"] = json.dumps(params["base_score"])

    def labelled(part: Array) -> xgb.DMatrix:
        x, y = data.x[part], data.y[part]
        result = frame_matrix(data, x) if spec.frame else matrix(spec, data, x)
        if spec.data == "intervals":
            result.set_float_info("label_lower_bound", y[:, 0].copy())
            result.set_float_info("label_upper_bound", y[:, 1].copy())
        else:
            result.set_label(y if y.shape[1] > 1 else y[:, 0])
        if spec.objective.startswith("rank:"):
            result.set_group([len(chunk) for chunk in np.array_split(part, 15)])
        return result

    if spec.early_stopping:
        params.update(eta=0.6, max_depth=3)
        watch = [(labelled(rows[:80]), "watch")]
        fit = labelled(rows[80:])
        return xgb.train(params, fit, 12, evals=watch, early_stopping_rounds=3, verbose_eval=False)
    drawn = int(rng.randint(5, 13 if CURRENT and "num_class" not in params else 7))
    return xgb.train(params, labelled(rows), drawn if spec.rounds is None else spec.rounds)


def trees_of(document: dict[str, Any]) -> list[dict[str, Any]]:
    booster = document["learner"]["gradient_booster"]
    return list(booster.get("gbtree", booster)["model"].get("trees", []))


def add_edge_values(x: Array, data: Data, trees: list[dict[str, Any]], rng: Any) -> None:
    """Overwrite the leading rows so that they meet thresholds, gaps and odd categories."""
    for row in range(5 if trees else 0):
        # Follow the row down one tree and put it on a threshold that it really reaches.
        for variant in range(5):
            point, tree, node, visited = x[5 * row + variant], trees[rng.randint(len(trees))], 0, []
            while tree["left_children"][node] != -1:
                column, limit = tree["split_indices"][node], F32(tree["split_conditions"][node])
                if column not in data.levels and np.isfinite(limit):
                    visited.append((column, limit))
                left = tree["default_left"][node] if np.isnan(point[column]) else point[column] < limit
                node = tree["left_children" if left else "right_children"][node]
            if visited:
                column, limit = visited[rng.randint(len(visited))]
                toward = [limit, -np.inf, limit, np.inf, limit][variant]
                point[column] = np.nextafter(limit, F32(toward))
    x[25], x[26], x[27] = np.nan, 0.0, -0.0
    x[28:31][rng.rand(3, x.shape[1]) < 0.5] = np.nan
    numeric = [c for c in range(x.shape[1]) if c not in data.levels]
    if trees:
        x[31, numeric], x[32, numeric], x[33, numeric] = 3.4028235e38, -3.4028235e38, 1e-45
    for column, values in data.levels.items():
        odd = [-1, -0.5, 0.5, 1.9, len(values), 127, 1000, 2**24, 3e9, -40]
        x[34:44, column] = rng.permutation(odd)


def write_csv(path: Path, header: list[str], rows: list[list[Any]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, lineterminator="\n").writerows([header, *rows])


def cells(values: Array) -> list[str]:
    texts = ["" if np.isnan(v) else str(number32(v)) for v in values]
    return [text[:-2] if text.endswith(".0") else text for text in texts]


def named_rows(folder: Path, booster: xgb.Booster, data: Data, table: Array, header: Any) -> Any:
    """Write the rows whose codes are all known with category names, and predict from names."""
    for column, values in data.levels.items():
        codes = table[:, column]
        table = table[np.isnan(codes) | np.isin(codes, np.arange(len(values)))]
    rows: list[list[Any]] = [cells(row) for row in table]
    for text, row in zip(rows, table):
        for column, values in data.levels.items():
            text[column] = "" if np.isnan(row[column]) else values[int(row[column])]
    write_csv(folder / "data_named.csv", header, rows)
    x = table[:, : len(data.names)]
    # Earlier releases damage names outside ASCII, so only the current one gets a new order.
    margin = booster.predict(frame_matrix(data, x, reverse=CURRENT), output_margin=True)
    categories = {data.names[column]: values for column, values in data.levels.items()}
    return {
        "file": "data_named.csv",
        "rows": len(x),
        "categories": categories,
        "margin": list32(margin),
    }


def build(spec: Spec, root: Path, state: int, scale: float) -> None:
    name = spec.name if CURRENT else f"v{VERSION[0]}_{VERSION[1]}_{spec.name}"
    rng = np.random.RandomState([state, zlib.crc32(name.encode())])
    folder = root / name
    folder.mkdir(parents=True, exist_ok=True)
    data = load(spec.data, rng)
    data.x = data.x.astype(F32)
    if spec.data != "chain":
        data.x[rng.rand(*data.x.shape) < 0.04] = np.nan
    order, n = rng.permutation(len(data.x)), max(48, round(60 * scale))
    trained = train(spec, data, order[n:], rng)
    files = ["model.json", "model.ubj"] if VERSION >= (1, 6) else ["model.json"]
    for file in files:
        trained.save_model(str(folder / file))
    trees = trees_of(json.loads((folder / "model.json").read_text(encoding="utf-8")))
    x, y = data.x[order[:n]], data.y[order[:n]].astype(F32)
    add_edge_values(x, data, trees, rng)

    def reload(file: str = "model.json") -> xgb.Booster:
        booster = xgb.Booster(model_file=str(folder / file))
        booster.set_param("nthread", 1)
        return booster

    def predict(start: Array = None, **options: Any) -> Array:
        rows = matrix(spec, data, x)
        if start is not None:
            rows.set_base_margin(start if VERSION >= (1, 6) else start.ravel())
        return reload().predict(rows, **options).reshape(n, -1)

    margin, prediction = predict(output_margin=True), predict()
    other = reload(files[-1]).predict(matrix(spec, data, x), output_margin=True)
    assert other.tobytes() == margin.tobytes()
    start = rng.normal(size=margin.shape).round(2).astype(F32)
    features = data.names if spec.named or spec.frame else [f"f{c}" for c in range(x.shape[1])]
    labels = ["label"] if y.shape[1] == 1 else [f"label_{c}" for c in range(y.shape[1])]
    labels = ["label_lower", "label_upper"] if spec.data == "intervals" else labels
    table = np.c_[x, y]
    write_csv(folder / "data.csv", features + labels, [cells(row) for row in table])

    # Before 1.6 the file does not record the forest size, so each layer counts as a round.
    per_round = 1 if VERSION < (1, 6) else spec.params.get("num_parallel_tree", 1)
    per_round *= 1 if "multi_strategy" in spec.params else margin.shape[1]
    rounds, ranges = len(trees) // per_round, []
    if rounds > 2 and VERSION < (1, 4):
        end = 2 * spec.params.get("num_parallel_tree", 1)
        ranges.append((0, end, predict(output_margin=True, ntree_limit=end)))
    elif rounds > 2:
        for span in ((0, int(rng.randint(1, rounds))), (2, int(rng.randint(3, rounds + 1)))):
            ranges.append((*span, predict(output_margin=True, iteration_range=span)))
    record = {
        "name": name,
        "xgboost_version": xgb.__version__,
        "files": files,
        "objective": spec.objective,
        "booster": spec.params.get("booster", "gbtree"),
        "rows": n,
        "features": x.shape[1],
        "label_columns": labels,
        "outputs": margin.shape[1],
        "prediction_columns": prediction.shape[1],
        "rounds": rounds,
        "trees": len(trees),
        "margin": list32(margin),
        "prediction": list32(prediction),
        "leaf": predict(pred_leaf=True)[:5].astype(int).tolist() if trees else [],
        "ranges": [{"begin": b, "end": e, "margin": list32(m)} for b, e, m in ranges],
        "base_margin": {
            "input": list32(start),
            "margin": list32(predict(start, output_margin=True)),
        },
    }
    if spec.objective.startswith("rank:"):
        record["groups"] = [n - 12, 5, 7]
    if spec.frame:
        record["named"] = named_rows(folder, reload(), data, table, features + labels)
        if spec.data == "wide_words" and not CURRENT:
            record["named"]["quirk"] = "names_corrupt_in_file"
    write_json(folder / "expected.json", record)
    if spec.name == "small":
        write_unsupported(trained, root, name[: -len(spec.name)])


def write_unsupported(booster: xgb.Booster, root: Path, prefix: str) -> None:
    """Save files that are not loadable models and that a reader should refuse by name."""
    kinds = {"dump_json": "model.json", "dump_text": "model.txt"} if CURRENT else {}
    if VERSION in ((1, 0), (1, 7)):
        kinds = {"legacy_binary": "model.bin"}
    for kind, file in kinds.items():
        folder = root / (prefix + kind)
        folder.mkdir(exist_ok=True)
        if kind == "legacy_binary":
            booster.save_model(str(folder / file))
        else:
            booster.dump_model(str(folder / file), dump_format=kind[len("dump_") :])
        record = {"name": folder.name, "xgboost_version": xgb.__version__, "files": [file]}
        write_json(folder / "expected.json", {**record, "error": kind})


def main() -> None:
    args = argument_parser(__doc__).parse_args()
    warnings.simplefilter("ignore")
    for spec in specs(np.random.RandomState(args.state)):
        if CURRENT or f"{VERSION[0]}.{VERSION[1]}" in spec.older.split():
            build(spec, args.out / "models", args.state, args.scale)


if __name__ == "__main__":
    main()
