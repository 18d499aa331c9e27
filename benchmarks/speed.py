"""Times every job beside its peers, and writes the tables and the chart of docs/speed.md."""

import argparse
import ctypes
import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import compare_classical
import compare_files
import compare_ranks
import compare_runs
import compare_steps
import growth
import kernel_shares
import speed_page
from race import Bench

RACES = {
    "steps": compare_steps.rows,
    "runs": compare_runs.rows,
    "classical": compare_classical.rows,
    "files": compare_files.rows,
    "ranks": compare_ranks.rows,
}
TABLES = {"kernels": kernel_shares.lines, "growth": growth.lines}


def keep_freed_memory() -> None:
    """By default glibc returns large arrays to the system at once, which slows the peers down."""
    trim_threshold, mmap_max = -1, -4
    for option, value in [(trim_threshold, 2**31 - 1), (mmap_max, 0)]:
        ctypes.CDLL(None).mallopt(option, value)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--only", nargs="*", choices=[*RACES, *TABLES], default=[*RACES, *TABLES])
    parser.add_argument("--job", default="", help="only the jobs whose name holds this")
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    keep_freed_memory()
    bench = Bench(options.build.resolve(), options.turns, options.job)
    # A partial run replaces its own rows, and keeps the others.
    store = bench.build / "speed.json"
    results: dict[str, dict[str, Any]] = json.loads(store.read_text()) if store.exists() else {}

    def keep(group: str, key: str, value: object, cells: list[str]) -> None:
        results.setdefault(group, {})[key] = value
        store.write_text(json.dumps(results))
        print(*cells, sep=" | ", flush=True)

    for group in options.only:
        for row in RACES[group](bench) if group in RACES else []:
            keep(group, f"{row.job}/{row.threads}", asdict(row), speed_page.cells(row))
        for line in TABLES[group](bench) if group in TABLES else []:
            keep(group, line[0], line, line)
    if set(results) == {*RACES, *TABLES}:
        speed_page.write(results)


if __name__ == "__main__":
    main()
