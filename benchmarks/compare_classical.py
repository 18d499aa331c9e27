"""The classical strategies, through the library, beside their peers."""

import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from classical_data import clouds, keep_labels, load_images, made_up_texts
from classical_runner import Outcome, Rows, Runner
from peers import sklearn_classical as peer
from race import Bench, Row, timer_of
from sklearn.datasets import load_digits
from threadpoolctl import threadpool_limits

Peer = Callable[[Rows, np.ndarray], peer.Fit]
SKLEARN, GRAPHS = "scikit-learn", "GraphLearning"

PEERS: dict[str, dict[str, Peer]] = {
    "logistic": {SKLEARN: peer.supervised},
    "linear-svm": {SKLEARN: partial(peer.supervised, svm=True)},
    "self-training": {SKLEARN: peer.self_training},
    "co-training": {SKLEARN: peer.co_training},
    "em": {SKLEARN: peer.em},
    "diagonal-em": {SKLEARN: partial(peer.em, covariance="diag")},
    "multinomial-em": {"SciPy": peer.multinomial_em},
    "k-means": {
        f"{SKLEARN}, {name}": partial(peer.k_means, algorithm=name) for name in ("lloyd", "elkan")
    },
    "cluster-then-label": {SKLEARN: peer.cluster_then_label},
    "tsvm": {},
    "label-spreading": {
        SKLEARN: peer.label_spreading,
        GRAPHS: partial(peer.on_graph, method="spreading"),
    },
    "harmonic": {GRAPHS: partial(peer.on_graph, method="laplace")},
    "poisson": {GRAPHS: partial(peer.on_graph, method="poisson")},
    "graph-smoothing": {"FAISS, SciPy": partial(peer.on_graph, method="smoothing")},
}
FOR_DENSE = " ".join(name for name in PEERS if name != "multinomial-em")


def inputs() -> Iterator[tuple[str, Rows, np.ndarray, int, int, str]]:
    """Name, rows, truth, labels for each class, threads and methods."""
    images = load_images()
    yield f"{images.name} 60,000 x 50", *images.reduced(), 100, 2, FOR_DENSE
    digits = load_digits()
    few = "self-training em k-means cluster-then-label label-spreading poisson"
    yield "digits 1,797 x 64", (digits.data / 16).astype(np.float32), digits.target, 10, 1, few
    some = "self-training k-means label-spreading"
    yield "2 classes, 20,000 x 10", *clouds(20_000, 10, 2), 50, 2, f"{some} em"
    yield "100 classes, 10,000 x 100", *clouds(10_000, 100, 100), 10, 2, f"{some} diagonal-em"
    yield "2,000 x 10,000", *clouds(2000, 10_000, 10), 10, 2, f"{some} diagonal-em"
    counts, topics = made_up_texts(10_000)
    for_text = "self-training linear-svm multinomial-em label-spreading"
    yield "sparse text, 10,000 x 30,000", counts.astype(np.float32), topics, 50, 2, for_text


def run_peer(form: Peer, rows: Rows, labels: np.ndarray) -> Outcome:
    start = time.perf_counter()
    guesses, predict = form(rows, labels)
    seconds = time.perf_counter() - start
    return Outcome(seconds, timer_of(predict, rows[:2000])(), guesses)


def race(
    bench: Bench, job: str, threads: int, runs: dict[str, Callable[[], Outcome]], hidden: np.ndarray
) -> Iterator[Row]:
    """A row for fitting, and one for predicting. semisup's run has the empty name."""
    outcomes: dict[str, list[Outcome]] = {name: [] for name in runs}

    def timer(name: str) -> float:
        outcomes[name].append(runs[name]())
        return outcomes[name][-1].seconds

    peers = {name: partial(timer, name) for name in runs if name}
    fit = bench.race(job, threads, partial(timer, ""), peers)
    guesses = [outcomes[name][0].guesses for name in dict.fromkeys(["", fit.peer])]
    if "k-means" in job:
        fit.remark = f"{np.mean(guesses[0] == guesses[1]):.0%} same clusters"
    else:
        fit.remark = "error " + " / ".join(f"{np.mean(own != hidden):.1%}" for own in guesses)
    yield fit
    seconds = {
        name: statistics.median(one.predict_seconds for one in own)
        for name, own in outcomes.items()
    }
    fastest = min(peers, key=seconds.__getitem__, default="")
    yield Row(f"{job}: predict", threads, seconds[""], fastest, seconds[fastest] if peers else 0)


def rows(bench: Bench) -> Iterator[Row]:
    warnings.simplefilter("ignore")  # EM's steps are fixed on purpose.
    for name, samples, truth, per_class, threads, methods in inputs():
        ours = Runner(str(bench.build / "benchmarks/semisup-classical"), threads, warm=True)
        for method in methods.split():
            job = f"{method}, {name}"
            if bench.wanted not in job:
                continue
            # A supervised fit gets half of the labels, or it would be all overhead.
            half = len(truth) // 2 // len(set(truth))
            labels = keep_labels(truth, half if method in ("logistic", "linear-svm") else per_class)
            runs: dict[str, Callable[[], Outcome]] = {"": partial(ours, method, samples, labels)}
            for form, fit in PEERS[method].items():
                runs[form] = partial(run_peer, fit, samples, labels)
            with threadpool_limits(threads):
                yield from race(bench, job, threads, runs, truth[labels < 0])
