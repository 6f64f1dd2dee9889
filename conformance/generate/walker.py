"""A small predictor of our own, to show that the stored answers follow from the model files."""

from __future__ import annotations

import ctypes
import ctypes.util
import io
import json
import math
import struct
from pathlib import Path
from typing import Any

import numpy as np

from common import F32, Array

UBJ_NUMBERS = {"i": ">b", "U": ">B", "I": ">h", "l": ">i", "L": ">q", "d": ">f", "D": ">d"}
LOG_LINK = ("count:poisson", "reg:gamma", "reg:tweedie", "survival:cox", "survival:aft")
LOGIT_LINK = ("binary:logistic", "reg:logistic")
ONE, SMALL = F32(1), F32(1e-6)
LOGF = ctypes.CDLL(ctypes.util.find_library("m")).logf
LOGF.argtypes, LOGF.restype = [ctypes.c_float], ctypes.c_float


def read_ubj(stream: io.BytesIO, marker: str = "") -> Any:
    """Read one value of the UBJSON subset that XGBoost writes."""

    def accept(expected: str) -> bool:
        found = stream.read(1) == expected.encode()
        stream.seek(0 if found else -1, io.SEEK_CUR)
        return found

    marker = marker or stream.read(1).decode()
    if marker in UBJ_NUMBERS:
        layout = UBJ_NUMBERS[marker]
        return struct.unpack(layout, stream.read(struct.calcsize(layout)))[0]
    if marker == "S":
        return stream.read(read_ubj(stream)).decode()
    if marker == "[":
        element = stream.read(1).decode() if accept("$") else ""
        assert accept("#")
        return [read_ubj(stream, element) for _ in range(read_ubj(stream))]
    if marker == "{":
        members = {}
        while not accept("}"):
            key = read_ubj(stream, "S")
            members[key] = read_ubj(stream)
        return members
    return {"T": True, "F": False, "Z": None}[marker]


def rounded(function: Any, x: Array) -> Array:
    """Apply a function in float64 and round the result to float32."""
    return function(np.asarray(x, float)).astype(F32)


def c_log(x: Array) -> Array:
    """Apply the C library's float32 logarithm, which is not always correctly rounded."""
    return np.array([LOGF(value) for value in x], F32)


class Model:
    """A model file and the arithmetic that predicts from it."""

    def __init__(self, path: Path) -> None:
        raw = path.read_bytes()
        document = read_ubj(io.BytesIO(raw)) if path.suffix == ".ubj" else json.loads(raw)
        self.version = tuple(document["version"])
        self.learner = document["learner"]
        self.objective = self.learner["objective"]["name"]
        sizes, booster = self.learner["learner_model_param"], self.learner["gradient_booster"]
        self.outputs = max(int(sizes["num_class"]), int(sizes.get("num_target", 1)), 1)
        self.base_score = np.resize(F32(json.loads(sizes["base_score"])), self.outputs)
        self.linear = booster["name"] == "gblinear"
        self.body = booster.get("gbtree", booster)["model"]
        self.trees = self.body.get("trees", [])
        self.tree_weights = booster.get("weight_drop") or self.body.get("weight_drop")
        forest = int(self.body.get("gbtree_model_param", {}).get("num_parallel_tree", 1))
        even = range(0, len(self.trees) + 1, forest * self.outputs)
        self.round_starts = self.body.get("iteration_indptr", even)

    def intercept(self, log: Any = c_log) -> Array:
        b = self.base_score.copy()
        fitted = self.trees or self.linear
        if not fitted and self.learner["learner_model_param"].get("boost_from_average") == "1":
            return b
        old_raw = self.objective == "binary:logitraw" and self.version < (1, 3, 1)
        if self.objective in LOGIT_LINK or old_raw:
            return -log(ONE / np.clip(b, SMALL, ONE - SMALL) - ONE)
        if self.objective in LOG_LINK:
            return log(b)
        if self.objective == "reg:expectileerror":
            gap = np.maximum(np.diff(b) - SMALL, SMALL)
            b[1:] = gap + log(-rounded(np.expm1, -gap))
        return b

    @staticmethod
    def leaf(tree: dict[str, Any], row: Array) -> int:
        node = 0
        while tree["left_children"][node] != -1:
            value = row[tree["split_indices"][node]]
            if math.isnan(value):
                left = tree["default_left"][node]
            elif tree.get("split_type") and tree["split_type"][node] == 1:
                slot = tree["categories_nodes"].index(node)
                first = tree["categories_segments"][slot]
                chosen = tree["categories"][first : first + tree["categories_sizes"][slot]]
                left = not 0 <= value < 2**24 or int(value) not in chosen
            else:
                left = value < F32(tree["split_conditions"][node])
            node = tree["left_children" if left else "right_children"][node]
        return node

    def margin(self, x: Array, span: tuple[int, int] = (0, 0), start: Array = None) -> Array:
        first = self.intercept()[:1] if self.linear else self.intercept()
        out = np.broadcast_to(first if start is None else start, (len(x), self.outputs)).copy()
        if self.linear:
            *slopes, bias = np.array(self.body["weights"], F32).reshape(-1, self.outputs)
            out += bias
            for column, slope in zip(x.T, slopes):
                present = ~np.isnan(column)
                out[present] += column[present, None] * slope
            return out
        # The earliest releases add up the leaves first and the starting value last.
        start_last = self.version < ((1, 4) if self.tree_weights else (1, 3))
        total = np.zeros_like(out) if start_last else out
        for t in range(self.round_starts[span[0]], self.round_starts[span[1] or -1]):
            tree, weight = self.trees[t], F32(self.tree_weights[t] if self.tree_weights else 1)
            leaves = [self.leaf(tree, row) for row in x]
            if "leaf_weights" in tree:
                slots = [tree["right_children"][node] for node in leaves]
                total += F32(tree["leaf_weights"]).reshape(-1, self.outputs)[slots] * weight
            elif int(tree["tree_param"]["size_leaf_vector"]) > 1:
                total += F32(tree["base_weights"]).reshape(-1, self.outputs)[leaves] * weight
            else:
                total[:, self.body["tree_info"][t]] += np.array(tree["split_conditions"], F32)[leaves] * weight
        return out + total if start_last else total

    def transform(self, m: Array, for_metric: bool = False) -> Array:
        name = self.objective
        if name in LOGIT_LINK:
            return ONE / (rounded(np.exp, np.minimum(-m, F32(88.7))) + ONE)
        if name in LOG_LINK and not (for_metric and name == "survival:aft"):
            return rounded(np.exp, m)
        if name == "binary:hinge":
            return (m > 0).astype(F32)
        if name == "multi:softmax" and not for_metric:
            return m.argmax(axis=1)[:, None].astype(F32)
        if name.startswith("multi:"):
            e = rounded(np.exp, m - m.max(axis=1, keepdims=True))
            return e / e.astype(float).sum(axis=1, keepdims=True).astype(F32)
        if name == "reg:quantileerror" and self.version >= (3, 4):
            return np.sort(m, axis=1)
        if name == "reg:expectileerror":
            soft = np.maximum(m, 0) + rounded(np.log1p, rounded(np.exp, -np.abs(m)))
            return np.cumsum(np.c_[m[:, :1], SMALL + soft[:, 1:]], axis=1, dtype=F32)
        return m

    def depth(self) -> int:
        def below(tree: dict[str, Any], node: int) -> int:
            children = tree["left_children"][node], tree["right_children"][node]
            return 0 if children[0] == -1 else 1 + max(below(tree, c) for c in children)

        return max((below(tree, 0) for tree in self.trees), default=0)
