"""Runs the semisup program, given as the first argument, on small IDX files."""

import json
import random
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SEMISUP = sys.argv.pop(1)
SHORT = "--rounds 2 --epochs-per-round 10 --start-steps 100 --batch 32 --width 4 --threads 1"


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


def semisup(flags):
    return subprocess.run([SEMISUP, *flags.split()], capture_output=True, text=True)


class CommandLine(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.data = Path(folder.name)
        write_part(self.data, "train", 120)
        write_part(self.data, "t10k", 40)

    def fit(self, flags):
        done = semisup(f"fit {self.data} --json {flags}")
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def assert_fails(self, flags, status, cause):
        done = semisup(flags)
        self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
        self.assertIn(cause, done.stderr)

    def test_fit_reports_both_errors_beside_the_baseline(self):
        report = self.fit(f"--labels 6 --unlabeled 100 --validation 10 {SHORT}")
        counts = [report[part] for part in ("labeled", "unlabeled", "validation", "test")]
        self.assertEqual(counts, [6, 100, 10, 40])
        for figure in ("test_error", "unlabeled_error"):
            self.assertEqual((report[figure], report[f"baseline_{figure}"]), (0, 0))
        self.assertGreater(report["seconds"], 0)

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

    def test_bad_usage_and_input_name_the_cause(self):
        for flags, cause in {
            "--labels 1": "too few for 2 classes",
            "--labels 500": "only 120 rows",
            "--labels 6 --unlabeled 500": "500 unlabeled",
            "--labels 6 --rounds 0": "rounds",
            "--labels 6 --learning-rate nan": "learning_rate",
            "--labels 6 --class-prior 1,2,3": "3 weights for 2 classes",
            "--strategy supervised --rounds 3": "--strategy saas",
            "--temperature 1": "--optimizer sgld",
            "--projection simplex --alpha 0.1": "--alpha",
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

    def test_bench(self):
        done = semisup("bench --model small-cnn --shape 9x7x3 --batch 5 --seconds 0 --json")
        report = json.loads(done.stdout)
        self.assertAlmostEqual(report["samples_per_second"] * report["step_seconds"], 5)
        self.assert_fails("bench --shape 9x", 2, "--shape")
        self.assert_fails("bench --model resnet18 --shape 64", 2, "needs images")


if __name__ == "__main__":
    unittest.main()
