"""The data on which the strategies are timed."""

import gzip
import os
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse


@dataclass
class Images:
    name: str
    pixels: np.ndarray
    truth: np.ndarray

    def reduced(self, count: int = 60_000) -> tuple[np.ndarray, np.ndarray]:
        """Rows of 50 principal components, and their classes.

        Rows past the first 60,000 come from images shifted by up to 2 pixels.
        """
        flat = self.pixels.reshape(len(self.pixels), -1)
        mean = flat.mean(axis=0)
        axes = np.linalg.eigh((flat - mean).T @ (flat - mean))[1][:, :-51:-1]
        shifts = [(down, right) for down in range(-2, 3) for right in range(-2, 3)]
        shifts.sort(key=lambda shift: shift[0] ** 2 + shift[1] ** 2)
        parts = [
            (np.roll(self.pixels, shift, axis=(1, 2)).reshape(flat.shape) - mean) @ axes
            for shift in shifts[: -(-count // len(flat))]
        ]
        return np.concatenate(parts)[:count], np.resize(self.truth, count)


def load_images() -> Images:
    """MNIST from SEMISUP_DATA_DIR/mnist, or else Debian's Fashion-MNIST."""
    name, folder = "MNIST", Path(os.environ.get("SEMISUP_DATA_DIR", "")) / "mnist"
    if not folder.is_dir():
        name, folder = "Fashion-MNIST", Path("/usr/share/datasets/fashion-mnist")

    def read(file: str, header: int) -> np.ndarray:
        return np.frombuffer(gzip.decompress((folder / file).read_bytes()), np.uint8, offset=header)

    pixels = read("train-images-idx3-ubyte.gz", 16).reshape(-1, 28, 28) / np.float32(255)
    return Images(name, pixels, read("train-labels-idx1-ubyte.gz", 8).astype(np.int32))


def keep_labels(truth: np.ndarray, per_class: int, seed: int = 0) -> np.ndarray:
    random = np.random.default_rng(seed)
    labels = np.full(len(truth), -1)
    for number in np.unique(truth):
        labels[random.choice(np.flatnonzero(truth == number), per_class, replace=False)] = number
    return labels


def made_up_texts(
    count: int, words: int = 30_000, length: int = 120
) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Words follow Zipf's law. In a third of a text, their order depends on one of ten topics."""
    random = np.random.default_rng(0)
    truth = np.arange(count) % 10
    frequency = 1 / (np.arange(words) + 20)
    chosen = random.choice(words, (count, length), p=frequency / frequency.sum())
    topics = np.array([random.permutation(words) for _ in range(10)])
    chosen[:, : length // 3] = topics[truth[:, None], chosen[:, : length // 3]]
    places = (np.repeat(np.arange(count), length), chosen.ravel())
    return sparse.csr_matrix((np.ones(chosen.size), places), (count, words)), truth


def clouds(count: int, features: int, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """A Gaussian for each class, about five deviations from the others."""
    random = np.random.default_rng(0)
    truth = np.arange(count) % classes
    informative = min(features, 100)
    rows = random.standard_normal((count, features), np.float32)
    rows[:, informative:] /= 10
    rows[:, :informative] += random.normal(0, 3.6 / informative**0.5, (classes, informative))[truth]
    return rows, truth


def write_idx(folder: Path, pixels: np.ndarray, truth: np.ndarray) -> None:
    for name, values in [("train-images-idx3-ubyte", pixels), ("train-labels-idx1-ubyte", truth)]:
        header = struct.pack(f">HBB{values.ndim}I", 0, 8, values.ndim, *values.shape)
        (folder / name).write_bytes(header + values.astype(np.uint8).tobytes())
