"""Whole runs of the network strategies through the command line, and their parts."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from classical_data import keep_labels, load_images, write_idx
from peers import pytorch_runs as peer
from race import Bench, Row, Timer, timer_of

ROWS, STEPS = 10_100, 300
SAAS = f"--start-steps {STEPS} --rounds 2 --epochs-per-round {STEPS // 100} --projection simplex"
STRATEGIES = ["supervised", "pi-model", "temporal-ensembling", "mean-teacher", "vat", "fixmatch"]


class Runs:
    def __init__(self, bench: Bench, folder: Path) -> None:
        self.bench, self.folder = bench, folder
        images = load_images()
        pixels, truth = images.pixels[:ROWS], images.truth[:ROWS]
        known = keep_labels(truth, 10) >= 0
        write_idx(folder, (255 * pixels).round(), truth)
        np.savetxt(folder / "labeled", np.flatnonzero(known), "%d")
        self.hidden = torch.from_numpy(truth[~known])
        self.parts = [
            torch.from_numpy(part)
            for part in (pixels[known, None], truth[known].astype(int), pixels[~known, None])
        ]
        self.errors: dict[str, float] = {}

    def ours(self, flags: str) -> float:
        def run() -> None:
            data = f"{self.folder} --labeled-rows {self.folder}/labeled --no-baseline --quiet"
            self.errors[""] = self.bench.semisup(f"fit {data} {flags}", 2)["unlabeled_error"]

        return timer_of(run)()

    def peer_timer(self, form: str, method: str) -> Timer:
        run = peer.Run(self.parts[0], self.parts[1], self.parts[2], form == "torch.compile")

        def work(steps: int) -> None:
            getattr(run, method)(steps)
            wrong = run.label_pool().argmax(1) != self.hidden
            self.errors[form] = 100 * wrong.float().mean().item()

        work(2)  # Compiling is not timed.
        return timer_of(work, STEPS)

    def race(self, strategy: str, flags: str) -> Row:
        torch.compiler.reset()
        forms = [] if strategy == "gan" else ["PyTorch, eager", "torch.compile"]
        peers = {form: self.peer_timer(form, strategy.replace("-", "_")) for form in forms}
        ours = partial(self.ours, f"--strategy {strategy} {flags}")
        row = self.bench.race(f"`fit --strategy {strategy}`", 2, ours, peers)
        row.remark = f"error {self.errors['']:.1f}%"
        row.remark += f" / {self.errors[row.peer]:.1f}%" if forms else ""
        return row

    def predict(self) -> Row:
        self.ours(f"--strategy supervised --steps 50 --out {self.folder}/model")
        words = f"predict {self.folder}/model {self.folder}"
        torch.compiler.reset()
        images = torch.cat([self.parts[0], self.parts[2]])
        peers = {}
        for form in ("PyTorch, eager", "torch.compile"):
            run = peer.Run(self.parts[0], self.parts[1], self.parts[2], form == "torch.compile")
            peers[form] = timer_of(run.predict, images)
            peers[form]()
        return self.bench.race(
            f"SmallCnn predicts {ROWS:,} images",
            2,
            lambda: float(self.bench.output("benchmarks/semisup-files", words, 2)),
            peers,
        )


def augmentation(bench: Bench, shape: tuple[int, int, int]) -> Row:
    height, width, channels = shape
    name = f"{height}x{width}x{channels}"
    words = f"--benchmark_filter=augmentation/{name}/ --benchmark_format=json"

    def ours() -> float:
        report = json.loads(bench.output("benchmarks/semisup-benchmarks", words, 2))
        return float(report["benchmarks"][0]["real_time"]) / 1e3

    images = torch.randint(256, (100, channels, height, width), dtype=torch.uint8)
    twenty = timer_of(lambda: [peer.augmented(images / 255).sub_(0.5).mul_(4) for _ in range(20)])
    return bench.race(
        f"Augmenting 100 images of {name}", 2, ours, {"PyTorch": lambda: twenty() / 20}
    )


def rows(bench: Bench) -> Iterator[Row]:
    torch.set_num_threads(2)
    with tempfile.TemporaryDirectory() as folder:
        runs = Runs(bench, Path(folder))
        lengths = {"saas": SAAS} | dict.fromkeys([*STRATEGIES, "gan"], f"--steps {STEPS}")
        for strategy, flags in lengths.items():
            if bench.wanted in strategy:
                yield runs.race(strategy, flags)
        if bench.wanted in "predicts":
            yield runs.predict()
    if bench.wanted in "Augmenting":
        for shape in [(28, 28, 1), (96, 96, 3), (17, 23, 24)]:
            yield augmentation(bench, shape)
