"""Runs the semisup program on small sets of images."""

import json
import random
import re
import signal
import struct
import subprocess
import time
import unittest
import zlib

from command import SEMISUP, CommandTest, read_labels, semisup

SHORT = "--rounds 2 --epochs-per-round 10 --start-steps 100 --batch 32 --width 4 --threads 1"
CONSISTENCY = ["pi-model", "temporal-ensembling", "mean-teacher", "vat", "fixmatch", "gan"]


def write_idx(path, sizes, values):
    path.write_bytes(struct.pack(f">HBB{len(sizes)}I", 0, 8, len(sizes), *sizes) + bytes(values))


def write_part(folder, part, rows, side=12):
    """Class 3 is bright on the left and class 7 on the right."""
    noise = random.Random(rows)
    labels = [3 + 4 * (row % 2) for row in range(rows)]
    pixels = [
        noise.randrange(100) + (150 if (k % side < side // 2) == (label == 3) else 0)
        for label in labels
        for k in range(side * side)
    ]
    write_idx(folder / f"{part}-images-idx3-ubyte", [rows, side, side], pixels)
    write_idx(folder / f"{part}-labels-idx1-ubyte", [rows], labels)


def write_png(path, side, level):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    noise = random.Random(str(path.name))
    lines = b"".join(
        bytes([0, *(level + noise.randrange(60) for _ in range(side))]) for _ in range(side)
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">2I5B", side, side, 8, 0, 0, 0, 0))
        + chunk(b"IDAT", zlib.compress(lines))
        + chunk(b"IEND", b"")
    )


class Images(CommandTest):
    def setUp(self):
        super().setUp()
        self.data = self.folder / "data"
        self.data.mkdir()
        write_part(self.data, "train", 120)
        write_part(self.data, "t10k", 40)

    def test_fit_reports_both_errors_beside_the_baseline(self):
        report = self.fit(f"--labels 6 --unlabeled 100 --validation 10 {SHORT}")
        counts = [report[part] for part in ("labeled", "unlabeled", "validation", "test")]
        self.assertEqual(counts, [6, 100, 10, 40])
        for figure in ("test_error", "unlabeled_error"):
            self.assertEqual((report[figure], report[f"baseline_{figure}"]), (0, 0))
        self.assertGreater(report["seconds"], 0)

    def test_each_consistency_strategy_labels_the_pool(self):
        lengths = dict.fromkeys(CONSISTENCY, "--steps 200 --batch 32 --width 4 --threads 1")
        for strategy, length in (lengths | {"saas-vat": SHORT}).items():
            with self.subTest(strategy):
                report = self.fit(f"--labels 6 --no-baseline --strategy {strategy} {length}")
                self.assertEqual((report["strategy"], report["test_error"]), (strategy, 0))

    def test_history_scores_the_posterior_that_each_round_starts_from(self):
        flags = SHORT.replace("--start-steps 100", "--start random")
        history = self.fit(f"--labels 6 --no-baseline --history {flags}")["history"]
        self.assertEqual([curve["phase"] for curve in history], ["search", "search", "final"])
        self.assertGreater(history[0]["posterior_error"], 30)
        self.assertLess(history[-1]["posterior_error"], 10)
        self.assertLess(history[1]["losses"][-1], history[0]["losses"][-1])

    def test_a_full_stderr_loses_no_result(self):
        with open("/dev/full", "w") as full:
            flags = f"fit {self.data} --strategy poisson --labels 6 --write-labels labels.csv"
            subprocess.run([SEMISUP, *flags.split()], stdout=subprocess.DEVNULL, stderr=full)
        self.assertEqual(len(read_labels(self.folder / "labels.csv")), 120)

    def test_unknown_errors_are_null(self):
        (self.data / "t10k-images-idx3-ubyte").unlink()
        report = self.fit("--strategy supervised --steps 20 --model mlp --optimizer sgld")
        self.assertEqual((report["test_error"], report["unlabeled_error"]), (None, None))

    def test_wrong_test_labels_change_only_the_score(self):
        write_idx(self.data / "t10k-labels-idx1-ubyte", [40], [7, 3] * 20)
        report = self.fit(f"--labels 6 --no-baseline {SHORT}")
        self.assertEqual((report["test_error"], report["unlabeled_error"]), (100, 0))

    def test_flags_adjust_a_preset(self):
        flags = "--labels 6 --no-baseline --preset paper-svhn --model mlp --width 16 --rounds 2"
        report = self.fit(f"{flags} --final-epochs 30 --zca --final-learning-rate 0.01")
        self.assertEqual(report["strategy"], "saas")
        self.assert_fails(f"fit {self.data} {flags} --alpha 0.5", 2, "alpha")

    def test_the_fast_preset_prints_the_flags_that_repeat_it(self):
        fit = f"fit {self.data} --labels 6 --no-baseline --preset fast --batch 16 --threads 1"
        timed = semisup(f"{fit} --minutes 0.15 --width 4 --out timed --json")
        self.assertEqual(json.loads(timed.stdout)["test_error"], 0)
        size = re.findall(r"--width \d+ --steps \d+", timed.stderr)[0]
        self.ok(f"{fit} {size} --out repeated")
        self.assertEqual(*[(self.folder / name).read_bytes() for name in ("timed", "repeated")])
        self.assert_fails(f"{fit} {size} --minutes 1", 2, "not both")
        self.assert_fails(f"{fit} --resume", 2, "--steps")
        self.assert_fails(f"fit {self.data} --minutes 1", 2, "--preset fast")

    def test_bad_usage_and_input_name_the_cause(self):
        for flags, cause in {
            "--labels 1": "too few for 2 classes",
            "--labels 500": "only 120 rows",
            "--labels 6 --unlabeled 500": "500 unlabeled",
            "--labels 6 --rounds 0": "rounds",
            "--labels 6 --learning-rate nan": "learning_rate",
            "--labels 6 --class-prior 1,2,3": "3 weights for 2 classes",
            "--strategy supervised --rounds 3": "--strategy saas",
            "--labels 6 --temperature 1": "--optimizer sgld",
            "--labels 6 --projection simplex --alpha 0.1": "--alpha",
            "--model vgg": "vgg",
            "--precision bf16": "--backend cudnn",
            "--test nowhere": "nowhere",
        }.items():
            with self.subTest(flags):
                self.assert_fails(f"fit {self.data} {flags}", 2, cause)

    def test_a_cut_off_file_is_named(self):
        images = self.data / "train-images-idx3-ubyte"
        images.write_bytes(images.read_bytes()[:-1])
        self.assert_fails(f"fit {self.data}", 2, f"cut off, with 17279 of 17280 values: {images}")

    def test_test_images_of_another_shape_are_refused(self):
        write_part(self.data, "t10k", 40, side=10)
        self.assert_fails(f"fit {self.data}", 2, "10x10x1")

    def test_divergence_is_not_a_usage_error(self):
        flags = "--strategy supervised --model mlp --learning-rate 1e6"
        self.assert_fails(f"fit {self.data} {flags}", 1, "diverged")

    def test_a_folder_of_pictures_gets_labels_a_model_and_a_report(self):
        self.data = self.folder / "pictures"
        for k in range(40):
            name = ["dark", "light"][k % 2]
            write_png(
                self.data / (name if k < 6 else "unlabeled") / f"{k}.png", 9 + k, 180 * (k % 2)
            )
        outputs = "--write-labels labels.csv --out model --report report.html"
        result = self.fit(f"--image-size 8 --augment weak {SHORT} {outputs}")
        self.assertEqual((result["strategy"], result["model"]), ("saas", "small-cnn"))
        rows = read_labels(self.folder / "labels.csv")
        for row in rows:
            number = int(row["id"].split("/")[1].removesuffix(".png"))
            self.assertEqual(row["label"], ["dark", "light"][number % 2])
        self.assertEqual(len(rows), 40)
        self.assertIn("data:image/png,%89%50", (self.folder / "report.html").read_text())
        self.assertEqual(json.loads(self.ok(f"predict model {self.data} --json"))["test_error"], 0)

    def start_run(self, flags):
        self.long_run = f"fit {self.data} --labels 6 --no-baseline {SHORT} --final-epochs 600"
        words = f"{self.long_run} {flags}".split()
        return subprocess.Popen(
            [SEMISUP, *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )

    def wait_for_a_save(self, run, path):
        def stamp():
            return path.stat().st_mtime_ns if path.exists() else None

        before = stamp()
        while stamp() == before and run.poll() is None:
            time.sleep(0.001)

    def test_a_run_that_is_killed_and_resumed_ends_with_the_same_bits(self):
        self.assertEqual(self.start_run("--out unbroken").wait(), 0)
        checkpoint = self.folder / "broken.checkpoint"
        flags = "--out broken --checkpoint-seconds 0 --resume"
        moments = random.Random(0)
        for turn in range(3):
            run = self.start_run(flags)
            self.wait_for_a_save(run, checkpoint)
            time.sleep(moments.uniform(0, 0.01))
            run.send_signal(signal.SIGINT if turn == 0 else signal.SIGKILL)
            self.assertEqual(run.wait(), 1 if turn == 0 else -signal.SIGKILL)
        self.assert_fails(f"{self.long_run} --out broken", 2, "--resume")
        self.assert_fails(f"{self.long_run} {flags} --momentum 0.5", 2, "--momentum")
        self.assert_fails(f"{self.long_run.replace('width 4', 'width 5')} {flags}", 2, "--width")
        self.assert_fails(f"{self.long_run} {flags} --unlabeled 50", 2, "data")
        self.assertEqual(self.start_run("--out broken --resume").wait(), 0)
        self.assertEqual(*[(self.folder / name).read_bytes() for name in ("broken", "unbroken")])
        self.assertFalse(checkpoint.exists())

    def test_bench(self):
        done = semisup("bench --model small-cnn --shape 9x7x3 --batch 5 --seconds 0 --json")
        report = json.loads(done.stdout)
        self.assertAlmostEqual(report["samples_per_second"] * report["step_seconds"], 5)
        self.assert_fails("bench --shape 9x", 2, "--shape")
        self.assert_fails("bench --model resnet18 --shape 64", 2, "needs images")


if __name__ == "__main__":
    unittest.main()
