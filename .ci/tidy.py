"""Runs clang-tidy on all host code of a finished build. Usage: tidy.py BUILD_FOLDER"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(sys.argv[1]).resolve()


def host_units() -> list[Path]:
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    return sorted({BUILD / entry["file"] for entry in commands if entry["file"].endswith(".cpp")})


def is_clean(unit: Path) -> bool:
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT}/.clang-tidy", f"-p={BUILD}"]
    done = subprocess.run([*command, unit], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout, done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = list(pool.map(is_clean, host_units()))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} translation units are clean")
    return 0 if clean and all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
