#!/usr/bin/env python3
"""What merging ranks costs: for each input, and for each level of the tree."""

import os
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

CONTEXTS = 10_000
FEW, MANY = 10, 50
DOUBLINGS = 10


def write_program(path: Path) -> None:
    """A program with a context for each of its functions, in a random tree."""
    draw = random.Random(1)
    callees: list[list[int]] = [[] for _ in range(CONTEXTS)]
    for function in range(1, CONTEXTS):
        callees[draw.randrange(function)].append(function)
    lines = ["#include <stdlib.h>"]
    for function in reversed(range(CONTEXTS)):
        calls = "".join(f" f{callee}(1);" for callee in callees[function])
        lines.append(
            f"void f{function}(int n) {{ if (rand() % 2) f{function}(0); if (n) {{{calls} }} }}"
        )
    lines.append("int main(int, char **v) { srand(atoi(v[1])); f0(1); }")
    path.write_text("\n".join(lines))


def cpu_seconds(*command: str | Path) -> float:
    """The least of three tries, with all the processes that `command` starts."""
    tries = []
    for _ in range(3):
        before = os.times()
        subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
        tries.append(sum(os.times()[2:4]) - sum(before[2:4]))
    return min(tries)


def main() -> None:
    write_program(Path("app.c"))
    subprocess.run(["bough-cc", "-std=c23", "app.c", "-o", "app"], check=True)
    for rank in range(MANY):
        place = {"PMI_RANK": str(rank), "PMI_SIZE": str(MANY)}
        subprocess.run(["./app", str(rank)], check=True, env=place)
    ranks = sorted(Path("bough.out").iterdir())

    def merge(output: str, *inputs: str | Path) -> float:
        return cpu_seconds("bough", "merge", "-o", output, *inputs)

    few, many = merge("few.bough", *ranks[:FEW]), merge("many.bough", *ranks)
    # A level of the tree reads a sum, adds it to another, and writes the result.
    level = merge("level.bough", "few.bough", "many.bough")
    shutil.copy("many.bough", "half.bough")
    for _ in range(DOUBLINGS):
        subprocess.run(
            ["bough", "merge", "-o", "half.bough", "half.bough", "half.bough"],
            check=True,
            stderr=subprocess.DEVNULL,
        )
    top = merge("all.bough", "half.bough", "half.bough")

    print(f"CPU time, for recordings of {CONTEXTS:,} contexts")
    print(f"{1e3 * (many - few) / (MANY - FEW):6.0f} ms  each further rank")
    print(f"{1e3 * level:6.0f} ms  two sums, of {FEW} and {MANY} ranks")
    print(f"{1e3 * top:6.0f} ms  two sums of {MANY << DOUBLINGS:,} ranks each")
    print(f"{ranks[0].stat().st_size / 1e6:6.1f} MB  a recording")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
