"""Exports models, compiles the headers, and compares their probabilities with `semisup predict`.

The arguments are the semisup program, then the compiler's command with its include paths.
"""

import csv
import random
import subprocess
import sys
import unittest
from pathlib import Path

from command import CommandTest

COMPILER = sys.argv[1:]
NAMES = ['a"; }\\', "??/ \u00e9*/", "x\ny"]
NETWORK = "--steps 60 --width 4 --threads 1"
MODELS = [
    "--strategy self-training",
    "--strategy tsvm",
    "--strategy em --covariance diagonal",
    "--strategy em --model multinomial",
    f"--strategy self-training --model mlp --rounds 1 {NETWORK}",
    f"--strategy supervised --model resnet18 --shape 4x4x1 --zca {NETWORK}",
    f"--strategy supervised --model deep-cnn --shape 1x8x2 {NETWORK}",
]
PROGRAM = """
#include <algorithm>
#include <cstdio>

template <const auto& Model>
void show(const char* const* names) {
  static std::byte arena[*Model.workspace_bytes()];
  auto fit = Model.load(arena);
  for (const auto& row : rows) {
    float chances[3];
    if (!fit || !fit->predict_proba(semisup::view(row, Model.shape), chances)) std::exit(1);
    const auto best = std::ranges::max_element(chances);
    std::printf("%s|%f|", names[fit->classes()[best - chances]], *best);
  }
}
"""


class Export(CommandTest):
    def setUp(self):
        super().setUp()
        noise = random.Random(0)
        self.rows = [
            [round(abs(noise.gauss(3 * (column % 3 == row % 3), 2)), 2) for column in range(16)]
            for row in range(90)
        ]
        self.data = Path("data.csv")
        self.write(self.data, self.rows, 30)

    def write(self, path, rows, labeled):
        with path.open("w", newline="", encoding="utf-8") as file:
            lines = csv.writer(file)
            lines.writerow([*(f"c{column}*/" for column in range(16)), "label"])
            for at, row in enumerate(rows):
                lines.writerow([*row, NAMES[at % 3] if at < labeled else ""])

    def test_headers_predict_as_the_models_do(self):
        # The last row is far outside the others, where a linear model clips its columns.
        rows = [*self.rows[60:], [40.0, 0.0, 900.0, *self.rows[0][3:]]]
        self.write(Path("new.csv"), rows, 0)
        expected, includes, calls = [], "", ""
        for at, flags in enumerate(MODELS):
            self.fit(f"{flags} --no-baseline --out m{at}")
            self.ok(f"export m{at} --header m{at}.hpp --namespace m{at}")
            lines = self.ok(f"predict m{at} new.csv").splitlines(keepends=True)
            expected += [(flags, row) for row in csv.DictReader(lines)]
            includes += f'#include "m{at}.hpp"\n'
            calls += f"show<m{at}::model>(m{at}::class_names);"
        values = str(rows).replace("[", "{").replace("]", "}")
        source = f"{includes}float rows[][16] = {values};{PROGRAM}int main() {{ {calls} }}"
        Path("main.cpp").write_text(source)
        flags = "-std=c++20 -Wall -Wextra -Wpedantic -Werror -fsanitize=address main.cpp -o main"
        subprocess.run([*COMPILER, *flags.split()], check=True)
        got = subprocess.check_output("./main", encoding="utf-8").split("|")[:-1]
        for (flags, row), name, chance in zip(expected, got[::2], got[1::2], strict=True):
            self.assertEqual(name, row["label"], flags)
            self.assertAlmostEqual(float(chance), float(row["confidence"]), delta=2e-3, msg=flags)

    def test_what_cannot_be_exported_is_named(self):
        for flags, cause in {
            "--strategy poisson": "'propagation'",
            "--strategy em": "--covariance diagonal",
            "--strategy em --covariance diagonal --components 2": "several components",
            "--strategy tsvm --kernel rbf": "RBF",
            "--strategy supervised --scaling unit-rows": "unit length",
        }.items():
            self.fit(f"{flags} --no-baseline --out model --overwrite")
            self.assert_fails("export model --header model.hpp", 2, cause)
        self.assertFalse(Path("model.hpp").exists())
        self.assert_fails("export model --header model --overwrite", 2, "an input")
        self.assert_fails("export model --header data.csv", 2, "--overwrite")
        self.assert_fails("export data.csv --header model.hpp", 2, "data.csv")
        self.assert_fails("export model --header model.hpp --namespace 1st", 2, "namespace")
        self.assert_fails("fit data.csv --shape 1x5x3", 2, "rows of 16 values as 1x5x3")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
