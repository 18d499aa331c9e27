"""Times read_table and pandas.read_csv by turns on 500 MB CSV files. Needs NumPy and pandas."""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
PANDAS = """
import sys, time, pandas
start = time.perf_counter()
pandas.read_csv(sys.argv[1])
print(time.perf_counter() - start, 0)
"""
# Name -> the number of feature columns, and a maker of one cell.
CASES: dict[str, tuple[int, Callable[[], str]]] = {
    "decimals": (100, lambda: f"{random.gauss(0, 1):.6f}"),
    "embeddings": (384, lambda: repr(random.gauss(0, 1))),
    "pixels": (784, lambda: str(random.randrange(256))),
}


def write_table(path: Path, case: str, megabytes: int) -> None:
    width, cell = CASES[case]
    labels = ["cat", "dog"] + [""] * 18
    block = "".join(
        ",".join([*(cell() for _ in range(width)), random.choice(labels)]) + "\n"
        for _ in range(1000)
    )
    with path.open("w") as file:
        file.write(",".join([*(f"x{k}" for k in range(width)), "label"]) + "\n")
        for _ in range(-(-megabytes * 10**6 // len(block))):
            file.write(block)


def build(program: Path) -> None:
    query = ["pkg-config", "--cflags", "--libs", "eigen3", "zlib", "libutf8proc"]
    flags = subprocess.check_output(query, text=True).split()
    compiler = [os.environ.get("CXX", "g++"), "-std=c++23", "-O3", "-DNDEBUG"]
    source = [f"-I{HERE.parent / 'include'}", str(HERE / "read_table.cpp")]
    subprocess.run([*compiler, *source, "-o", str(program), *flags], check=True)


def measure(command: list[str]) -> list[float]:
    """Seconds of reading, the process's CPU seconds and peak MB, and the matrix's MB."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        seconds, matrix_bytes = map(float, process.stdout.read().split())
        usage = os.wait4(process.pid, 0)[2]
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return [seconds, cpu_seconds, usage.ru_maxrss * 1024 / 1e6, matrix_bytes / 1e6]


def compare(program: Path, table: Path, turns: int) -> str:
    commands = [[str(program), str(table)], [sys.executable, "-c", PANDAS, str(table)]]
    runs = [[measure(command) for command in commands] for _ in range(turns)]
    ours, peer = (
        [statistics.median(run[side][k] for run in runs) for k in range(4)] for side in (0, 1)
    )
    return (
        f"{ours[0]:.2f} / {peer[0]:.2f} | {ours[1]:.2f} / {peer[1]:.2f} | "
        f"{ours[2]:,.0f} / {peer[2]:,.0f} | {ours[3]:,.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--program", type=Path, help="read_table.cpp, if it is already built")
    arguments = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        program = arguments.program or Path(folder) / "read_table"
        if not arguments.program:
            build(program)
        print("Each pair is semisup / pandas.\n")
        print("| Cells | Seconds | CPU seconds | Peak MB | Matrix MB |\n|---|---|---|---|---|")
        for case in CASES:
            table = Path(folder) / "table.csv"
            write_table(table, case, arguments.megabytes)
            print(f"| {case} | {compare(program, table, arguments.turns)} |", flush=True)


if __name__ == "__main__":
    main()
