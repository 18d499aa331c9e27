"""Runs the semisup program under mpirun, beside a single process."""

import array
import json
import os
import random
import signal
import struct
import subprocess
import time
import unittest
from pathlib import Path

from command import SEMISUP, CommandTest, read_labels

# Neither 2 nor 3 divides the batches or the pool.
MLP = "--model mlp --width 13 --dropout 0.2 --batch 25 --no-baseline"
SAAS = "--rounds 2 --epochs-per-round 4 --start-steps 40 --labeled-batch 7"
DATA = "rows.csv --target label --labels 30 --threads 1"
STEPS = "--steps 60 --labeled-batch 7"


def command(ranks, flags):
    return ["mpirun", "-n", str(ranks), SEMISUP, *flags.split()]


def launch(words):
    return subprocess.run(words, capture_output=True, text=True, timeout=100)


def floats_in(path):
    content = Path(path).read_bytes()
    start = 8 + struct.unpack("<Q", content[:8])[0]
    values = array.array("f")
    for entry in json.loads(content[8:start]).values():
        if entry.get("dtype") == "F32":
            first, end = entry["data_offsets"]
            values.frombytes(content[start + first : start + end])
    return values


class Ranks(CommandTest):
    def setUp(self):
        super().setUp()
        noise = random.Random(1)
        lines = ["a,b,c,d,e,label"]
        for _ in range(331):
            kind = noise.randrange(3)
            values = [abs(noise.gauss(1 + 3 * (column % 3 == kind), 1)) for column in range(5)]
            lines.append(",".join([*(f"{value:.4f}" for value in values), f"c{kind}"]))
        Path("rows.csv").write_text("\n".join(lines))

    def fit(self, flags=""):
        return json.loads(self.ok(f"fit {DATA} --json {flags}"))

    def fit_on(self, ranks, flags):
        done = launch(command(ranks, f"fit {DATA} --json {flags}"))
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(done.stderr.count("Labels per class"), 1)
        return json.loads(done.stdout)

    def assert_close(self, got, expected):
        pairs = list(zip(floats_in(got), floats_in(expected), strict=True))
        self.assertGreater(len(pairs), 10)
        self.assertLess(max(abs(a - b) / (1 + abs(b)) for a, b in pairs), 1e-3)

    def assert_like_one_process(self, ranks, flags, same_model=True):
        outputs = "--overwrite --out {0}.model --write-labels {0}.csv "
        alone = self.fit(outputs.format("alone") + flags)
        together = self.fit_on(ranks, outputs.format("together") + flags)
        self.assertEqual(together["unlabeled_error"], alone["unlabeled_error"])
        labels = [
            [row["label"] for row in read_labels(Path(name))]
            for name in ("alone.csv", "together.csv")
        ]
        self.assertEqual(*labels)
        if same_model:
            self.assert_close("together.model", "alone.model")

    def test_each_network_strategy_gives_the_weights_of_one_process(self):
        cases = [
            f"saas {SAAS} --optimizer sgld --zca --validation 11 --unlabeled 233",
            f"saas-vat {SAAS}",
            "supervised --steps 60",
            *(f"{name} {STEPS}" for name in ("pi-model", "temporal-ensembling", "mean-teacher")),
            f"vat {STEPS}",
            f"fixmatch {STEPS}",
        ]
        for turn, case in enumerate(cases):
            with self.subTest(case):
                self.assert_like_one_process(3 - turn % 2, f"{MLP} --strategy {case}")

    def test_gan_and_its_baseline_learn(self):
        report = self.fit_on(3, "--strategy gan --width 16 --steps 300 --generator-width 16")
        self.assertLess(max(report["unlabeled_error"], report["baseline_unlabeled_error"]), 10)

    def test_classical_strategies_give_the_labels_of_one_process(self):
        cases = [
            "em",
            "em --covariance diagonal --components 2",
            "em --covariance tied --components 12",
            "em --model multinomial",
            "self-training",
            "self-training --model mlp --width 8 --steps 60 --rounds 2",
            "cluster-then-label --repeats 2",
        ]
        for turn, case in enumerate(cases):
            with self.subTest(case):
                self.assert_like_one_process(3 - turn % 2, f"--strategy {case}", "em" in case)

    def test_compare_gives_the_ranking_of_one_process(self):
        def without_times(output):
            report = json.loads(output)
            for entry in report["ranking"]:
                self.assertGreater(entry.pop("seconds"), 0)
            return report

        flags = f"compare {DATA} --json"
        together = launch(command(3, flags))
        self.assertEqual(without_times(together.stdout), without_times(self.ok(flags)))

    def test_a_strategy_that_cannot_be_distributed_says_so(self):
        done = launch(command(2, f"fit {DATA} --strategy poisson"))
        self.assertEqual(done.returncode, 2)
        self.assertEqual(done.stderr.count("poisson cannot be distributed"), 1)

    def test_one_ranks_error_ends_all_with_its_message(self):
        for job in ("fit {} --strategy saas", "fit {} --strategy em", "compare {}"):
            with self.subTest(job):
                lacking = job.format(DATA.replace("rows.csv", "absent.csv"))
                done = launch([*command(2, job.format(DATA)), ":", *command(1, lacking)[1:]])
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertRegex(done.stderr, "semisup: rank 2: .*absent.csv")

    def test_a_killed_job_ends_and_resumes_under_another_rank_count(self):
        # A linear model forgets differences in rounding, however long it trains.
        flags = (
            "--strategy saas --consistency temporal-ensembling --depth 0 --batch 25 --no-baseline "
            "--rounds 3 --tolerance 0 --epochs-per-round 100 --final-epochs 2 --start-steps 40"
        )
        self.fit(f"{flags} --out unbroken")
        words = command(3, f"fit {DATA} {flags} --out resumed --checkpoint-seconds 0")
        checkpoint = Path("resumed.checkpoint")
        with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as job:
            saves: set[int] = set()
            while len(saves) < 4 and job.poll() is None:
                if checkpoint.exists():
                    saves.add(checkpoint.stat().st_mtime_ns)
                time.sleep(0.001)
            children = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
            os.kill(int(children[-1]), signal.SIGKILL)
            self.assertNotEqual(job.wait(timeout=30), 0)
        self.assertFalse(Path("resumed").exists())
        saved = checkpoint.read_bytes()
        for ranks in (2, 1):
            checkpoint.write_bytes(saved)
            report = self.fit_on(ranks, f"{flags} --out resumed --resume --overwrite --history")
            self.assertNotEqual(report["history"][0]["phase"], "start")
            self.assert_close("resumed", "unbroken")


if __name__ == "__main__":
    unittest.main()
