"""Compiles each host header alone, with warnings as errors. Usage: headers_alone.py COMPILER..."""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
EIGEN = "semisup/core/eigen.hpp"
PACKAGES = ["eigen3", "stb", "ompi"]
LIBRARIES = subprocess.check_output(["pkg-config", "--cflags-only-I", *PACKAGES], text=True)
FLAGS = f"-std=c++20 -fopenmp -Wall -Wextra -Wpedantic -Werror {LIBRARIES}".replace(
    "-I", "-isystem"
)


@cache
def includes_eigen(header):
    own = re.findall(r"^#include <(semisup/.*)>", (INCLUDE / header).read_text(), re.MULTILINE)
    return EIGEN in own or any(map(includes_eigen, own))


def compiles(command, eigen, header):
    # Parsing Eigen takes most of the time, so those that include it anyway get it precompiled.
    first = ["-include", eigen] if includes_eigen(header) else []
    done = subprocess.run(
        [*command, *first, "-fsyntax-only", "-xc++", "-"], input=f"#include <{header}>\n", text=True
    )
    return done.returncode == 0


def main():
    headers = sorted(str(path.relative_to(INCLUDE)) for path in INCLUDE.rglob("*.hpp"))
    headers.remove("semisup/backend/cudnn.hpp")  # It is for nvcc.
    failures = 0
    for compiler in sys.argv[1:]:
        command = [compiler, f"-I{INCLUDE}", *FLAGS.split()]
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
            eigen = Path(folder) / "eigen.hpp"
            eigen.write_text(f"#include <{EIGEN}>\n")
            subprocess.run([*command, "-xc++-header", eigen, "-o", f"{eigen}.gch"], check=True)
            passed = sum(pool.map(partial(compiles, command, eigen), headers))
        print(f"{compiler}: {passed} of {len(headers)} headers compile alone", flush=True)
        failures += len(headers) - passed
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
