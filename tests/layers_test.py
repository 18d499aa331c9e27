"""Includes point one way: down the layers of docs/design.md, and never in a circle."""

import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HEADERS = ROOT / "include/semisup"
INCLUDES = {
    str(path.relative_to(HEADERS)): re.findall(r"#include <semisup/(.*)>", path.read_text())
    for path in HEADERS.rglob("*.*")
}


def part_of(header):
    return re.sub("/.*", "/", header)


class Layers(unittest.TestCase):
    def test_a_header_includes_only_its_own_folder_and_lower_layers(self):
        table = (ROOT / "docs/design.md").read_text().split("## Layers")[1].split("\n## ")[0]
        cells = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
        depth = {part: at for at, cell in enumerate(cells) for part in re.findall("`(.*?)`", cell)}
        self.assertEqual(set(depth), set(map(part_of, INCLUDES)))
        upward = [
            f"{header} includes {other}"
            for header, others in INCLUDES.items()
            for other in others
            if part_of(other) != part_of(header) and depth[part_of(other)] <= depth[part_of(header)]
        ]
        self.assertEqual(upward, [])

    def test_no_header_includes_itself(self):
        order = graphlib.TopologicalSorter(INCLUDES).static_order()
        self.assertEqual(set(order), set(INCLUDES))


if __name__ == "__main__":
    unittest.main()
