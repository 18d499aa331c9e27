"""Runs the semisup program that is given as a test script's first argument."""

import csv
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SEMISUP = Path(sys.argv.pop(1)).resolve()


def semisup(flags):
    return subprocess.run([SEMISUP, *flags.split()], capture_output=True, text=True)


def read_labels(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


class CommandTest(unittest.TestCase):
    """Each test runs in an empty folder of its own, and fits `self.data`."""

    data: Path

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        self.folder = Path(folder.name)
        os.chdir(self.folder)

    def ok(self, flags):
        done = semisup(flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def fit(self, flags=""):
        return json.loads(self.ok(f"fit {self.data} --json {flags}"))

    def assert_fails(self, flags, status, cause):
        done = semisup(flags)
        self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
        self.assertIn(cause, done.stderr)
