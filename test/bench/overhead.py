#!/usr/bin/env python3
"""Run time and compile time under Bough's defaults, over those of a plain build."""

import tempfile
from pathlib import Path
from statistics import geometric_mean

from workloads import PLAIN, WORKLOADS, fastest

BUILDS: dict[str, list[str]] = {"plain": PLAIN, "bough": [], "gprof": [*PLAIN, "-pg"]}
COLUMNS = ["run", "gprof run", "compile"]


def show(name: str, ratios: list[float]) -> None:
    print(f"{name:8}", *(f"{ratio:9.2f}x" for ratio in ratios), flush=True)


print(" " * 8, *(f"{column:>10}" for column in COLUMNS))
rows = []
for name, workload in WORKLOADS.items():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        built = {key: workload.build(BUILDS[key], folder / key).cpu for key in BUILDS}
        ran = fastest({key: [f"./{key}"] for key in BUILDS}, folder, runs=9)
    rows.append(
        [
            ran["bough"].cpu / ran["plain"].cpu,
            ran["gprof"].cpu / ran["plain"].cpu,
            built["bough"] / built["plain"],
        ]
    )
    show(name, rows[-1])
show("mean", [geometric_mean(column) for column in zip(*rows, strict=True)])
