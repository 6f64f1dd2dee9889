"""Timing whole processes. The other benchmarks hold both sides to one thread; here both get every core."""

from __future__ import annotations

import os
import sys

from harness import ROOT, Job, go_program, run_jobs

PROGRAM = str(ROOT / "bin" / "xgeval")
EVERY_CORE = (f"{library}_NUM_THREADS={os.cpu_count()}" for library in ("OMP", "OPENBLAS"))
PEER = ("env", *EVERY_CORE, sys.executable, str(ROOT / "bench" / "cli_peer.py"))


def run(*command: str, once: bool = False) -> Job:
    """Return the seconds, peak kilobytes and output of a command."""
    return run_jobs([go_program("./bench/cli")], [{"command": command, "once": once}])[0]
