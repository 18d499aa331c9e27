"""scikit-learn, set to do the work of the cases in classical.cpp.

Each function gives the labels of the unlabeled rows, which are marked -1.
"""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier


def self_training(rows: np.ndarray, labels: np.ndarray, tolerance: float = 1e-4) -> np.ndarray:
    # semisup starts each round from the last round's weights too.
    model = LogisticRegression(C=1, tol=tolerance, max_iter=10_000, warm_start=True)
    fitted = SelfTrainingClassifier(model, threshold=0.75, max_iter=10).fit(rows, labels)
    return fitted.predict(rows[labels < 0])


def label_spreading(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    # It counts a row as its own neighbor.
    fitted = LabelSpreading(kernel="knn", n_neighbors=7 + 1, alpha=0.2).fit(rows, labels)
    return fitted.transduction_[labels < 0]


def em(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Its mixture knows no classes, so the labels only give it its start."""
    groups = [rows[labels == number] for number in range(labels.max() + 1)]
    ridge = 0.01 * rows.var(axis=0).mean()
    identity = np.eye(rows.shape[1])
    mixture = GaussianMixture(
        len(groups),
        tol=0,
        max_iter=20,
        reg_covar=ridge,
        weights_init=np.full(len(groups), 1 / len(groups)),
        means_init=[group.mean(axis=0) for group in groups],
        precisions_init=[np.linalg.inv(np.cov(group.T) + ridge * identity) for group in groups],
    )
    return mixture.fit_predict(rows)[labels < 0]


def k_means(rows: np.ndarray, labels: np.ndarray, algorithm: str) -> np.ndarray:
    """Gives every row's cluster."""
    return KMeans(100, init=rows[:100], max_iter=50, tol=0, algorithm=algorithm).fit(rows).labels_
