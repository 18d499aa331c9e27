"""scikit-learn, FAISS and GraphLearning, set to do the work of the cases in classical.cpp.

Unlabeled rows are marked -1. Each function gives their labels, and a function that predicts.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import faiss
import graphlearning
import numpy as np
from scipy import sparse, special
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import NearestNeighbors
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier
from sklearn.svm import LinearSVC

Rows: TypeAlias = np.ndarray | sparse.csr_matrix
Fit: TypeAlias = tuple[np.ndarray, Callable[[Rows], Any]]
NEIGHBORS = 7


def logistic_regression(tolerance: float = 1e-4) -> LogisticRegression:
    # semisup starts each round from the last round's weights too.
    return LogisticRegression(C=1, tol=tolerance, max_iter=10_000, warm_start=True)


def supervised(rows: Rows, labels: np.ndarray, svm: bool = False) -> Fit:
    model = LinearSVC(C=0.01) if svm else logistic_regression()
    model.fit(rows[labels >= 0], labels[labels >= 0])
    return model.predict(rows[labels < 0]), model.predict


def self_training(rows: Rows, labels: np.ndarray, tolerance: float = 1e-4) -> Fit:
    model = SelfTrainingClassifier(logistic_regression(tolerance), threshold=0.75, max_iter=10)
    return model.fit(rows, labels).predict(rows[labels < 0]), model.predict


def co_training(rows: Rows, labels: np.ndarray) -> Fit:
    half = -(-rows.shape[1] // 2)
    views = [rows[:, :half], rows[:, half:]]
    models = [logistic_regression(), logistic_regression()]
    lessons = [labels.copy(), labels.copy()]
    pool = np.flatnonzero(labels < 0)
    for rounds_left in range(10, -1, -1):
        for model, view, lesson in zip(models, views, lessons, strict=True):
            model.fit(view[lesson >= 0], lesson[lesson >= 0])
        if rounds_left == 0 or len(pool) == 0:
            break
        first, second = (models[side].predict_proba(views[side][pool]) for side in (0, 1))
        agreed = first.argmax(1) == second.argmax(1)
        by_first = agreed & (first.max(1) > 0.75)
        by_second = agreed & (second.max(1) > 0.75) & ~by_first
        if not (by_first | by_second).any():
            break
        lessons[1][pool[by_first]] = first.argmax(1)[by_first]
        lessons[0][pool[by_second]] = second.argmax(1)[by_second]
        pool = pool[~(by_first | by_second)]

    def predict(new: Rows) -> np.ndarray:
        both = models[0].predict_proba(new[:, :half]) * models[1].predict_proba(new[:, half:])
        return np.asarray(both.argmax(1))

    return predict(rows[labels < 0]), predict


def em(rows: Rows, labels: np.ndarray, covariance: str = "full") -> Fit:
    """Its mixture knows no classes, so the labels only give it its start."""
    groups = [rows[labels == number] for number in range(labels.max() + 1)]
    ridge = 0.01 * rows.var(axis=0).mean()
    if covariance == "full":
        identity = np.eye(rows.shape[1])
        precisions = [np.linalg.inv(np.cov(group.T) + ridge * identity) for group in groups]
    else:
        precisions = [1 / (rows.var(axis=0) + ridge)] * len(groups)
    mixture = GaussianMixture(
        len(groups),
        covariance_type=covariance,
        tol=0,
        max_iter=20,
        reg_covar=ridge,
        weights_init=np.full(len(groups), 1 / len(groups)),
        means_init=np.array([group.mean(axis=0) for group in groups]),
        precisions_init=np.array(precisions, rows.dtype),
    )
    return mixture.fit_predict(rows)[labels < 0], mixture.predict


def multinomial_em(rows: Rows, labels: np.ndarray) -> Fit:
    """scikit-learn's naive Bayes takes no soft labels, so this uses SciPy's products."""
    known = labels >= 0
    given = np.eye(labels.max() + 1, dtype=np.float32)[labels] * known[:, None]
    weight = float(min(5 * known.sum() / (~known).sum(), 1))
    shares = given
    for _ in range(21):
        counts = rows.T @ shares + 1
        words, prior = np.log(counts / counts.sum(0)), np.log(shares.sum(0))
        shares = np.where(known[:, None], given, weight * special.softmax(rows @ words + prior, 1))

    def predict(new: Rows) -> np.ndarray:
        return np.asarray(special.softmax(new @ words + prior, 1).argmax(1))

    return predict(rows[~known]), predict


def k_means(rows: Rows, labels: np.ndarray, algorithm: str) -> Fit:
    """Gives every row's cluster."""
    model = KMeans(100, init=rows[:100], max_iter=50, tol=0, algorithm=algorithm).fit(rows)
    return model.labels_, model.predict


def cluster_then_label(rows: Rows, labels: np.ndarray) -> Fit:
    known, classes = rows[labels >= 0], labels[labels >= 0]
    overall = logistic_regression().fit(known, classes)
    clusterings = []
    for seed in range(3):
        clusters = KMeans(20, random_state=seed, tol=1e-3).fit(rows)
        members = [clusters.labels_[labels >= 0] == cluster for cluster in range(20)]
        local = [
            logistic_regression().fit(known[own], classes[own])
            if len(set(classes[own])) > 1
            else classes[own][:1]
            for own in members
        ]
        clusterings.append((clusters, local))

    def predict(new: Rows) -> np.ndarray:
        votes = 0.9 * overall.predict_proba(new)
        for clusters, local in clusterings:
            nearest = clusters.predict(new)
            for cluster in np.unique(nearest):
                own, model = np.flatnonzero(nearest == cluster), local[cluster]
                if isinstance(model, np.ndarray):
                    votes[np.ix_(own, model)] += 1
                else:
                    votes[np.ix_(own, model.classes_)] += model.predict_proba(new[own])
        return np.asarray(votes.argmax(1))

    return predict(rows[labels < 0]), predict


def label_spreading(rows: Rows, labels: np.ndarray) -> Fit:
    # It counts a row as its own neighbor.
    model = LabelSpreading(kernel="knn", n_neighbors=NEIGHBORS + 1, alpha=0.2, n_jobs=-1)
    return model.fit(rows, labels).transduction_[labels < 0], model.predict


def exact_search(rows: Rows) -> Callable[[Rows], tuple[np.ndarray, np.ndarray]]:
    """The search gives distances and row numbers."""
    if not isinstance(rows, np.ndarray) or rows.shape[1] <= 15:
        return NearestNeighbors(n_neighbors=NEIGHBORS + 1, n_jobs=-1).fit(rows).kneighbors  # type: ignore[no-any-return]

    def search(queries: Rows) -> tuple[np.ndarray, np.ndarray]:
        squares, found = faiss.knn(queries, rows, NEIGHBORS + 1)
        return np.sqrt(squares.clip(0)), found

    return search


def on_graph(rows: Rows, labels: np.ndarray, method: str) -> Fit:
    search = exact_search(rows)
    distances, found = search(rows)
    graph = graphlearning.weightmatrix.knn(None, NEIGHBORS, knn_data=(found, distances))
    known = np.flatnonzero(labels >= 0)
    if method == "smoothing":
        links = sparse.diags(0.9 / np.asarray(graph.sum(1)).ravel()) @ graph
        smoothed, links = rows, links.astype(np.float32)
        for _ in range(10):
            smoothed = links @ smoothed + 0.1 * rows
        model = logistic_regression().fit(smoothed[known], labels[known])
        scores = model.predict_proba(smoothed)
    elif method == "spreading":
        scores = graphlearning.ssl.randomwalk(graph, alpha=0.2).fit(known, labels[known])
    else:
        scores = getattr(graphlearning.ssl, method)(graph).fit(known, labels[known])
    return scores.argmax(1)[labels < 0], lambda new: scores[search(new)[1]].sum(1).argmax(1)
