"""Runs the programs that scripts/gpu-check built, and prints how they did.

Each check has its own process, so a crash, a hang or a broken CUDA context stops no other.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SKIPPED = 77
PEER = Path(__file__).resolve().parents[2] / "benchmarks" / "peers" / "pytorch_step.py"
# Model, shape and precision. The first matter most, should time run out.
TIMED = [
    ("resnet18", "32x32x3", "bf16"),
    ("small-cnn", "28x28x1", "bf16"),
    ("mlp", "1x1x784", "bf16"),
    ("resnet18", "32x32x3", "float32"),
]
# The tool's options, and the checks it runs. Racecheck is too slow for tuning, and with a
# --kernel-name filter it crashes in cuDNN and cuBLAS, even if the filter matches nothing.
SANITIZED = [
    ("--tool memcheck", "float32/activations float32/rules float32/mlp"),
    ("--tool memcheck", "bf16/resnet18 bf16/saas"),
    ("--tool memcheck", "bf16/small-cnn"),
    ("--tool racecheck", "float32/activations bf16/activations bf16/mlp"),
    ("--tool racecheck", "untuned/small-cnn"),
]


@dataclass
class Outcome:
    status: int
    output: str
    errors: str

    def show(self, name: str) -> None:
        print(f"== {name}: exit status {self.status}")
        print(*(self.output + self.errors).splitlines()[-40:], sep="\n", flush=True)


def run(command: list[str], deadline: float) -> Outcome:
    if time.monotonic() >= deadline:
        return Outcome(1, "", "no time was left")
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            output, errors = process.communicate(timeout=deadline - time.monotonic())
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)  # With the processes that it started.
            output, errors = process.communicate()
            errors += "\nout of time"
        return Outcome(process.returncode, output, errors)


def peer_command(python: str, model: str, shape: str, precision: str) -> list[str]:
    flags = f"--device cuda --seconds 1 --model {model} --shape {shape} --precision {precision}"
    return [python, str(PEER), *flags.split()]


def check_commands(gpu_test: str, names: list[str]) -> dict[str, list[str]]:
    commands = {name: [gpu_test, name] for name in names}
    sanitizer = shutil.which("compute-sanitizer")
    if sanitizer is None:
        print("compute-sanitizer is not on the PATH, so memory accesses go unchecked.")
        return commands
    # The backend checks every status itself, and cuDNN probes with calls that may fail.
    prefix = [sanitizer, "--error-exitcode", "1", "--report-api-errors", "no"]
    slowest = {}
    for tool, checks in SANITIZED:
        name = f"{tool.split()[1]} of {checks}"
        slowest[name] = [*prefix, *tool.split(), gpu_test, *checks.split()]
    return slowest | commands


def run_checks(commands: dict[str, list[str]], python: str, deadline: float) -> list[str]:
    """Gives the names of those that failed."""
    with ThreadPoolExecutor(len(TIMED)) as compilers, ThreadPoolExecutor(8) as checkers:
        # This fills torch.compile's cache while the GPU is shared anyway.
        for case in TIMED:
            compilers.submit(run, [*peer_command(python, *case), "--compile"], deadline)
        outcomes = checkers.map(lambda command: run(command, deadline), commands.values())
        failed = []
        for name, outcome in zip(commands, outcomes, strict=True):
            outcome.show(name)
            if outcome.status != 0:
                failed.append(name)
        return failed


def samples_per_second(name: str, command: list[str], deadline: float) -> float | None:
    outcome = run(command, deadline)
    if outcome.status != 0:
        outcome.show(name)
        return None
    return float(json.loads(outcome.output.splitlines()[-1])["samples_per_second"])


def cell(rate: float | None, ours: float | None = None) -> str:
    if rate is None:
        return "no result"
    return f"{rate:,.0f}" + (f" ({ours / rate:.2f}x)" if ours else "")


def time_steps(program: str, python: str, deadline: float) -> tuple[list[str], list[str]]:
    """Gives the table's lines, and the cases that semisup failed to run."""
    lines = [
        "| Samples per second, batch 100 | semisup | PyTorch eager (our lead) | torch.compile |",
        "|---|--:|--:|--:|",
    ]
    failed = []
    for case in TIMED:
        name = " ".join(case)
        peer = peer_command(python, *case)
        ours = samples_per_second(name, [program, *case], deadline)
        eager = samples_per_second(f"PyTorch, {name}", peer, deadline)
        compiled = samples_per_second(f"torch.compile, {name}", [*peer, "--compile"], deadline)
        lines.append(f"| {name} | {cell(ours)} | {cell(eager, ours)} | {cell(compiled, ours)} |")
        if ours is None:
            failed.append(f"timing of {name}")
    return lines, failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder with gpu_test and time_steps")
    parser.add_argument("--seconds", type=float, required=True, help="for the whole report")
    parser.add_argument("--python", default=sys.executable, help="one that has PyTorch")
    options = parser.parse_args()
    start = time.monotonic()
    gpu_test = str(options.programs / "gpu_test")
    listing = run([gpu_test, "--list"], start + 60)
    if listing.status != 0 or not listing.output.split():
        print(listing.output + listing.errors, end="")
        return SKIPPED if listing.status == SKIPPED else 1

    commands = check_commands(gpu_test, listing.output.split())
    failed = run_checks(commands, options.python, start + options.seconds / 2)
    passed = len(commands) - len(failed)
    table, untimed = time_steps(
        str(options.programs / "time_steps"), options.python, start + options.seconds
    )
    print("", *table, "", f"{passed} of {len(commands)} checks passed.", sep="\n")
    if failed or untimed:
        print("Failed:", ", ".join(failed + untimed))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
