#!/usr/bin/env python3
"""CPU time in the sharing mode and under ThreadSanitizer, over a plain build's."""

import tempfile
from pathlib import Path
from statistics import geometric_mean

from workloads import PLAIN, Workload, fastest

KERNELS = ["stencil", "product", "scatter", "gravity", "histogram"]
BUILDS = {
    "plain": PLAIN,
    "sharing": ["--bough-mode=sharing"],
    "tsan": [*PLAIN, "-fsanitize=thread"],
}

print(f"{'':10}{'sharing':>9}{'tsan':>9}{'added MB':>10}")
ratios = []
with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    for build, flags in BUILDS.items():
        Workload("parallel.c", ["-pthread"]).build(flags, folder / build)
    for kernel in KERNELS:
        ran = fastest({key: [f"./{key}", kernel] for key in BUILDS}, folder, runs=3)
        ours, tsan = (ran[key].cpu / ran["plain"].cpu for key in ("sharing", "tsan"))
        ratios.append((ours, tsan))
        added = ran["sharing"].peak_mb - ran["plain"].peak_mb
        print(f"{kernel:10}{ours:8.1f}x{tsan:8.1f}x{added:10.0f}", flush=True)
ours, tsan = (geometric_mean(column) for column in zip(*ratios, strict=True))
print(f"{'mean':10}{ours:8.1f}x{tsan:8.1f}x")
