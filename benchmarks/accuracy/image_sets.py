"""Writes altered copies of image sets."""

import gzip
import random
import struct
from pathlib import Path

SIDE = 28
CLASSES = 10
CIFAR_RECORD = 1 + 32 * 32 * 3


def read_idx(source: Path, name: str) -> bytes:
    return gzip.decompress((source / f"{name}.gz").read_bytes())


def write_skewed(source: Path, target: Path, ratio: float) -> None:
    """Thins both parts of a gzipped IDX set, so that class 0 is `ratio` times the last class."""
    for part in ("train", "t10k"):
        images_name, labels_name = f"{part}-images-idx3-ubyte", f"{part}-labels-idx1-ubyte"
        images, labels = read_idx(source, images_name)[16:], read_idx(source, labels_name)[8:]
        by_class = [[row for row, got in enumerate(labels) if got == k] for k in range(CLASSES)]
        largest = min(map(len, by_class))
        kept = sorted(
            row
            for k, rows in enumerate(by_class)
            for row in rows[: round(largest * ratio ** (-k / (CLASSES - 1)))]
        )
        pixels = b"".join(images[row * SIDE**2 : (row + 1) * SIDE**2] for row in kept)
        (target / images_name).write_bytes(
            struct.pack(">4I", 0x803, len(kept), SIDE, SIDE) + pixels
        )
        (target / labels_name).write_bytes(
            struct.pack(">2I", 0x801, len(kept)) + bytes(labels[row] for row in kept)
        )


def write_corrupted(source: Path, target: Path, share: float) -> None:
    """Copies the training part of CIFAR-10 or of an IDX set, with that share of random labels."""
    chance = random.Random(0)

    def corrupted(labels: bytes) -> bytes:
        return bytes(chance.randrange(CLASSES) if chance.random() < share else k for k in labels)

    batches = sorted(source.glob("data_batch_*.bin"))
    for batch in batches:
        records = bytearray(batch.read_bytes())
        records[::CIFAR_RECORD] = corrupted(bytes(records[::CIFAR_RECORD]))
        (target / batch.name).write_bytes(records)
    if not batches:
        images_name, labels_name = "train-images-idx3-ubyte", "train-labels-idx1-ubyte"
        labels = read_idx(source, labels_name)
        (target / labels_name).write_bytes(labels[:8] + corrupted(labels[8:]))
        (target / images_name).write_bytes(read_idx(source, images_name))
