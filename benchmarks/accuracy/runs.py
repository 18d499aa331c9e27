"""Runs `semisup fit`, several at a time."""

import argparse
import json
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

STRATEGIES = "supervised saas pi-model temporal-ensembling mean-teacher vat fixmatch gan saas-vat"

Report = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("semisup", help="the semisup program")
    parser.add_argument("data", type=Path, help="CIFAR-10's batches, or gzipped IDX files")
    parser.add_argument("--seeds", nargs="+", default=["0", "1", "2"], help="for the table")
    parser.add_argument("--strategies", nargs="*", default=STRATEGIES.split(), help="for the table")
    parser.add_argument(
        "--jobs", type=int, default=1, help="runs at a time, on one thread if over 1"
    )
    parser.add_argument("--flags", default="", help="for every run, as --flags='--backend cudnn'")


def fit(semisup: str, words: list[str], folder: Path | None = None) -> Report:
    command = [semisup, "fit", *words, "--json", "--quiet", "--no-baseline"]
    report: Report = json.loads(subprocess.check_output(command, cwd=folder))
    return report


@dataclass
class Runner:
    options: argparse.Namespace

    def fit(self, data: Path, flags: str) -> Report:
        threads = "--threads 1" if self.options.jobs > 1 else ""
        words = f"{flags} {self.options.flags} {threads}".split()
        report = fit(self.options.semisup, [str(data), *words])
        print(f"{flags}: {report['test_error']} in {report['seconds']:.0f} s", file=sys.stderr)
        return report

    def fit_all(self, data: Path, all_flags: list[str]) -> list[Report]:
        with ThreadPoolExecutor(self.options.jobs) as pool:
            return list(pool.map(lambda flags: self.fit(data, flags), all_flags))

    def table(self, data: Path, flags: str) -> str:
        """Each strategy's mean test error and time, as Markdown."""
        names, seeds = self.options.strategies, self.options.seeds
        cases = [f"{flags} --strategy {name} --seed {seed}" for name in names for seed in seeds]
        reports = self.fit_all(data, cases)
        lines = ["| Strategy | Test error | By seed | Seconds |", "|---|--:|---|--:|"]
        for name in names:
            own = [report for report in reports if report["strategy"] == name]
            errors = [report["test_error"] for report in own]
            seconds = statistics.mean(report["seconds"] for report in own)
            by_seed = ", ".join(f"{error:.2f}" for error in errors)
            lines.append(f"| {name} | {statistics.mean(errors):.2f} | {by_seed} | {seconds:.0f} |")
        return "\n".join(lines)
