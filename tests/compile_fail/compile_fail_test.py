"""Compiles each of cases.py. The arguments are the compiler's command, with its include paths."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import CASES, fit

COMPILER = [*sys.argv[1:], "-fdiagnostics-color=never"]


class CompileErrors(unittest.TestCase):
    prelude: str

    @classmethod
    def setUpClass(cls):
        """Precompiles the library once, which makes each case several times faster."""
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.prelude = shutil.copy(Path(__file__).with_name("prelude.hpp"), folder.name)
        precompile = ["-std=c++20", "-xc++-header", cls.prelude, "-o", f"{cls.prelude}.gch"]
        subprocess.run([*COMPILER, *precompile], check=True)

    def errors(self, body, standard="c++20"):
        flags = [f"-std={standard}", "-fsyntax-only", "-include", self.prelude, "-xc++", "-"]
        code = f"void mistake() {{ {body} }}"
        done = subprocess.run([*COMPILER, *flags], input=code, capture_output=True, text=True)
        return [line for line in done.stderr.splitlines() if " error: " in line]

    def test_a_right_combination_compiles(self):
        self.assertEqual(self.errors(fit("Sgld{}, FinalPhase{Sgd{}}, Saas{}, Simplex{}")), [])

    def test_each_mistake_gets_one_sentence(self):
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            outcomes = list(pool.map(self.errors, CASES))
        for (body, sentence), errors in zip(CASES.items(), outcomes, strict=True):
            with self.subTest(body):
                self.assertEqual(len(errors), 1, "\n".join(errors))
                self.assertIn(sentence, errors[0])

    def test_an_older_standard_is_named_first(self):
        self.assertIn("semisup needs C++20", self.errors("", standard="c++17")[0])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
