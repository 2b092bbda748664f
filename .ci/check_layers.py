#!/usr/bin/env python3
"""Holds core and cli to the order of the file `layers`, by their includes and their symbols.

usage: check_layers.py OBJECTS, the folder of a build that mirrors the sources.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

LAYERS = re.findall(r"(?m)^[^#\n]+", (ROOT / ".ci/layers").read_text())

# These name what comes after them, so that all other files need not.
TABLES = {"core/io/schemes.c", "cli/command/table.c"}

FOR_CLI_ALONE = re.compile(
    r"(__)?printf(_chk)?|puts|putchar|perror|stdout|stderr|exit|abort|readline|rl_\w+"
)


def layer(source: Path) -> int | None:
    folder = source.parent
    for index, pattern in enumerate(LAYERS):
        if fnmatch(str(folder), pattern) and len(folder.parts) == len(Path(pattern).parts):
            return index
    return None


def includes(sources: list[Path]) -> Iterator[tuple[Path, Path, str]]:
    for source in sources:
        for name in re.findall(
            r'(?m)^#include "((?:core|cli|tests)/.*)"', (ROOT / source).read_text()
        ):
            yield source, Path(name), "includes"


def symbols(objects: Path, source: Path, which: str) -> list[str]:
    command = ["nm", "-g", "--format=just-symbols", which, str(objects / source.with_suffix(".o"))]
    return subprocess.check_output(command, text=True).split()


def faults(objects: Path) -> Iterator[str]:
    paths = [path for top in ("core", "cli") for path in (ROOT / top).rglob("*.[ch]")]
    sources = sorted(path.relative_to(ROOT) for path in paths)
    compiled = [source for source in sources if source.suffix == ".c"]
    homes = {name: c for c in compiled for name in symbols(objects, c, "--defined-only")}
    uses = list(includes(sources))
    for source in compiled:
        for name in symbols(objects, source, "--undefined-only"):
            if name in homes:
                uses.append((source, homes[name], f"uses {name} of"))
            elif source.parts[0] == "core" and FOR_CLI_ALONE.fullmatch(name):
                yield f"{source} uses {name}, which is for cli alone"
    for folder in sorted({source.parent for source in sources if layer(source) is None}):
        yield f"{folder} has no line in .ci/layers"
    for user, used, how in uses:
        if user.parent == used.parent or str(user) in TABLES:
            continue
        own, other = layer(user), layer(used)
        if own is not None and (other is None or other >= own):
            yield f"{user} {how} {used}"


def main() -> int:
    found = list(faults(Path(sys.argv[1])))
    if found:
        print("These cross the order of .ci/layers:", *found, sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
