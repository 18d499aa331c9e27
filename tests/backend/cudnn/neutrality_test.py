"""No strategy mentions a backend, so each one runs on all of them as it is."""

import re
import unittest
from pathlib import Path

STRATEGIES = Path(__file__).resolve().parents[3] / "include" / "semisup" / "strategy"
# `Eigen::` is the linear algebra library; `eigen::` is the CPU backend.
BACKEND = re.compile(r"EigenCpu|\beigen::|backend/eigen|(?i:cudnn|cublas|cuda)")


class Neutrality(unittest.TestCase):
    def test_no_strategy_mentions_a_backend(self):
        files = [path for path in STRATEGIES.rglob("*") if path.is_file()]
        self.assertIn(STRATEGIES / "saas.hpp", files)
        mentions = [
            f"{path.relative_to(STRATEGIES)}:{number}: {line.strip()}"
            for path in files
            for number, line in enumerate(path.read_text().splitlines(), 1)
            if BACKEND.search(line)
        ]
        self.assertEqual(mentions, [])

    def test_the_search_finds_both_backends(self):
        for header in ["eigen_cpu.hpp", "cudnn.hpp"]:
            self.assertRegex((STRATEGIES.parent / "backend" / header).read_text(), BACKEND)


if __name__ == "__main__":
    unittest.main()
