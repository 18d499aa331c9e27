"""Hands arrays to the program built from classical.cpp, and reads its answer."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from scipy import sparse

Rows: TypeAlias = np.ndarray | sparse.csr_matrix


@dataclass
class Outcome:
    seconds: float
    # For the first 2,000 rows.
    predict_seconds: float
    # For the unlabeled rows; from k-means, for all rows.
    guesses: np.ndarray
    converged: bool = True
    peak_mib: float = 0
    neighbors: np.ndarray | None = None


def store(stem: Path, matrix: Rows) -> None:
    np.array(matrix.shape, np.int32).tofile(stem.with_suffix(".shape"))
    if isinstance(matrix, np.ndarray):
        matrix.astype(np.float32, copy=False).tofile(stem.with_suffix(".values"))
        return
    ordered = matrix.sorted_indices()
    ordered.data.astype(np.float32).tofile(stem.with_suffix(".values"))
    ordered.indptr.astype(np.int32).tofile(stem.with_suffix(".starts"))
    ordered.indices.astype(np.int32).tofile(stem.with_suffix(".columns"))


@dataclass
class Runner:
    program: str
    threads: int
    # Times a second run in the same process, which is how the peers are timed.
    warm: bool = False

    def __call__(
        self, case: str, rows: Rows, labels: np.ndarray, graph: Rows | None = None
    ) -> Outcome:
        """A label of -1 marks an unlabeled row, as in scikit-learn."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            store(folder / "rows", rows)
            if graph is not None:
                store(folder / "graph", graph)
            labels.astype(np.int32).tofile(folder / "labels")
            environment = os.environ | {"OMP_NUM_THREADS": str(self.threads)}
            command = [self.program, case, name, *(["warm"] if self.warm else [])]
            printed = subprocess.check_output(command, env=environment).splitlines()[-1]
            seconds, predict_seconds, peak_kib, converged = map(float, printed.split())
            guesses = np.fromfile(folder / "guesses", np.int32)
            outcome = Outcome(seconds, predict_seconds, guesses, bool(converged), peak_kib / 1024)
            if (folder / "neighbors").exists():
                outcome.neighbors = np.fromfile(folder / "neighbors", np.int32).reshape(1000, -1)
            return outcome
