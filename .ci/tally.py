"""Prints CI's last line. Usage: tally.py FOLDER_OF_BUILDS STAGE=EXIT_STATUS..."""

import json
import re
import sys
from collections import Counter
from pathlib import Path


def count_cases(result: str, output: str) -> Counter[str]:
    """A Boost.Test program counts as its cases, and any other test as one."""
    cases: Counter[str] = Counter()
    for count, outcome in re.findall(r"(\d+) test cases? out of \d+ (\w+)", output):
        cases[outcome] += int(count)
    outcome = {"OK": "passed", "SKIP": "skipped"}.get(result, "failed")
    cases[outcome] = max(cases[outcome], 1)
    return cases


def main() -> int:
    total: Counter[str] = Counter()
    for log in Path(sys.argv[1]).glob("*/meson-logs/testlog.json"):
        for test in map(json.loads, log.read_text().splitlines()):
            total += count_cases(test["result"], test["stdout"] + test.get("stderr", ""))
    for stage, status in (argument.split("=") for argument in sys.argv[2:]):
        total["passed" if status == "0" else "failed"] += 1
        if status != "0":
            print(f"Stage {stage} failed")
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
