"""Times Poisson learning with default options on large inputs."""

import argparse
import os
from collections.abc import Iterator

import numpy as np
from classical_data import keep_labels, load_images, made_up_texts
from classical_runner import Rows, Runner
from sklearn.datasets import make_moons
from sklearn.neighbors import NearestNeighbors


def inputs() -> Iterator[tuple[str, Rows, np.ndarray]]:
    moons, sides = make_moons(250_000, noise=0.1, random_state=0)
    yield "Two moons, 250,000 x 2", moons, sides
    yield "Made-up texts, 50,000 x 30,000", *made_up_texts(50_000)
    images = load_images()
    yield f"Shifted {images.name}, 1,000,000 x 50", *images.reduced(1_000_000)


def recall(rows: np.ndarray, found: np.ndarray) -> float:
    """`found` holds the neighbors of the first rows."""
    search = NearestNeighbors(n_neighbors=found.shape[1] + 1, algorithm="brute").fit(rows)
    exact = search.kneighbors(rows[: len(found)], return_distance=False)
    return float((found[:, :, None] == exact[:, None, :]).any(axis=2).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the semisup-classical program")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    run = Runner(options.program, options.threads)
    print(f"Poisson learning with 10 labels for each class, on {options.threads} threads.\n")
    print("| Data | Seconds | Peak MiB | Error | Neighbor recall | Converged |")
    print("|---|--:|--:|--:|--:|---|")
    for name, rows, truth in inputs():
        labels = keep_labels(truth, 10)
        outcome = run("default-poisson", rows, labels)
        error = np.mean(outcome.guesses != truth[labels < 0])
        found = "exact"
        if isinstance(rows, np.ndarray) and outcome.neighbors is not None:
            found = f"{recall(rows, outcome.neighbors):.1%}"
        cells = [name, f"{outcome.seconds:.1f}", f"{outcome.peak_mib:,.0f}", f"{error:.1%}", found]
        print("|", " | ".join(cells), "| yes |" if outcome.converged else "| no |", flush=True)


if __name__ == "__main__":
    main()
