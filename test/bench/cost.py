#!/usr/bin/env python3
"""What the cost mode takes and what it finds, beside a plain build and cachegrind."""

import json
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean, median

from workloads import PLAIN, WORKLOADS, Workload, measure

BUILDS = {"plain": PLAIN, "cost": ["--bough-mode=cost"]}
ROUNDS = 5
CACHEGRIND = ["valgrind", "--tool=cachegrind", "--cache-sim=no"]


def study(workload: Workload, root: Path) -> dict[str, float]:
    """The builds compile and run at once on one processor, to meet the same noise."""
    folders = {name: root / name for name in BUILDS}

    def build(name: str) -> float:
        folders[name].mkdir()
        return workload.build(BUILDS[name], folders[name] / "app").cpu

    def run(name: str) -> float:
        return measure(["./app"], folders[name]).cpu

    with ThreadPoolExecutor(len(BUILDS)) as pool:
        compiling = dict(zip(BUILDS, pool.map(build, BUILDS), strict=True))
        rounds = [
            dict(zip(BUILDS, pool.map(run, BUILDS), strict=True)) for _ in range(ROUNDS)
        ]
    plain = folders["plain"]
    peer = measure([*CACHEGRIND, "--cachegrind-out-file=counts", "./app"], plain)
    summary = re.findall(r"summary: (\d+)", (plain / "counts").read_text())
    top = ["bough", "top", "--json", "--metric", "cost", str(folders["cost"] / "out")]
    total = json.loads(subprocess.check_output(top))["total"]

    return {
        "Run time: cost mode": median(cpu["cost"] / cpu["plain"] for cpu in rounds),
        "Run time: cachegrind": peer.cpu / run("plain"),
        "Compile time: cost mode": compiling["cost"] / compiling["plain"],
        "Cost, over cachegrind's": total / int(summary[0]),
    }


os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
studies = {}
for program, workload in WORKLOADS.items():
    with tempfile.TemporaryDirectory() as scratch:
        studies[program] = list(study(workload, Path(scratch)).items())
print(f"{'Over plain':25}", *(f"{name:>8}" for name in [*studies, "mean"]))
for cells in zip(*studies.values(), strict=True):
    row = [figure for _, figure in cells]
    print(f"{cells[0][0]:25}", *(f"{x:8.2f}" for x in [*row, geometric_mean(row)]))
