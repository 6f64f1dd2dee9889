"""The data that models are trained on."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn import datasets

from common import Array

WORDS = ["pear", "fig", "Zest", "a,b", 'say "hi"', "apple", "kiwi lime", "7", "plum"]
WIDE_WORDS = ["pear", "日本", "é", "fig", "Ünï", "apple", "😀"]


@dataclass
class Data:
    """A data set. Categorical columns hold codes; `levels` maps a column to its categories."""

    x: Array
    y: Array
    names: list[str]
    levels: dict[int, list[Any]] = field(default_factory=dict)


def categorical(kind: str, rng: Any) -> Data:
    n = 600
    choices: dict[str, list[list[Any]]] = {
        "integers": [[30, -5, 1000], [int(v) for v in rng.permutation(40) * 7 + 2**33]],
        "words": [["yes", "no", "maybe"], [str(v) for v in rng.permutation(WORDS)]],
        "wide_words": [[3, 1, 2], [str(v) for v in rng.permutation(WIDE_WORDS)]],
    }
    levels = dict(zip((1, 3), choices.get(kind, [list(range(3)), list(range(70))])))
    x = rng.normal(size=(n, 4)).round(3)
    y = x[:, [0, 2]].copy()
    for column, values in levels.items():
        codes = rng.permutation(n) % len(values)
        x[:, column] = codes
        y += 2 * rng.normal(size=(len(values), 2))[codes]
    return Data(x, y if kind == "codes_two" else y[:, :1], ["x", "few", "z", "many"], levels)


def load(kind: str, rng: Any) -> Data:
    """Return a bundled real data set, one relabelled for an objective, or a synthetic one."""
    if kind in ("codes", "codes_two", "integers", "words", "wide_words"):
        return categorical(kind, rng)
    if kind == "chain":  # Labels that grow geometrically make each split peel off one value.
        step = rng.permutation(400) % 40
        x = np.c_[step, rng.normal(size=400).round(3)]
        return Data(x, (3.0 ** (step - 12))[:, None], ["f0", "f1"])
    loaders = {"cancer": "breast_cancer", "wine": "wine", "digits": "digits"}
    bunch = getattr(datasets, "load_" + loaders.get(kind, "diabetes"))()
    x, t = bunch.data[:600].round(4), bunch.target[:600].astype(float)
    censor = rng.randint(0, 4, len(t))
    if kind == "huge":  # Separating "present" from "missing" needs a threshold beyond these.
        x[:, 1] = rng.choice([-3e38, 3e38], len(t))
    if kind in ("gaps", "huge"):
        x[t > 180, 1] = x[t < 70, 4] = np.nan
    labels = {
        "positive": t / 50,
        "fraction": t / 350,
        "counts": rng.poisson(t / 70),
        "high": t > 160,
        "ones": t * 0 + 1,
        "graded": np.minimum(t // 70, 4),
        "relevant": t > 200,
        "censored": np.where(censor == 0, -t, t),
        "intervals": np.c_[t * (censor != 1), np.choose(censor, [t, t, t + np.inf, t * 2])] / 50,
        "three": np.c_[t, np.log1p(t), -300 * x[:, 2]],
        "flags": np.c_[t > 100, x[:, 2] + x[:, 3] > 0],
    }
    y = np.asarray(labels.get(kind, t), float).reshape(len(t), -1)
    return Data(x, y, [str(name) for name in bunch.feature_names])
