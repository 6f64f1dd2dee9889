"""Write data/model_departures.json: the stored model metrics that xgeval answers differently on purpose.

Each value is worked out here from XGBoost's stored margins, by brute force or in 50-digit arithmetic.
"""

from __future__ import annotations

import csv
import io
import itertools
import json
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mpmath as mp

DATA = Path(__file__).resolve().parent.parent / "data"
mp.mp.dps = 50


def float32(value: float | str) -> Any:
    """Return the exact value of the nearest float32."""
    return mp.mpf(struct.unpack("f", struct.pack("f", float(value)))[0])


@dataclass
class Case:
    """One stored metric of one model."""

    record: dict[str, Any]
    stored: dict[str, Any]
    params: dict[str, str]
    labels: list[list[Any]]

    def mean(self, terms: list[Any]) -> Any:
        weights = self.record["weights"] if self.stored["weighted"] else [1] * len(terms)
        kept = [(term, w) for term, w in zip(terms, weights, strict=True) if term is not None]
        return mp.fsum(term * w for term, w in kept) / mp.fsum(w for _, w in kept)

    def rows(self) -> list[tuple[Any, ...]]:
        """Return the margin and the labels of each row."""
        return [(float32(m), *y) for m, y in zip(self.record["margin"], self.labels, strict=True)]

    def groups(self) -> list[list[tuple[Any, ...]]]:
        rows = iter(self.rows())
        return [list(itertools.islice(rows, size)) for size in self.record["groups"]]


def aft(case: Case) -> Any:
    scale = float32(case.params["aft_loss_distribution_scale"])
    cdf = {
        "normal": mp.ncdf,
        "logistic": mp.sigmoid,
        "extreme": lambda z: -mp.expm1(-mp.exp(z)),
    }[case.params["aft_loss_distribution"]]

    def loss(margin: Any, lower: Any, upper: Any) -> Any:
        def reached(time: Any) -> Any:
            return 0 if time <= 0 else 1 if mp.isinf(time) else cdf((mp.log(time) - margin) / scale)

        likelihood = mp.diff(reached, lower) if lower == upper else reached(upper) - reached(lower)
        return -mp.log(max(likelihood, 1e-12))

    return case.mean([loss(*row) for row in case.rows()])


def mphe(case: Case) -> Any:
    slope = float32(case.params["huber_slope"])
    return case.mean([slope**2 * (mp.sqrt(1 + ((y - m) / slope) ** 2) - 1) for m, y in case.rows()])


def logloss_of_sigmoid(case: Case) -> Any:
    return case.mean([-mp.log(mp.sigmoid(m if y else -m)) for m, y in case.rows()])


def pair_auc(case: Case) -> Any:
    def area(group: list[tuple[Any, ...]]) -> Any:
        wins = [(mp.sign(m - n) + 1) / 2 for m, y in group for n, z in group if y > z]
        return mp.fsum(wins) / len(wins) if wins else None

    return case.mean([area(group) for group in case.groups()])


def ndcg(case: Case) -> Any:
    argument = case.stored["metric"].partition("@")[2].rstrip("-")
    cutoff = int(argument or case.stored["params"].get("cutoff", 32))
    linear = case.params.get("ndcg_exp_gain") == "0"

    def gain(labels: list[Any]) -> Any:
        return mp.fsum((y if linear else 2**y - 1) / mp.log(i + 2, 2) for i, y in enumerate(labels[:cutoff]))

    def score(group: list[tuple[Any, ...]]) -> Any:
        labels = [y for _, y in sorted(group, key=lambda row: -row[0])]
        ideal = gain(sorted(labels, reverse=True))
        return gain(labels) / ideal if ideal else int(not case.stored["metric"].endswith("-"))

    return case.mean([score(group) for group in case.groups()])


def our_answer(case: Case) -> tuple[Any, str] | None:
    """Return the value and its reason if a departure may apply. A value of None is an error."""
    name, objective = case.stored["metric"], case.record["objective"]
    if case.stored["expected"] == "nan":
        return None, "A class is absent, which is an error and not NaN."
    if name == "cox-nloglik" and case.stored["weighted"]:
        return None, "XGBoost ignores the weights, which is an error."
    if name == "aft-nloglik":
        return aft(case), "The metric inherits the stored scale, which XGBoost drops."
    if name == "mphe":
        return mphe(case), "A metric asked for by name inherits the stored slope."
    if name == "logloss" and objective == "binary:logitraw":
        return logloss_of_sigmoid(case), "logloss receives the sigmoid of a raw margin."
    if name == "auc" and "groups" in case.record:
        return pair_auc(case), "Only pairs with different labels count."
    if name.startswith("ndcg") and case.stored["default"]:
        return ndcg(case), "A group without positives has its weight too."
    if name.startswith("ndcg"):
        return ndcg(case), "A metric asked for by name inherits the stored gain."
    return None


def cases(archive: zipfile.ZipFile) -> Iterator[tuple[int, Case]]:
    for entry in json.loads(archive.read("index.json"))["models"]:
        name = entry["name"]
        record = json.loads(archive.read(f"{name}/expected.json"))
        if "error" in record:
            continue
        objective = json.loads(archive.read(f"{name}/model.json"))["learner"]["objective"]
        params = {k: v for block in objective.values() if isinstance(block, dict) for k, v in block.items()}
        _, *table = csv.reader(io.StringIO(archive.read(f"{name}/data.csv").decode()))
        labels = [[float32(cell) for cell in row[record["features"] :]] for row in table]
        for place, stored in enumerate(record["metrics"]):
            yield place, Case(record, stored, params, labels)


def departures(archive: zipfile.ZipFile) -> Iterator[dict[str, Any]]:
    for place, case in cases(archive):
        answer = our_answer(case)
        if answer:
            value, reason = answer
            if value is None or abs(value - case.stored["expected"]) > case.stored["tolerance"]:
                yield {
                    "model": case.record["name"],
                    "place": place,
                    "metric": case.stored["metric"],
                    "xgboost": case.stored["expected"],
                    "xgeval": None if value is None else float(value),
                    "reason": reason,
                }


def main() -> None:
    with zipfile.ZipFile(DATA / "models.zip") as archive:
        lines = ",\n".join(json.dumps(departure) for departure in departures(archive))
    (DATA / "model_departures.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
