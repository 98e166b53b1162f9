"""The paths of the keys in every view's JSON.

Whether a key is written can depend on what a run happened to sample, so the views
read profiles that are checked in. test/views/recordings.py made those in Inputs/.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from build_tree import Build, output

INPUTS = Path(__file__).resolve().parent / "Inputs"
PAIRS = [
    "plain.bough with.bough",
    "plain.bough changed.bough",
    "-m calls plain.bough changed.bough",
    "-m calls sizes/10.bough sizes/100.bough",
]

# For each variant of a view, the further arguments that reach all of its keys.
VARIANTS = {
    "advise": ["with.bough"],
    "annotate": ["plain.bough", "lines.bough"],
    "callers": ["sortOrders plain.bough", "churn plain.bough", "main plain.bough"],
    "check": ["plain.bough changed.bough", "-m calls sizes/10.bough sizes/100.bough"],
    "coverage": ["lines.bough"],
    "diff": PAIRS,
    **{f"diff --by {by}": PAIRS for by in ("context", "function", "edge")},
    "graph": ["plain.bough"],
    "growth": ["sizes"],
    "history": ["archive"],
    "hot": ["plain.bough", "-m calls plain.bough"],
    "info": ["with.bough", "changed.bough", "deadlock.bough", "pipeline.bough"],
    "latency": ["timed.bough"],
    "leaks": ["with.bough"],
    "locks": ["with.bough", "deadlock.bough"],
    "loops": ["plain.bough"],
    "mix": ["lines.bough"],
    "patterns": [
        f"{name}.bough" for name in ("pipeline", "master", "serial", "unclear")
    ],
    "ranks": ["-m calls sizes"],
    "sharing": ["pipeline.bough", "packed.bough", "serial.bough"],
    "threads": ["with.bough"],
    "top": ["plain.bough"],
    **{
        f"top --by {by}": ["plain.bough"]
        for by in ("file", "module", "line", "symbol", "region", "thread")
    },
    "tree": ["plain.bough"],
}

# Runs for as long as it takes to be sampled, and nearly all the time in its own code.
SPINNER = """
#include <time.h>
int main(void) {
  while (clock() < CLOCKS_PER_SEC / 5)
    for (volatile int turn = 0; turn < 1000000; ++turn) {}
}
"""


def paths(value: object, path: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield f"{path}.{key}"
            yield from paths(member, f"{path}.{key}")
    elif isinstance(value, list):
        for element in value:
            yield from paths(element, f"{path}[]")


def keys(build: Build, variant: str, arguments: str, folder: Path) -> set[str]:
    """Empty if the view fails, so that the test names what is lost with it."""
    words = [str(build.bin / "bough"), *variant.split(), "--json", *arguments.split()]
    done = subprocess.run(
        words, cwd=folder, capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, 1):
        print(f"bough {variant} {arguments}: {done.stderr}", end="", file=sys.stderr)
        return set()
    return {f"{variant}: {path}" for path in paths(json.loads(done.stdout))}


def assembly_keys(build: Build) -> set[str]:
    """Disassembly reads the program itself, so this takes a new recording."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        output(
            build.bin / "bough-cc", "-xc", "-", "-o", "spin", feed=SPINNER, cwd=folder
        )
        output(build.bin / "bough", "record", "./spin", cwd=folder)
        return keys(build, "annotate --asm", "--function main profile.bough", folder)


def surface(build: Build) -> set[str]:
    items = assembly_keys(build)
    for variant, cases in VARIANTS.items():
        for arguments in cases:
            items |= keys(build, variant, arguments, INPUTS)
    return items
