"""How time and memory grow at ten times the rows, for every strategy and reader."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from classical_data import keep_labels, load_images
from race import Bench
from sample_files import FORMATS

CLASSICAL = "self-training co-training em cluster-then-label tsvm"
ON_GRAPHS = "label-spreading harmonic poisson graph-smoothing"
NETWORKS = "saas supervised pi-model temporal-ensembling mean-teacher vat fixmatch gan"


def measure(program: Path, words: str) -> tuple[str, float]:
    """Gives the output, and the peak MiB."""
    command = ["time", "-f", "%M", str(program), *words.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout, float(done.stderr.split()[-1]) / 1024


def line(name: str, rows: int, small: tuple[float, float], large: tuple[float, float]) -> list[str]:
    return [
        name,
        f"{10 * rows:,}",
        f"{large[0]:.3g}",
        f"{large[0] / small[0]:.1f}x",
        f"{large[1]:,.0f}",
        f"{large[1] / small[1]:.1f}x",
    ]


def strategies(bench: Bench, folder: Path) -> Iterator[list[str]]:
    samples, truth = load_images().reduced(100_000)
    for count in (10_000, 100_000):
        np.save(folder / f"{count}.npy", samples[:count])
        np.save(folder / f"{count}-truth.npy", truth[:count])
        np.savetxt(
            folder / f"{count}.rows", np.flatnonzero(keep_labels(truth[:10_000], 10) >= 0), "%d"
        )

    def run(strategy: str, count: int) -> tuple[float, float]:
        stem = folder / str(count)
        model = "--model mlp --width 64" if strategy in NETWORKS.split() else ""
        output, peak = measure(
            bench.build / "examples/cli/semisup",
            f"fit {stem}.npy --label-file {stem}-truth.npy --labeled-rows {stem}.rows "
            f"--strategy {strategy} {model} --no-baseline --json",
        )
        return json.loads(output)["seconds"], peak

    for name in f"{CLASSICAL} {ON_GRAPHS} {NETWORKS}".split():
        if bench.wanted in name:
            yield line(name, 10_000, run(name, 10_000), run(name, 100_000))


def readers(bench: Bench) -> Iterator[list[str]]:
    for form in FORMATS:
        if bench.wanted not in form.name or form.rows <= 1000:
            continue
        sizes = []
        for count in (form.rows // 10, form.rows):
            with tempfile.TemporaryDirectory() as folder:
                words = form.words(form.write(Path(folder), count))
                runs = [measure(bench.build / "benchmarks/semisup-files", words) for _ in range(3)]
                sizes.append(min((float(output), peak) for output, peak in runs))
        yield line(form.name, form.rows // 10, sizes[0], sizes[1])


def lines(bench: Bench) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        yield from strategies(bench, Path(folder))
    yield from readers(bench)
