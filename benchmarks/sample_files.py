"""A file of each format that semisup reads, and how its peers read it."""

import gzip
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas
from classical_data import clouds, load_images, made_up_texts, write_idx
from PIL import Image
from pyarrow import csv
from scipy import io, sparse
from sklearn.datasets import dump_svmlight_file, load_svmlight_file


@dataclass
class Format:
    name: str
    # Writes that many rows in a folder, and gives the path to read.
    write: Callable[[Path, int], Path]
    rows: int
    peers: dict[str, Callable[[Path], object]]
    job: str = "read"

    def words(self, path: Path) -> str:
        """For semisup-files."""
        return f"{self.job} {path} {path.with_stem('labels') if path.suffix == '.npy' else ''}"


def write_csv(folder: Path, rows: int, columns: int, form: str) -> Path:
    values, _ = clouds(min(rows, 1000), columns, 2)
    values = (values * 99).astype(int) % 256 if form == "d" else values.astype(float)
    labels = ["cat", "dog"] + [""] * 18
    lines = (",".join(format(value, form) for value in row) for row in values)
    block = "".join(f"{line},{labels[at % 20]}\n" for at, line in enumerate(lines))
    header = ",".join([*(f"x{k}" for k in range(columns)), "label\n"])
    (folder / "table.csv").write_text(header + block * (rows // len(values)))
    return folder / "table.csv"


def write_npy(folder: Path, rows: int) -> Path:
    np.save(folder / "rows.npy", clouds(rows, 100, 2)[0])
    np.save(folder / "labels.npy", np.arange(rows) % 2)
    return folder / "rows.npy"


def write_libsvm(folder: Path, rows: int) -> Path:
    dump_svmlight_file(*made_up_texts(rows), str(folder / "rows.svm"), zero_based=False)
    return folder / "rows.svm"


def write_graph(folder: Path, rows: int) -> Path:
    io.mmwrite(folder / "graph.mtx", sparse.random_array((rows, rows), density=10 / rows, rng=0))
    return folder / "graph.mtx"


def color_images(rows: int) -> np.ndarray:
    pixels = np.pad(load_images().pixels, [(0, 0), (2, 2), (2, 2)])
    return (255 * np.stack([pixels[k : rows + k] for k in range(3)], 3)).astype(np.uint8)


def write_zipped_idx(folder: Path, rows: int) -> Path:
    images = load_images()
    write_idx(folder, 255 * images.pixels[:rows], images.truth[:rows])
    plain = folder / "train-images-idx3-ubyte"
    with plain.open("rb") as source, gzip.open(f"{plain}.gz", "wb", 6) as target:
        shutil.copyfileobj(source, target)
    plain.unlink()
    return Path(f"{plain}.gz")


def write_cifar(folder: Path, rows: int) -> Path:
    planes = color_images(rows).transpose(0, 3, 1, 2).reshape(rows, -1)
    np.insert(planes, 0, np.arange(rows) % 10, 1).tofile(folder / "batch.bin")
    return folder / "batch.bin"


def write_svhn(folder: Path, rows: int) -> Path:
    arrays = {"X": color_images(rows).transpose(1, 2, 3, 0), "y": np.arange(rows)[:, None] % 10 + 1}
    io.savemat(folder / "train_32x32.mat", arrays, do_compression=True)
    return folder / "train_32x32.mat"


def write_pictures(folder: Path, rows: int, suffix: str) -> Path:
    for row, pixels in enumerate(color_images(rows)):
        (folder / f"class{row % 2}").mkdir(exist_ok=True)
        Image.fromarray(pixels).resize((96, 96)).save(folder / f"class{row % 2}/{row}.{suffix}")
    return folder


def read_pictures(folder: Path) -> np.ndarray:
    with ThreadPoolExecutor(2) as pool:
        return np.stack(
            list(pool.map(lambda path: np.asarray(Image.open(path)), sorted(folder.glob("*/*"))))
        )


def read_cifar(path: Path) -> np.ndarray:
    planes = np.fromfile(path, np.uint8).reshape(-1, 3073)[:, 1:].reshape(-1, 3, 32, 32)
    return np.ascontiguousarray(planes.transpose(0, 2, 3, 1))


def read_finite(path: Path) -> bool:
    return bool(np.isfinite(np.load(path)).all())


def as_matrix(table: pandas.DataFrame) -> np.ndarray:
    return np.asarray(table.drop(columns="label").to_numpy(np.float32))


TABLE_PEERS: dict[str, Callable[[Path], object]] = {
    "pandas": lambda path: as_matrix(pandas.read_csv(path)),
    "PyArrow": lambda path: as_matrix(csv.read_csv(path).to_pandas()),
}
FORMATS = [
    Format("CSV, 100 decimals", partial(write_csv, columns=100, form=".6f"), 100_000, TABLE_PEERS),
    Format("CSV, 784 pixels", partial(write_csv, columns=784, form="d"), 20_000, TABLE_PEERS),
    Format("CSV, 10 decimals", partial(write_csv, columns=10, form=".3f"), 1000, TABLE_PEERS),
    Format(".npy, 100 floats", write_npy, 200_000, {"NumPy": read_finite}),
    Format(
        "LIBSVM", write_libsvm, 20_000, {"scikit-learn": lambda at: load_svmlight_file(str(at))}
    ),
    Format(
        "Matrix Market", write_graph, 200_000, {"SciPy": lambda at: io.mmread(at).tocsr()}, "graph"
    ),
    Format(
        "IDX, gzipped",
        write_zipped_idx,
        50_000,
        {"gzip": lambda at: gzip.decompress(at.read_bytes())},
    ),
    Format("CIFAR-10", write_cifar, 20_000, {"NumPy": read_cifar}),
    Format(
        "SVHN",
        write_svhn,
        20_000,
        {"SciPy": lambda at: np.ascontiguousarray(io.loadmat(at)["X"].transpose(3, 0, 1, 2))},
    ),
    Format("PNG, 96x96", partial(write_pictures, suffix="png"), 2000, {"Pillow": read_pictures}),
    Format("JPEG, 96x96", partial(write_pictures, suffix="jpg"), 2000, {"Pillow": read_pictures}),
]
