"""Two one-thread ranks beside one, on the same batch."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial

from race import Bench, Row

CASES = {"ResNet18": "resnet18 --shape 32x32x3", "SmallCnn": "small-cnn --shape 28x28x1"}


def step_seconds(command: list[str]) -> float:
    return float(json.loads(subprocess.check_output(command))["step_seconds"])


def rows(bench: Bench) -> Iterator[Row]:
    for name, model in CASES.items():
        if bench.wanted not in name or not shutil.which("mpirun"):
            continue
        flags = f"bench --json --threads 1 --seconds 2 --model {model}"
        one = [str(bench.build / "examples/cli/semisup"), *flags.split()]
        two = partial(step_seconds, ["mpirun", "-n", "2", *one])
        job = f"{name}, a step of batch 100 on two ranks"
        yield bench.race(job, 1, two, {"one rank": partial(step_seconds, one)})
