"""Times training steps in semisup and in PyTorch by turns, and prints a table of ratios."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

CASES = {
    "ResNet18, 32x32x3, batch 100": "--model resnet18 --shape 32x32x3",
    "ConvLarge, 32x32x3, batch 100": "--model conv-large --shape 32x32x3",
    "SmallCnn, 28x28x1, batch 100": "--model small-cnn --shape 28x28x1",
    "MLP 784-256-256-10, batch 100": "--model mlp --shape 784",
    "MLP 64-64-64-10, batch 25": "--model mlp --shape 64 --width 64 --batch 25",
}
PEER = [sys.executable, str(Path(__file__).parent / "peers" / "pytorch_step.py")]
# By default glibc returns large tensors to the system at every step, which slows PyTorch down.
KEEP_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**32 - 1)}


def measure(command: list[str], environment: dict[str, str]) -> dict[str, float]:
    done = subprocess.run(command, env=os.environ | environment, check=True, stdout=subprocess.PIPE)
    result: dict[str, float] = json.loads(done.stdout)
    return result


def compare(semisup: str, flags: list[str], turns: int) -> list[str]:
    ours, plain, tuned = [], [], []
    for _ in range(turns):
        plain.append(measure([*PEER, *flags], {}))
        ours.append(measure([semisup, "bench", "--json", *flags], {}))
        tuned.append(measure([*PEER, *flags], KEEP_MEMORY))

    def rate(runs: list[dict[str, float]]) -> float:
        return statistics.median(run["samples_per_second"] for run in runs)

    peer_rate = max(rate(plain), rate(tuned))
    leanest = min(plain + tuned, key=lambda run: run["peak_bytes"])
    peak = max(run["peak_bytes"] for run in ours)
    return [
        f"{rate(ours):,.0f}",
        f"{peer_rate:,.0f}",
        f"{rate(ours) / peer_rate:.2f}x",
        f"{peak / 2**20:,.0f}",
        f"{leanest['peak_bytes'] / 2**20:,.0f} ({leanest['idle_bytes'] / 2**20:,.0f})",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("semisup", help="the semisup program")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--seconds", type=float, default=2, help="for each turn")
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--only", default="", help="time the cases whose name holds this")
    options = parser.parse_args()
    shared = ["--threads", str(options.threads), "--seconds", str(options.seconds)]
    print(f"Samples per second in float32 on {options.threads} threads, and peak memory.\n")
    print("| Training step | semisup | PyTorch | Ratio | semisup MiB | PyTorch MiB (at import) |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, flags in CASES.items():
        if options.only in name:
            cells = compare(options.semisup, flags.split() + shared, options.turns)
            print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
