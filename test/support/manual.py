"""manual.py PROGRAM PAGE...: runs the `bough` commands in the pages' examples.

PROGRAM stands in for whichever one an example records, and its profile for the
files that an example reads but does not make.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

PROGRAMS = ["app", "orders", "sort-words"]
# These need other tools or a history, and have tests of their own.
ELSEWHERE = re.compile(
    r"--engine|--metric cost|perf\.data|cpuprofile|history|archive|ranks|ci/|build|~"
    r"|qemu|SYSROOT"
)
FILE = re.compile(r"(?<!-o )(?<= )\w+\.(?:bough|pb\.gz|perf|folded)\b")


def commands(page: Path) -> list[str]:
    blocks = re.findall(
        r"^```.*?\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL
    )
    lines = [line.removeprefix("$ ") for block in blocks for line in block.split("\n")]
    return [
        line
        for line in lines
        if re.match(r"(for .*; do )?bough [a-z]", line) and not ELSEWHERE.search(line)
    ]


def run(line: str, folder: Path) -> None:
    print(f"{folder}: {line}", flush=True)
    done = subprocess.run(
        line, shell=True, cwd=folder, stdout=subprocess.DEVNULL, check=False
    )
    # The stand-in's work varies, so `check` may give either verdict.
    if not (line.startswith("bough check") and done.returncode == 1):
        done.check_returncode()


for page in map(Path, sys.argv[2:]):
    folder = Path(page.stem)
    folder.mkdir()
    for name in PROGRAMS:
        shutil.copy(sys.argv[1], folder / name)
    run("BOUGH_OUTPUT=bough.out ./app && bough record --with locks ./app", folder)
    for line in commands(page):
        for name in FILE.findall(line):
            if not (folder / name).exists():
                run(f"bough export profile.bough -o {name}", folder)
        run(line, folder)
