"""Two one-thread ranks beside one, on the same batch."""

import json
import shutil
import statistics
import subprocess
from collections.abc import Iterator

from race import Bench, Row

CASES = {"ResNet18": "resnet18 --shape 32x32x3", "SmallCnn": "small-cnn --shape 28x28x1"}


def step_seconds(*commands: list[str]) -> float:
    """Of the slowest, when they run at once."""
    running = [subprocess.Popen(command, stdout=subprocess.PIPE) for command in commands]
    return max(float(json.loads(one.communicate()[0])["step_seconds"]) for one in running)


def rows(bench: Bench) -> Iterator[Row]:
    for name, model in CASES.items():
        if bench.wanted not in name or not shutil.which("mpirun"):
            continue
        flags = f"bench --json --threads 1 --seconds 1 --model {model}"
        one = [str(bench.build / "examples/cli/semisup"), *flags.split()]
        # Two halves that never talk show what the machine allows.
        forms = [[one], [["mpirun", "-n", "2", *one]], [[*one, "--batch", "50"]] * 2]
        turns = [[step_seconds(*form) for form in forms] for _ in range(2 * bench.turns + 1)]
        alone, together, apart = map(statistics.median, zip(*turns, strict=True))
        ratios = [turn[0] / turn[1] for turn in turns]
        remark = (
            f"{min(ratios):.2f}x to {max(ratios):.2f}x in {len(turns)} turns; "
            f"{alone / apart:.2f}x for two halves that never talk"
        )
        yield Row(
            f"{name}, a step of batch 100 on two ranks", 1, together, "one rank", alone, remark
        )
