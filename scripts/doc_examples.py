"""Gathers the C++ blocks of Markdown pages into a header. Usage: doc_examples.py HEADER PAGE...

Each block becomes the body of DOC_EXAMPLE(name), a macro that the including file defines. A block
that declares `fit` ends with DOC_CHECK(fit). Its #include lines are left to the including file.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def blocks(page: Path) -> Iterator[tuple[int, str]]:
    """Each block's first line number and its code."""
    text = page.read_text(encoding="utf-8")
    for block in re.finditer(r"^```cpp\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
        yield text.count("\n", 0, block.start(1)) + 1, block[1]


def examples(page: Path) -> Iterator[str]:
    for line, block in blocks(page):
        name = re.sub(r"\W", "_", f"{page.stem}_line_{line}")
        code = re.sub(r"^#include.*", "", block, flags=re.MULTILINE)
        check = "DOC_CHECK(fit);\n" if "auto fit =" in code else ""
        yield f'DOC_EXAMPLE({name}) {{\n#line {line} "{page.as_posix()}"\n{code}{check}}}\n'


def main() -> None:
    header, *pages = map(Path, sys.argv[1:])
    blocks = [example for page in pages for example in examples(page)]
    header.write_text("\n".join(blocks), encoding="utf-8")


if __name__ == "__main__":
    main()
