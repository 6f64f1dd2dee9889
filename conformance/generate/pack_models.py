"""Pack the folder of models into one archive whose bytes depend only on the files' contents."""

from __future__ import annotations

import argparse
import zipfile
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="directory that holds index.json")
    parser.add_argument("archive", type=Path, help="zip file to write")
    args = parser.parse_args()
    names = sorted(p.relative_to(args.models).as_posix() for p in args.models.rglob("*") if p.is_file())
    with zipfile.ZipFile(args.archive, "w") as archive:
        for name in names:
            entry = zipfile.ZipInfo(name)  # dated 1980, whenever it is packed
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, (args.models / name).read_bytes(), zipfile.ZIP_DEFLATED, 9)


if __name__ == "__main__":
    main()
