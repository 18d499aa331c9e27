"""Checks the manual. The arguments are the compiler's command, with its include paths."""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from doc_examples import blocks, examples

ROOT = Path(__file__).resolve().parents[2]
COMPILER = sys.argv[1:]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
RUN_ELSEWHERE = {"classifiers.md", "graphs.md"}
PRELUDE = """
#include <semisup/semisup.hpp>
#include <cstdio>
using namespace semisup;
extern const Dataset data;
namespace exported { extern const ExportedNetwork<3> model; }
extern std::array<std::uint8_t, 64> reading;
extern std::span<std::byte> arena;
#define DOC_EXAMPLE(name) void name()
#define DOC_CHECK(fit)
"""


def anchor(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class Manual(unittest.TestCase):
    def test_the_readme_shows_the_quick_start_whole(self):
        _, program = next(blocks(ROOT / "README.md"))
        self.assertEqual(program, (ROOT / "examples/quick_start.cpp").read_text())

    def test_examples_compile(self):
        others = RUN_ELSEWHERE | {"README.md", "gpu.md", "mpi.md"}
        pages = [one for one in PAGES if one.name not in others and one.parent.name != "strategies"]
        code = "".join(example for page in pages for example in examples(page))
        self.assertGreater(code.count("DOC_EXAMPLE"), 5)
        flags = ["-std=c++20", "-fsyntax-only", "-xc++", "-"]
        subprocess.run([*COMPILER, *flags], input=PRELUDE + code, text=True, check=True)

    @unittest.skipUnless(shutil.which("mpicxx"), "there is no MPI")
    def test_the_mpi_examples_compile(self):
        paths = subprocess.check_output(["pkg-config", "--cflags", "mpi-cxx"], text=True).split()
        code = "#include <semisup/communicator/mpi.hpp>" + PRELUDE
        code += "".join(examples(ROOT / "docs/mpi.md"))
        flags = ["-std=c++20", "-fsyntax-only", *paths, "-xc++", "-"]
        subprocess.run([*COMPILER, *flags], input=code, text=True, check=True)

    @unittest.skipUnless(shutil.which("nvcc"), "there is no nvcc")
    def test_the_gpu_example_compiles(self):
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder) / "example.cu"
            source.write_text("".join(code for _, code in blocks(ROOT / "docs/gpu.md")))
            paths = COMPILER[-3:]
            subprocess.run(
                ["nvcc", "-std=c++20", "--ptx", "--diag-suppress=2810", *paths, source],
                cwd=folder,
                check=True,
            )

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, part in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", page.read_text()):
                target = page.parent / path if path else page
                with self.subTest(page=page.name, link=f"{path}#{part}"):
                    self.assertTrue(target.exists())
                    if part:
                        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                        self.assertIn(part, map(anchor, headings))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
