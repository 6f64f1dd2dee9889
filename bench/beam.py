"""The Beam command on Prism beside xgeval on the same shards: processor time a row, and peak memory."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from harness import SCRATCH

SHARDS, SHARD_ROWS = 16, 1 << 19
CASES = {
    "logloss": ["--metric", "logloss"],
    "auc and aucpr": ["--metric", "auc,aucpr"],
    # As many ranges as a job over ten billion rows has, so that batches are cut as finely.
    "auc and aucpr, 4,768 ranges": [
        "--metric",
        "auc,aucpr",
        "--range-size",
        str(SHARDS * SHARD_ROWS // 4768),
    ],
    "ndcg@10, queries of 100": ["--metric", "ndcg@10", "--group", "query"],
}


def shards() -> Path:
    folder = SCRATCH / "beam-shards"
    folder.mkdir(exist_ok=True)
    for shard in range(SHARDS):
        path = folder / f"part-{shard:02}.csv"
        if not path.exists():
            random = np.random.default_rng(shard)
            scores = random.random(SHARD_ROWS, np.float32)
            queries = (shard * SHARD_ROWS + np.arange(SHARD_ROWS)) // 100
            labels = (random.random(SHARD_ROWS) < scores).astype(np.int8)
            pd.DataFrame({"label": labels, "prediction": scores, "query": queries}).to_csv(path, index=False)
    return folder


def measure(command: list[str]) -> tuple[dict[str, float], float, float]:
    """Return the metrics, the processor's nanoseconds for each row, and the peak megabytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    seconds = usage.ru_utime + usage.ru_stime
    return json.loads(output)["metrics"], seconds / (SHARDS * SHARD_ROWS) * 1e9, usage.ru_maxrss / 1024


def main(single: str, beam: str) -> None:
    score = ["score", str(shards()), "--float32"]
    print("| Case | xgeval, ns a row | On Prism, ns a row | Peak on Prism | Difference |")
    print("|---|--:|--:|--:|--:|")
    for case, flags in CASES.items():
        own = flags[: flags.index("--range-size")] if "--range-size" in flags else flags
        want, alone, _ = measure([single, *score, *own, "--json"])
        got, spread, peak = measure([beam, *score, *flags])
        difference = max(abs(got[name] / value - 1) for name, value in want.items())
        print(f"| {case} | {alone:.0f} | {spread:.0f} | {peak:.0f} MB | {difference:.0e} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
