#!/usr/bin/env python3
"""What a start, a fork, a thread and too many contexts cost beyond a plain build."""

import json
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from workloads import PLAIN, Workload, measure

# Arguments, how many there are of the thing, runs, and the calls of level0.
CASES: dict[str, tuple[list[str], int, int, int]] = {
    "start": ([], 1, 200, 0),
    "fork": (["forks", "1000"], 1000, 3, 2000),
    "thread": (["threads", "100000"], 100_000, 1, 200_000),
    "context": (["contexts", "1"], 2**24, 1, 2**22),
}

with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    Workload("strain.c", []).build(PLAIN, folder / "plain")
    Workload("strain.c", []).build([], folder / "bough")
    for name, (arguments, count, runs, expected) in CASES.items():
        pairs = [
            [
                measure([f"./{build}", *arguments], folder)
                for build in ("plain", "bough")
            ]
            for _ in range(runs)
        ]
        added = median(bough.wall - plain.wall for plain, bough in pairs) / count
        size = sum(file.stat().st_size for file in (folder / "out").iterdir())
        top = ["bough", "top", "--json", "--metric", "calls", str(folder / "out")]
        functions = json.loads(subprocess.check_output(top))["functions"]
        calls = sum(row["self"] for row in functions if row["name"] == "level0")
        print(
            f"{count:>10,} x {name:8} +{added * 1e6:7.1f} us each, "
            f"at most {pairs[-1][1].peak_mb:3.0f} MiB resident, {size / 2**20:6.1f} MiB of files, "
            f"{calls:,} of {expected:,} calls",
            flush=True,
        )
