"""Number formatting and file output. Runs on Python 3.7 and later."""

from __future__ import annotations

import argparse
import json
import math
from pathlib import Path
from typing import Any

import numpy as np

Array = Any  # numpy.typing is absent from the oldest interpreter in use
F32 = np.float32


def number(value: float) -> float | str:
    """Return a JSON-safe float64: non-finite values become "nan", "inf" or "-inf"."""
    value = float(value)
    return value if math.isfinite(value) else str(value)


def number32(value: float | F32) -> float | str:
    """Return the shortest decimal that reads back as the same float32."""
    short = float(str(F32(value)))
    assert math.isnan(short) or F32(short) == F32(value)
    return number(short)


def list32(values: Array) -> list[float | str]:
    """Flatten row-major and format each element as a float32."""
    return [number32(v) for v in np.asarray(values, F32).ravel()]


def array32(values: list[Any]) -> Array:
    """Invert list32."""
    return np.array([float(v) for v in values], F32)


def write_json(path: Path, document: dict[str, Any]) -> None:
    """Write one top-level key per line, and one line per element of a list of objects."""

    def compact(value: Any) -> str:
        return json.dumps(value, separators=(",", ":"), allow_nan=False, ensure_ascii=False)

    lines = []
    for key, value in document.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            text = "[\n" + ",\n".join("  " + compact(v) for v in value) + "\n ]"
        else:
            text = compact(value)
        lines.append(f" {compact(key)}: {text}")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    """Return a parser with the options that every generator takes."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", dest="state", type=int, required=True, help="random state")
    parser.add_argument("--out", type=Path, required=True, help="output directory")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies row counts")
    return parser
