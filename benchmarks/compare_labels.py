"""Checks that semisup, set to scikit-learn's options and graph, gives scikit-learn's labels."""

import argparse
import sys
from collections.abc import Iterator

import numpy as np
from classical_data import keep_labels
from classical_runner import Runner
from peers.sklearn_classical import self_training
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.neighbors import kneighbors_graph
from sklearn.semi_supervised import LabelPropagation, LabelSpreading

SEEDS = range(10)
# Two classes whose scores are this close are tied.
TIE = 1e-5


def differences(run: Runner, seed: int) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """For each method: the rows whose labels differ, and the rows that are tied."""
    rows, truth = load_digits(return_X_y=True)
    rows /= 16
    labels = keep_labels(truth, 5, seed)
    differ = (
        run("precise-self-training", rows, labels).guesses != self_training(rows, labels, 1e-9)[0]
    )
    yield "self-training", differ, np.zeros_like(differ)

    links = kneighbors_graph(rows, 7)
    graph = sparse.csr_matrix(links + links.T)
    peers = {
        # It stops on the total change, and the rows far from a label have tiny scores.
        "label-spreading": LabelSpreading(lambda *_: graph.copy(), max_iter=1000, tol=1e-14),
        "harmonic": LabelPropagation(lambda *_: graph.copy(), max_iter=100_000, tol=1e-7),
    }
    for case, peer in peers.items():
        scores = peer.fit(rows, labels).label_distributions_[labels < 0]
        second, best = np.sort(scores, axis=1)[:, -2:].T
        differ = run(case, rows, labels, graph).guesses != scores.argmax(axis=1)
        yield case, differ, best - second < TIE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the semisup-classical program")
    run = Runner(parser.parse_args().program, threads=1)
    totals: dict[str, np.ndarray] = {}
    for seed in SEEDS:
        for case, differ, tied in differences(run, seed):
            counts = np.array([len(differ), tied.sum(), (differ & ~tied).sum()])
            totals[case] = totals.get(case, 0) + counts
    print(f"Digits, 50 labels, {len(SEEDS)} draws.\n")
    print("| Method | Rows | Tied | Others that differ |\n|---|--:|--:|--:|")
    for case, counts in totals.items():
        print("|", " | ".join([case, *map(str, counts)]), "|")
    return int(any(counts[-1] for counts in totals.values()))


if __name__ == "__main__":
    sys.exit(main())
