"""The report of gpu-check, on stand-ins for its programs and for PyTorch."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

REPORT = Path(__file__).resolve().parents[3] / "cuda" / "check" / "report.py"
CHECKS = """
case $1 in
  --list) printf '%s\\n' $CHECKS ;;
  wrong) echo 'the output is off by 3'; exit 1 ;;
  crashes) kill -KILL $$ ;;
  hangs) while :; do :; done ;;
esac
"""
PEER = """
case "$*" in *--compile*) rate=800 ;; *) rate=400 ;; esac
echo "{\\"samples_per_second\\": $rate}"
"""
OURS = """echo '{"samples_per_second": 1000}'"""


def report(checks, **replaced):
    programs = {"gpu_test": CHECKS, "time_steps": OURS, "peer": PEER, "compute-sanitizer": ":"}
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (programs | replaced).items():
            Path(folder, name).write_text("#!/bin/sh\n" + text)
            Path(folder, name).chmod(0o755)
        return subprocess.run(
            [sys.executable, REPORT, folder, "--seconds=8", f"--python={folder}/peer"],
            env=os.environ | {"CHECKS": checks, "PATH": folder},
            capture_output=True,
            text=True,
        )


class Report(unittest.TestCase):
    def test_a_good_run_passes_and_gives_ratios(self):
        done = report("good")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("| resnet18 32x32x3 bf16 | 1,000 | 400 (2.50x) | 800 (1.25x) |", done.stdout)

    def test_it_goes_on_after_each_kind_of_failure(self):
        done = report("wrong crashes hangs good")
        self.assertEqual(done.returncode, 1)
        self.assertIn("the output is off by 3", done.stdout)
        self.assertIn("Failed: wrong, crashes, hangs\n", done.stdout)
        self.assertIn("(2.50x)", done.stdout)

    def test_a_sanitizer_finding_fails_the_run(self):
        self.assertEqual(report("good", **{"compute-sanitizer": "exit 1"}).returncode, 1)

    def test_our_timing_must_work_but_pytorch_may_be_missing(self):
        self.assertEqual(report("good", time_steps="exit 1").returncode, 1)
        self.assertEqual(report("good", peer="exit 1").returncode, 0)

    def test_no_device_is_a_skip_and_no_checks_is_a_failure(self):
        self.assertEqual(report("", gpu_test="exit 77").returncode, 77)
        self.assertEqual(report("").returncode, 1)


if __name__ == "__main__":
    unittest.main()
