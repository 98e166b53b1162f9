#!/usr/bin/env python3
"""What Bough's defaults and the peers cost, beside a plain build."""

import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean

from workloads import FURTHER, PLAIN, WORKLOADS, Workload, measure, together

BUILDS: dict[str, list[str]] = {
    "plain": PLAIN,
    "bough": [],
    "bough -fPIE": ["-fPIE"],
    "gprof": [*PLAIN, "-pg"],
    "pgo": [*PLAIN, "-fprofile-generate"],
}
Figures = dict[str, float]


def compile_together(workload: Workload, folder: Path) -> Figures:
    """Builds that take turns on one processor all meet the same noise."""

    def build(name: str) -> float:
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        return workload.build(BUILDS[name], folder / name).cpu

    with ThreadPoolExecutor(len(BUILDS)) as pool:
        return dict(zip(BUILDS, pool.map(build, BUILDS), strict=True))


def code_bytes(program: Path) -> int:
    """What is loaded from the file: instructions and data."""
    row = subprocess.check_output(["size", program]).splitlines()[1]
    return sum(map(int, row.split()[:2]))


def over_plain(figures: Figures) -> Figures:
    return {name: figures[name] / figures["plain"] for name in list(figures)[1:]}


def study(workload: Workload, folder: Path) -> dict[str, Figures]:
    compiling = compile_together(workload, folder)
    work, peak = folder / "work", folder / "peak"
    quick = {name: [f"../{name}"] for name in BUILDS}
    # These take so long that one run tells enough.
    slow = {
        "uftrace": workload.traced("../gprof"),
        "callgrind": ["valgrind", "--tool=callgrind", "../plain"],
    }
    seconds, peaks, stored = {}, {}, {}
    for name, command in {**quick, **slow}.items():
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir()
        # A child of this process would report our own peak if that were higher.
        timed = ["/usr/bin/time", "-f", "%M", "-o", str(peak), *command]
        seconds[name] = measure(timed, work).cpu
        peaks[name] = int(peak.read_text()) / 1024
        files = [file for file in work.rglob("*") if file.is_file()]
        stored[name] = sum(file.stat().st_size for file in files) / 2**20
    programs = {name: [str(folder / name)] for name in BUILDS}
    for name, ratio in together(programs, work, runs=9).items():
        seconds[name] = ratio * seconds["plain"]
    return {
        "CPU time, over plain": over_plain(seconds),
        "Compile time, over plain": over_plain(compiling),
        "Code size, over plain": over_plain(
            {name: code_bytes(folder / name) for name in BUILDS}
        ),
        "Peak memory, MiB": peaks,
        "Profile, MiB": {name: stored[name] for name in list(stored)[1:]},
    }


studies = {}
for program, workload in {**WORKLOADS, **FURTHER}.items():
    with tempfile.TemporaryDirectory() as scratch:
        studies[program] = study(workload, Path(scratch))
for title, tools in studies["js"].items():
    print(f"\n{title:25}", *(f"{name:>8}" for name in [*studies, "mean"]))
    for tool in tools:
        row = [figures[title][tool] for figures in studies.values()]
        print(f"  {tool:23}", *(f"{x:8.2f}" for x in [*row, geometric_mean(row)]))
