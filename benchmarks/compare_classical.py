"""Times classical methods in semisup and in scikit-learn by turns, and prints a table of ratios."""

import argparse
import os
import statistics
import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from classical_data import keep_labels, load_images
from classical_runner import Outcome, Runner
from peers import sklearn_classical as peer
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

Peer = Callable[[np.ndarray, np.ndarray], np.ndarray]

# Of several forms of the peer, the fastest counts.
CASES: dict[str, list[Peer]] = {
    "self-training": [peer.self_training],
    "label-spreading": [peer.label_spreading],
    "em": [peer.em],
    "k-means": [partial(peer.k_means, algorithm=name) for name in ("lloyd", "elkan")],
}


def timed(form: Peer, rows: np.ndarray, labels: np.ndarray) -> Outcome:
    start, cpu_start = time.perf_counter(), time.process_time()
    guesses = form(rows, labels)
    return Outcome(time.perf_counter() - start, time.process_time() - cpu_start, guesses)


def median_seconds(outcomes: list[Outcome]) -> float:
    return statistics.median(outcome.seconds for outcome in outcomes)


def median_cpu_seconds(outcomes: list[Outcome]) -> float:
    return statistics.median(outcome.cpu_seconds for outcome in outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the semisup-classical program")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--only", default="", help="time the cases whose name holds this")
    # ./run bench gives the same flags to compare_steps.py.
    options, _ = parser.parse_known_args()
    cases = {name: forms for name, forms in CASES.items() if options.only in name}
    if not cases:
        return
    threadpool_limits(options.threads)
    warnings.simplefilter("ignore", ConvergenceWarning)  # EM's steps are fixed on purpose.
    run = Runner(options.program, options.threads)
    images = load_images()
    rows, truth = images.reduced()
    labels = keep_labels(truth, 100)

    print(f"Seconds on {images.name}, 60,000 x 50, 1,000 labels, {options.threads} threads.\n")
    print("| Method | semisup | scikit-learn | Ratio | Ratio of CPU time | Same labels |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, forms in cases.items():
        turns = [
            [run(name, rows, labels), *(timed(form, rows, labels) for form in forms)]
            for _ in range(options.turns)
        ]
        ours, *peers = map(list, zip(*turns, strict=True))
        theirs = min(peers, key=median_seconds)
        mine, other = median_seconds(ours), median_seconds(theirs)
        same = np.mean(ours[0].guesses == theirs[0].guesses)
        cpu_ratio = median_cpu_seconds(theirs) / median_cpu_seconds(ours)
        cells = [f"{mine:.3f}", f"{other:.3f}", f"{other / mine:.1f}x", f"{cpu_ratio:.1f}x"]
        print("|", " | ".join([name, *cells, f"{same:.1%}"]), "|", flush=True)
    print()


if __name__ == "__main__":
    main()
