"""Runs SaaS with its defaults beside the baseline, on even and on skewed pools."""

import argparse
import gzip
import json
import statistics
import struct
import subprocess
import tempfile
from pathlib import Path

SIDE = 28
CLASSES = 10


def write_skewed(source: Path, target: Path, ratio: float) -> None:
    """Thins both parts of a gzipped IDX set, so that class 0 is `ratio` times the last class."""
    for part in ("train", "t10k"):
        images_name, labels_name = f"{part}-images-idx3-ubyte", f"{part}-labels-idx1-ubyte"
        images = gzip.decompress((source / f"{images_name}.gz").read_bytes())[16:]
        labels = gzip.decompress((source / f"{labels_name}.gz").read_bytes())[8:]
        by_class = [[row for row, got in enumerate(labels) if got == k] for k in range(CLASSES)]
        largest = min(map(len, by_class))
        kept = sorted(
            row
            for k, rows in enumerate(by_class)
            for row in rows[: round(largest * ratio ** (-k / (CLASSES - 1)))]
        )
        pixels = b"".join(images[row * SIDE**2 : (row + 1) * SIDE**2] for row in kept)
        (target / images_name).write_bytes(
            struct.pack(">4I", 0x803, len(kept), SIDE, SIDE) + pixels
        )
        (target / labels_name).write_bytes(
            struct.pack(">2I", 0x801, len(kept)) + bytes(labels[row] for row in kept)
        )


def report(options: argparse.Namespace, data: Path) -> None:
    command = [options.semisup, "fit", str(data), "--strategy", "saas", "--model", "small-cnn"]
    command += ["--labels", options.labels, "--unlabeled", "10000", "--json", "--quiet"]
    command += ["--threads", options.threads]
    runs = []
    for seed in options.seeds:
        output = subprocess.check_output([*command, "--seed", seed], text=True)
        print(f"seed {seed}: {output}", end="", flush=True)
        runs.append(json.loads(output))
    for figure in ("test_error", "baseline_test_error"):
        print(f"mean {figure}: {statistics.mean(run[figure] for run in runs):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("semisup", help="the semisup program")
    parser.add_argument("data", type=Path, help="a folder like MNIST's, gzipped")
    parser.add_argument("--labels", required=True)
    parser.add_argument("--skew", type=float, help="the largest class over the smallest")
    parser.add_argument("--seeds", nargs="+", default=["0", "1", "2"])
    parser.add_argument("--threads", default="0")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.skew:
            write_skewed(options.data, Path(folder), options.skew)
        report(options, Path(folder) if options.skew else options.data)


if __name__ == "__main__":
    main()
