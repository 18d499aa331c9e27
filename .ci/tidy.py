"""Runs clang-tidy on the host code of a configured build. Usage: tidy.py BUILD_FOLDER JOBS

Nearly all of its time goes into the headers of Eigen, Boost and the like, so the sources of each
top-level folder are checked together, as one translation unit.
"""

import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(sys.argv[1]).resolve()
TIDY = [
    "clang-tidy-22",
    "--quiet",
    "--experimental-custom-checks",
    f"--config-file={ROOT}/.clang-tidy",
]
CLANG_FLAGS = [
    "-Wno-c2y-extensions",  # The macros of Boost.Test and Google Benchmark use __COUNTER__.
    "-Wno-return-type",  # A renamed main() has no implicit return.
]


@dataclass
class Source:
    path: Path
    flags: list[str]


def sources_by_folder() -> dict[str, list[Source]]:
    folders = defaultdict(list)
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        folder = Path(entry["output"]).parts[0]
        if entry["file"].endswith(".cpp") and folder != "subprojects":
            words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
            flags = [word for word in words if re.match("-(I|isystem|D|W|std|march|fopenmp)", word)]
            folders[folder].append(Source((BUILD / entry["file"]).resolve(), flags))
    return folders


def library_headers() -> list[Path]:
    """Even those that no test includes. The cuDNN backend's come in through its tests."""
    headers = sorted((ROOT / "include").rglob("*.hpp"))
    return [path for path in headers if "cudnn" not in str(path.relative_to(ROOT))]


def check(name: str, sources: list[Source]) -> bool:
    unit = BUILD / f"tidy-{name}.cpp"
    paths = dict.fromkeys(sorted(source.path for source in sources))
    if name == "tests":
        paths.update(dict.fromkeys(library_headers()))
    unit.write_text(
        "".join(
            f'#undef main\n#define main main_{number}\n#include "{path}"\n'
            for number, path in enumerate(paths)
        )
    )
    flags = dict.fromkeys(flag for source in sources for flag in source.flags)
    arguments = [str(unit), "--", *flags, *CLANG_FLAGS]
    done = subprocess.run([*TIDY, *arguments], cwd=BUILD, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout, done.stderr)
    return done.returncode == 0


def main() -> int:
    folders = sources_by_folder()
    largest_first = sorted(folders, key=lambda name: -len(folders[name]))
    with ThreadPoolExecutor(int(sys.argv[2])) as pool:
        clean = list(pool.map(lambda name: check(name, folders[name]), largest_first))
    return 0 if clean and all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
