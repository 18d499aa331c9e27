"""Reading data, saving and loading models, and starting up."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from peers.pytorch_step import resnet18
from race import Bench, Row, timer_of
from sample_files import FORMATS, write_csv

SCRIPT = """
import sys, pandas
from sklearn.semi_supervised import LabelSpreading
table = pandas.read_csv(sys.argv[1])
LabelSpreading("knn").fit(table.drop(columns="label"), table.label.factorize()[0])
"""


def own_seconds(bench: Bench, words: str) -> float:
    return float(bench.output("benchmarks/semisup-files", words, 2))


def models(bench: Bench, folder: Path) -> Iterator[Row]:
    def save() -> None:
        with (folder / "peer").open("wb") as file:
            torch.save(network.state_dict(), file)
            os.fsync(file.fileno())  # As semisup does, so that a crash loses no model.

    def load() -> None:
        network.load_state_dict(torch.load(folder / "peer"))

    network = torch.nn.Sequential(*resnet18(3, 2))
    for job, work in [("save", save), ("load", load)]:
        ours = partial(own_seconds, bench, f"{job} {folder}/model")
        yield bench.race(f"ResNet18, {job}", 2, ours, {"PyTorch": timer_of(work)})


def start_up(bench: Bench, folder: Path) -> Row:
    table = write_csv(folder, 100, 10, ".3f")
    ours = timer_of(bench.semisup, f"fit {table} --strategy label-spreading --quiet", 2)
    script = timer_of(subprocess.check_call, [sys.executable, "-c", SCRIPT, table])
    return bench.race("A whole process that labels 100 rows", 2, ours, {"scikit-learn": script})


def rows(bench: Bench) -> Iterator[Row]:
    for form in FORMATS:
        if bench.wanted in form.name:
            with tempfile.TemporaryDirectory() as folder:
                path = form.write(Path(folder), form.rows)
                peers = {name: timer_of(read, path) for name, read in form.peers.items()}
                ours = partial(own_seconds, bench, form.words(path))
                yield bench.race(f"{form.name}, {form.rows:,} rows", 2, ours, peers)
    with tempfile.TemporaryDirectory() as folder:
        if bench.wanted in "ResNet18":
            yield from models(bench, Path(folder))
        if bench.wanted in "process":
            yield start_up(bench, Path(folder))
