"""Runs the network strategies with their defaults, on an even or a skewed pool."""

import argparse
import tempfile
from pathlib import Path

from image_sets import write_skewed
from runs import Runner, add_arguments


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--labels", required=True)
    parser.add_argument("--skew", type=float, help="the largest class over the smallest; IDX only")
    options = parser.parse_args()
    flags = f"--model small-cnn --labels {options.labels} --unlabeled 10000"
    with tempfile.TemporaryDirectory() as folder:
        if options.skew:
            write_skewed(options.data, Path(folder), options.skew)
        print(Runner(options).table(Path(folder) if options.skew else options.data, flags))


if __name__ == "__main__":
    main()
