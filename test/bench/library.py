#!/usr/bin/env python3
"""The library's time and memory on large profiles, and how they scale.

The unit of time is one pass of md5sum over the larger profile as folded text.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BIN = Path(
    os.environ.get("BOUGH_BIN", Path(__file__).parents[2] / "build/bin")
).resolve()
FUNCTIONS = 20_000
JOBS = {
    "import": ["merge", "old.folded", "-o", "old.bough"],
    "top": ["top", "old.bough"],
    "diff": ["diff", "old.bough", "new.bough"],
    "merge": ["merge", "old.bough", "new.bough", "-o", "both.bough"],
}


def write_folded(path: Path, contexts: int, variant: int) -> None:
    """Every variant has one random tree, less its own 2% of lines, and its own weights."""
    shape, weights = random.Random(0), random.Random(variant)
    pending = [("main", contexts)]
    with path.open("w") as text:
        while pending:
            stack, size = pending.pop()
            if weights.random() >= 0.02:
                print(stack, weights.randint(1, 1000), file=text)
            while size > 1:
                part, name = shape.randint(1, size - 1), shape.randrange(FUNCTIONS)
                pending.append(
                    (f"{stack};app::module{name % 97}::function_{name}", part)
                )
                size -= part


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    """The seconds and megabytes of the fastest of five runs."""
    results = []
    for _ in range(5):
        start = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            sys.exit(f"{' '.join(command)} failed")
        results.append((time.perf_counter() - start, usage.ru_maxrss / 1024))
    return min(results)


def run_jobs(contexts: int, folder: Path) -> dict[str, tuple[float, float]]:
    bough = str(BIN / "bough")
    for variant, name in enumerate(("old", "new")):
        write_folded(folder / f"{name}.folded", contexts, variant + 1)
    subprocess.run(
        [bough, "merge", "new.folded", "-o", "new.bough"],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    return {
        job: measure([bough, *arguments], folder) for job, arguments in JOBS.items()
    }


def main() -> None:
    contexts = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        small = run_jobs(contexts // 10, folder)
        large = run_jobs(contexts, folder)
        unit, _ = measure(["md5sum", "old.folded"], folder)
        text, stored = (
            (folder / f"old.{kind}").stat().st_size for kind in ("folded", "bough")
        )
    print(
        f"{contexts:,} contexts: {text / 1e6:.0f} MB of text, stored in {stored / 1e6:.1f} MB"
    )
    print("         seconds  passes      MB   over a tenth: time  memory")
    for job, (seconds, megabytes) in large.items():
        print(
            f"{job:7} {seconds:8.2f} {seconds / unit:7.2f} {megabytes:7.0f}"
            f" {seconds / small[job][0]:19.1f}x {megabytes / small[job][1]:6.1f}x"
        )


if __name__ == "__main__":
    main()
