"""Runs each classical strategy with its defaults, and prints a table of mean errors."""

import argparse
import statistics
from pathlib import Path

from runs import fit

STRATEGIES = [
    "self-training",
    "co-training",
    "em",
    "cluster-then-label",
    "tsvm",
    "label-spreading",
    "harmonic",
    "poisson",
    "graph-smoothing",
]
ON_GRAPHS = STRATEGIES[-4:]


def mean_error(semisup: str, data: Path, flags: str, figure: str, seeds: int) -> str:
    reports = [fit(semisup, f"{flags} --seed {seed}".split(), data) for seed in range(seeds)]
    return f"{statistics.mean(report[figure] for report in reports):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("semisup", type=Path, help="the semisup program")
    parser.add_argument("data", type=Path, help="a folder with digits.csv, mfeat.csv and cora/")
    options = parser.parse_args()
    semisup = str(options.semisup.resolve())
    print("| Strategy | Digits | mfeat | Cora |\n|---|--:|--:|--:|")
    for strategy in ["supervised", *STRATEGIES, None]:
        named = f"--strategy {strategy}" if strategy else ""
        graph = "--graph cora/citations.mtx" if strategy in [*ON_GRAPHS, None] else ""
        cora = "cora/words.svm --labeled-rows cora/labeled_rows.txt --test-rows cora/test_rows.txt"
        cases = [
            ("digits.csv --target digit --labels 50", "unlabeled_error", 10),
            ("mfeat.csv --target digit --labels 20 --views fou,kar", "unlabeled_error", 10),
            (f"{cora} {graph}", "test_error", 10 if strategy == "cluster-then-label" else 1),
        ]
        cells = [
            mean_error(semisup, options.data, f"{flags} {named}", figure, seeds)
            for flags, figure, seeds in cases
        ]
        print("|", " | ".join([strategy or "automatic choice", *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
