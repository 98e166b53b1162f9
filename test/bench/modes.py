#!/usr/bin/env python3
"""CPU time of the deeper measurements and of their peers, over that of a plain build."""

import tempfile
from pathlib import Path
from statistics import geometric_mean

from workloads import PLAIN, WORKLOADS, Workload, fastest

BUILDS: dict[str, list[str]] = {
    "plain": PLAIN,
    "default": [],
    "lines": ["--bough-mode=lines"],
    "timed": ["--bough-mode=timed"],
    "traced": [*PLAIN, "-pg"],
}
LIBRARY = Path(__file__).resolve().parents[2] / "build/lib/bough/libbough_memory.so"


def runs(workload: Workload) -> dict[str, list[str]]:
    return {
        **{name: [f"./{name}"] for name in ("plain", "default", "lines", "timed")},
        "uftrace": workload.traced("./traced"),
        "memory": ["env", "BOUGH_WITH=memory", f"LD_PRELOAD={LIBRARY}", "./default"],
        "heaptrack": ["heaptrack", "-o", "heap", "./plain"],
    }


def show(name: str, ratios: list[float]) -> None:
    print(f"{name:6}", *(f"{ratio:8.2f}x" for ratio in ratios), flush=True)


print(" " * 6, *(f"{column:>9}" for column in list(runs(WORKLOADS["js"]))[1:]))
rows = []
for name, workload in WORKLOADS.items():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for build, flags in BUILDS.items():
            workload.build(flags, folder / build)
        plain, *others = fastest(runs(workload), folder, runs=3).values()
    rows.append([cost.cpu / plain.cpu for cost in others])
    show(name, rows[-1])
show("mean", [geometric_mean(column) for column in zip(*rows, strict=True)])
