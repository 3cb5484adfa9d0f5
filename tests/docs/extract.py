#!/usr/bin/env python3
"""Writes the C++ blocks of Markdown pages as one source file, whose errors name the page and the line.

    extract.py OUT PAGE...
"""

import re
import sys
from pathlib import Path

BLOCK = re.compile(r"^```cpp\n(.*?)^```$", re.MULTILINE | re.DOTALL)
INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)
FUNCTION = re.compile(r"^\w+ \w+\(.*\) \{$", re.MULTILINE)


def main():
    includes, bodies = ['#include "docs/context.h"'], []
    for page in sys.argv[2:]:
        text = Path(page).read_text()
        for block in BLOCK.finditer(text):
            line = text.count("\n", 0, block.start(1)) + 1
            includes += INCLUDE.findall(block[1])
            name = f"block_{len(bodies)}"
            opening = f"namespace {name}" if FUNCTION.search(block[1]) else f"void {name}()"
            bodies.append(f'{opening} {{\n#line {line} "{page}"\n{INCLUDE.sub("", block[1])}}}')
    if not bodies:
        sys.exit("The pages have no C++ block")
    Path(sys.argv[1]).write_text("\n".join([*includes, "namespace manual {", *bodies, "}"]) + "\n")


if __name__ == "__main__":
    main()
