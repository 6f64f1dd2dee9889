"""Timing jobs through the npm package, in Node or Chromium."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import model_cases
from harness import ROOT, SCRATCH, Job, store

Timer = Callable[[Job], Job]


@contextmanager
def javascript(host: str) -> Iterator[Timer]:
    command = ["node", "bench/wasm/timer.js", host.lower(), str(SCRATCH)]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def time(job: Job) -> Job:
            assert process.stdout
            print(json.dumps(job), file=process.stdin, flush=True)
            return dict(json.loads(process.stdout.readline()))

        yield time


def stored(case: model_cases.Case, rows: int, batch: int) -> Job:
    values = model_cases.rows(case, rows)
    paths = {
        "values": store("wasm-values", values),
        "margins": store("wasm-margins", model_cases.margins(case, values)),
    }
    return {"model": str(model_cases.model_path(case)), "rows": rows, "batch": batch, **paths}
