"""Run every generator. Start it with an interpreter that has the current XGBoost."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

from common import argument_parser


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--older", nargs="*", default=[], help="interpreters of earlier releases")
    parser.add_argument("--documented", action="store_true", help="also write the fixed vectors")
    args = parser.parse_args()
    out = ["--out", str(args.out)]
    drawn = [*out, "--seed", str(args.state), "--scale", str(args.scale)]
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": "1"}

    def run(python: str, script: str, options: list[str]) -> None:
        command = [python, str(Path(__file__).with_name(script)), *options]
        subprocess.run(command, check=True, env=environment)

    if args.documented:
        run(sys.executable, "make_documented.py", out)
    for script in ("make_metrics.py", "make_departures.py", "make_accuracy.py", "make_sklearn.py"):
        run(sys.executable, script, drawn)
    for python in (sys.executable, *args.older):
        run(python, "make_models.py", drawn)
    run(sys.executable, "finish_models.py", out)
    run(sys.executable, "pack_models.py", [str(args.out / "models"), str(args.out / "models.zip")])


if __name__ == "__main__":
    main()
