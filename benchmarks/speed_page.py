"""Writes the results of speed.py into the manual."""

import os
import re
import statistics
import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from race import Row

DOCS = Path(__file__).resolve().parents[1] / "docs"
GROUPS = {
    "steps": "Training steps",
    "runs": "Whole network runs and their parts",
    "classical": "Classical strategies",
    "files": "Files and start-up",
    "ranks": "Two ranks against one",
}
# The chart's labels, and how their jobs' names start.
HEADLINES = {
    "ResNet18 step": "ResNet18, 32",
    "ConvLarge step": "ConvLarge",
    "SmallCnn step": "SmallCnn, 28",
    "MLP step": "MLP, 784",
    "Whole SaaS run": "`fit --strategy saas",
    "Self-training": "self-training",
    "Gaussian EM": "em,",
    "k-means": "k-means",
    "Label spreading": "label-spreading",
    "Poisson learning": "poisson",
}


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.0f}" if seconds >= 0.1 else f"{1000 * seconds:.3g}"


def ratio(row: Row) -> str:
    return f"{row.ratio:.{2 if row.ratio < 3 else 1}f}x" if row.peer else ""


def cells(row: Row) -> list[str]:
    theirs = [row.peer, milliseconds(row.peer_seconds)] if row.peer else ["none", ""]
    return [row.job, str(row.threads), milliseconds(row.seconds), *theirs, ratio(row), row.remark]


def table(header: str, alignment: str, lines: list[list[str]]) -> str:
    rule = ["---" if side == "l" else "--:" for side in alignment]
    return "\n".join(f"| {' | '.join(line)} |" for line in [[header], rule, *lines])


def ratios(races: dict[str, list[Row]]) -> str:
    lines = []
    for group, title in GROUPS.items():
        lines.append([f"**{title}**", *[""] * 6])
        for row in races[group]:
            if row.job.endswith(": predict"):
                lines[-1][-1] += f"; predict {ratio(row) or milliseconds(row.seconds) + ' ms'}"
            else:
                lines.append(cells(row))
    fits = [row.ratio for row in races["classical"] if row.peer and "predict" not in row.job]
    header = "Job | Threads | ms | Fastest peer | Its ms | Ratio | Remark"
    return (
        f"{table(header, 'lrrlrrl', lines)}\n\nThe classical fits' geometric mean is "
        f"{statistics.geometric_mean(fits):.1f}x, and their lowest ratio {min(fits):.1f}x."
    )


def machine() -> str:
    facts = dict(re.findall(r"(.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
    lanes = "AVX-512" if "avx512f" in facts["flags"] else "AVX2"
    bf16 = "with" if "bf16" in facts["flags"] else "no"
    gcc = subprocess.check_output([os.environ.get("CXX", "c++"), "-dumpfullversion"], text=True)
    names = ["torch", "scikit-learn", "faiss-cpu", "graphlearning", "pandas", "pyarrow", "pillow"]
    return (
        f"Measured on 2 cores of an {facts['model name']} (family {facts['cpu family']}, {lanes}, "
        f"{bf16} bf16), with GCC {gcc.strip()} at `-O3 -march=native`.\nThe peers are "
        f"{', '.join(f'{name} {version(name)}' for name in names)}."
    )


def draw_chart(rows: list[Row]) -> None:
    shown = [next(row for row in rows if row.job.startswith(job)) for job in HEADLINES.values()]
    figure = Figure((7, 3.4), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(list(HEADLINES), [row.ratio for row in shown], color="#3b6ea5")
    axes.bar_label(bars, [f"{row.ratio:.1f}x {row.peer.split(',')[0]}" for row in shown], padding=4)
    axes.axvline(1, color="gray", linewidth=0.8)
    axes.set(xlabel="Times as fast as the fastest peer, on 2 cores in float32")
    axes.margins(x=0.3)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "semisup"}):
        figure.savefig(DOCS / "figures/speed.svg", metadata={"Date": None})


def write(results: dict[str, dict[str, Any]]) -> None:
    races = {group: [Row(**row) for row in results[group].values()] for group in GROUPS}
    growth = "Strategy or reader | Rows | Seconds | Growth | Peak MiB | Growth"
    parts = {
        "machine": machine(),
        "ratios": ratios(races),
        "kernels": table("Kernel | Rate | Share of peak", "lrr", [*results["kernels"].values()]),
        "growth": table(growth, "lrrrrr", [*results["growth"].values()]),
    }
    page = DOCS / "speed.md"
    text = page.read_text()
    for name, part in parts.items():
        start, end = f"<!-- {name} -->\n", "\n<!-- end -->"
        before, _, rest = text.partition(start)
        text = before + start + part + rest[rest.index(end) :]
    page.write_text(text)
    draw_chart([row for rows in races.values() for row in rows])
