"""Each kernel's share of this machine's measured peak."""

import json
from collections.abc import Iterator

from race import Bench

UNITS = {"flops": "GFLOPS", "bytes": "GB/s"}


def lines(bench: Bench) -> Iterator[list[str]]:
    flags = (
        "--benchmark_filter=peak|convolution|norm_relu --benchmark_format=json "
        "--benchmark_min_time=0.15 --benchmark_repetitions=3 "
        "--benchmark_enable_random_interleaving"
    )
    report = json.loads(bench.output("benchmarks/semisup-benchmarks", flags, 2))
    runs = [run for run in report["benchmarks"] if run.get("aggregate_name") == "median"]
    runs.sort(key=lambda run: (run["family_index"], run["per_family_instance_index"]))
    for counter, unit in UNITS.items():
        own = [run for run in runs if counter in run]
        peak = next(run[counter] for run in own if run["name"].startswith("peak"))
        for run in own:
            name = (
                run["run_name"].replace("backward:0", "forward").replace("backward:1", "backward")
            )
            name = name.removesuffix("/real_time").replace("/", ", ").replace("_", " ")
            yield [name, f"{run[counter] / 1e9:.0f} {unit}", f"{run[counter] / peak:.0%}"]
