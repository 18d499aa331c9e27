"""Runs the experiments of the SaaS paper, and draws them as SVG. Needs Matplotlib."""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

from image_sets import write_corrupted
from matplotlib import rcParams
from matplotlib.figure import Figure
from runs import Report, Runner, add_arguments

Line = tuple[list[float], list[float]]


@dataclass
class Scale:
    model: str
    labels: int
    #: The last is for all but the experiment on the pool's size.
    pools: list[int]
    saas: str
    corruption: str


SCALES = {
    # The paper's form, but with a step on P that settles within a few short rounds.
    "cpu": Scale(
        model="small-cnn",
        labels=100,
        pools=[500, 1000, 2000, 5000],
        saas="--strategy saas --start random --evidence training --projection thresholded "
        "--rounds 8 --epochs-per-round 8 --final-epochs 8 --tolerance 0",
        corruption="--labels 5000 --steps 1500",
    ),
    "paper": Scale(
        model="resnet18",
        labels=4000,
        pools=[10000, 20000, 30000, 41000],
        saas="--preset paper-cifar10 --validation 5000",
        corruption="--steps 20000 --batch 100",
    ),
}


def draw(path: Path, across: str, upward: str, lines: dict[str, Line]) -> None:
    # Text stays text, and the same figures give the same file.
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "semisup"})
    figure = Figure(figsize=(4.6, 3), layout="constrained")
    axes = figure.subplots()
    for name, (xs, ys) in lines.items():
        axes.plot(xs, ys, label=name, marker=".")
    axes.set(xlabel=across, ylabel=upward, ylim=(0, None))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=3, frameon=False, fontsize="small")
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def losses(curve: Report) -> Line:
    count = len(curve["losses"])
    return [curve["steps"] * (at + 1) / count for at in range(count)], curve["losses"]


def label_errors(report: Report) -> Line:
    """Without the random start, whose error would dwarf the others."""
    errors = [curve["posterior_error"] for curve in report["history"][1:]]
    return list(range(1, len(errors) + 1)), errors


def draw_corruption(runner: Runner, data: Path, scale: Scale, out: Path) -> None:
    lines = {}
    for percent in (0, 25, 50, 75, 100):
        with tempfile.TemporaryDirectory() as folder:
            write_corrupted(data, Path(folder), percent / 100)
            flags = f"--strategy supervised --model {scale.model} {scale.corruption} --history"
            lines[f"{percent}% random"] = losses(runner.fit(Path(folder), flags)["history"][0])
    draw(out / "corruption.svg", "step", "training loss", lines)


def draw_saas(runner: Runner, data: Path, scale: Scale, out: Path) -> None:
    usual = {"alpha": 0.05, "optimizer": "sgld", "batch": 100, "unlabeled": scale.pools[-1]}
    changes: dict[str, dict[str, object]] = {
        "usual": {},
        "alpha 0": {"alpha": 0},
        "SGD, batch 100": {"optimizer": "sgd"},
        "SGD, batch 25": {"optimizer": "sgd", "batch": 25},
        "no augmentation": {"augment": "none"},
    }
    changes |= {str(pool): {"unlabeled": pool} for pool in scale.pools[:-1]}
    all_flags = [
        f"{scale.saas} --model {scale.model} --labels {scale.labels} --history "
        + " ".join(f"--{name} {value}" for name, value in (usual | change).items())
        for change in changes.values()
    ]
    reports = dict(zip(changes, runner.fit_all(data, all_flags), strict=True))

    for file, usual_name, others in [
        ("alpha", "alpha 0.05", ["alpha 0"]),
        ("optimizer", "SGLD, batch 100", ["SGD, batch 25", "SGD, batch 100"]),
        ("augmentation", "augmentation", ["no augmentation"]),
    ]:
        lines = {usual_name: label_errors(reports["usual"])}
        lines |= {name: label_errors(reports[name]) for name in others}
        draw(out / f"{file}.svg", "rounds done", "error of P, %", lines)

    search = [curve for curve in reports["usual"]["history"] if curve["phase"] == "search"]
    picked = [search[at] for at in (0, 1, len(search) // 2, -1)]
    lines = {f"round {curve['round'] + 1}": losses(curve) for curve in picked}
    draw(out / "posteriors.svg", "step", "training loss", lines)

    by_pool = [reports[str(pool)] for pool in scale.pools[:-1]] + [reports["usual"]]
    sizes = [float(pool) for pool in scale.pools]
    lines = {
        f"{part} rows": (sizes, [report[f"{part}_error"] for report in by_pool])
        for part in ("unlabeled", "test")
    }
    draw(out / "pool.svg", "unlabeled rows", "error, %", lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--scale", choices=SCALES, default="cpu")
    parser.add_argument("--out", type=Path, required=True, help="a folder")
    options = parser.parse_args()
    runner, scale = Runner(options), SCALES[options.scale]
    options.out.mkdir(parents=True, exist_ok=True)
    draw_corruption(runner, options.data, scale, options.out)
    draw_saas(runner, options.data, scale, options.out)
    pool = max(scale.pools[-1], 10000)
    flags = f"--model {scale.model} --labels {scale.labels} --unlabeled {pool}"
    print(runner.table(options.data, flags))


if __name__ == "__main__":
    main()
