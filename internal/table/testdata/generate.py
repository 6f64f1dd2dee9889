"""Writes the files beside it, as pandas and pyarrow write them. The tests know the same formulas.

$(scripts/tool peers)/bin/python internal/table/testdata/generate.py
"""

from __future__ import annotations

import uuid
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent
ROWS = range(150)
# Small enough for several row groups, several pages in each, and dictionaries that overflow.
SMALL = {
    "row_group_size": 100,
    "data_page_size": 200,
    "write_batch_size": 30,
    "dictionary_pagesize_limit": 200,
}


def sample() -> pa.Table:
    return pa.table(
        {
            "id": [f"r{i:03}" for i in ROWS],
            "label": [i % 3 for i in ROWS],
            "flag": [None if i % 11 == 0 else i % 2 == 0 for i in ROWS],
            "double": [None if i % 7 == 3 else i / 7 for i in ROWS],
            "single": pa.array([i / 3 for i in ROWS], pa.float32()),
            "colour": pa.array([["red", "NA", None, "grün"][i % 4] for i in ROWS]).dictionary_encode(),
            "p": [[i / 256, 1 - i / 256] for i in ROWS],
        }
    )


def write(name: str, table: pa.Table, **options: Any) -> None:
    pq.write_table(table, HERE / f"{name}.parquet", store_schema=False, **options)


def write_samples() -> None:
    table = sample()
    table.to_pandas().to_parquet(HERE / "sample-pandas.parquet")
    for codec in ("none", "gzip", "brotli", "lz4"):
        write(f"sample-{codec}", table, compression=codec, write_statistics=False)
    write("sample-pages", table, write_page_checksum=True, **SMALL)
    write("sample-old", table, version="1.0", use_compliant_nested_type=False, flavor="spark", **SMALL)
    encodings = {
        "id": "DELTA_BYTE_ARRAY",
        "label": "DELTA_BINARY_PACKED",
        "flag": "RLE",
        "double": "BYTE_STREAM_SPLIT",
        "single": "BYTE_STREAM_SPLIT",
        "colour": "DELTA_LENGTH_BYTE_ARRAY",
    }
    plain = table.set_column(5, "colour", table["colour"].cast(pa.string()))
    options = {"data_page_version": "2.0", "use_dictionary": False, "column_encoding": encodings}
    write("sample-v2", plain, compression="zstd", **options, **SMALL)
    write("no-rows", table.slice(0, 0))


def write_types() -> None:
    vector = [{"type": 1, "size": None, "indices": None, "values": p} for p in ([0.25, 0.75], [0.5, 0.5])]
    members = {
        "type": pa.int8(),
        "size": pa.int32(),
        "indices": pa.list_(pa.int32()),
        "values": pa.list_(pa.float64()),
    }
    columns = {
        "int8": pa.array([-128, 7], pa.int8()),
        "uint32": pa.array([2**32 - 1, 7], pa.uint32()),
        "uint64": pa.array([2**64 - 1, 7], pa.uint64()),
        "int64": [2**53 + 1, -7],
        "half": np.array([-0.333251953125, 2**-24], np.float16),
        "decimal": [Decimal("-0.05"), Decimal("12345.60")],
        "date": [date(2024, 2, 29), date(1969, 12, 31)],
        "time": [datetime(2024, 2, 29, 13, 5), datetime(1969, 12, 31, 23, 59, 59, 250000)],
        "uuid": pa.array([uuid.UUID(int=1).bytes, None], pa.uuid()),
        "digits": ["0.5", ""],
        "nothing": pa.nulls(2),
        "point": [{"x": 1.5}, None],
        "probability": pa.array(vector, pa.struct(members)),
        "fixed": pa.array([[1, 2], [3, None]], pa.list_(pa.float32(), 2)),
        "nested": [[[1]], [[2]]],
    }
    write("types", pa.table(columns), write_statistics=False)
    write("int96", pa.table({"time": columns["time"]}), use_deprecated_int96_timestamps=True)
    pair = [1, 2]
    ragged = {
        "short": [pair, pair, [1], pair, pair],
        "null": [pair, None, pair, pair, pair],
        "long": [pair, pair, pair, pair, [1, 2, 3]],
    }
    write("ragged", pa.table(ragged), write_statistics=False)


def write_text() -> None:
    frame = sample().drop_columns("p").to_pandas()
    frame.to_csv(HERE / "sample-pandas.csv")
    frame.to_csv(HERE / "sample-german.csv.gz", sep=";", decimal=",", compression={"method": "gzip", "mtime": 0})
    # What XGBoost is given for these digits, for comparing bit for bit.
    digits = [repr(x) for x in np.random.default_rng(1).lognormal(0, 8, 100).tolist()]
    path = HERE / "float32.csv"
    path.write_text("\n".join(["x", *digits]))
    bits = pd.read_csv(path)["x"].to_numpy(np.float32).view(np.uint32)
    pd.DataFrame({"x": digits, "bits": bits}).to_csv(path, index=False)


if __name__ == "__main__":
    write_samples()
    write_types()
    write_text()
