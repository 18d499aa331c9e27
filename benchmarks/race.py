"""Times semisup and its peers by turns."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Does the work once, and gives the seconds that it took.
Timer = Callable[[], float]


@dataclass
class Row:
    job: str
    threads: int
    seconds: float
    # The fastest one; empty if no peer has this job.
    peer: str = ""
    peer_seconds: float = 0
    remark: str = ""

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds


@dataclass
class Bench:
    build: Path
    turns: int
    # Only the jobs whose name holds this are timed.
    wanted: str

    def output(self, program: str, words: str, threads: int) -> str:
        environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
        command = [str(self.build / program), *words.split()]
        return subprocess.check_output(command, env=environment, text=True)

    def semisup(self, words: str, threads: int) -> dict[str, Any]:
        report: dict[str, Any] = json.loads(
            self.output("examples/cli/semisup", f"{words} --json", threads)
        )
        return report

    def race(self, job: str, threads: int, ours: Timer, peers: Mapping[str, Timer]) -> Row:
        """Takes medians. Brief jobs get more turns, and a peer that is far behind gets just one."""
        own: list[float] = []
        theirs: dict[str, list[float]] = {name: [] for name in peers}
        start = time.monotonic()
        while len(own) < self.turns or (len(own) < 9 and time.monotonic() - start < 3):
            time.sleep(0.05)  # The peer's threads spin for a while after their work.
            own.append(ours())
            for name, times in theirs.items():
                times.append(peers[name]())
            best = min((min(times) for times in theirs.values()), default=0)
            theirs = {name: times for name, times in theirs.items() if min(times) <= 1.5 * best}
            if time.monotonic() - start > 40:
                break
        medians = [(statistics.median(times), name) for name, times in theirs.items()]
        peer_seconds, peer = min(medians, default=(0, ""))
        return Row(job, threads, statistics.median(own), peer, peer_seconds)


def timer_of(work: Callable[..., object], *arguments: object) -> Timer:
    def timer() -> float:
        start = time.perf_counter()
        work(*arguments)
        return time.perf_counter() - start

    return timer
