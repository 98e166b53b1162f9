#!/usr/bin/env python3
"""train.py BUILD: records the programs in Inputs, and fits ../Model.inc to them."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

HERE = Path(__file__).resolve().parent
# Inputs/kernel.h explains these. Each number of threads meets both sizes and
# both sides of each bit of the style.
THREADS_SIZES_AND_STYLES = (
    (4, 32, 0),
    (4, 64, 7),
    (6, 32, 5),
    (6, 64, 2),
    (8, 32, 3),
    (8, 64, 4),
    (16, 32, 6),
    (16, 64, 1),
)


def record(source: Path, build: Path, recordings: Path) -> None:
    label = source.stem if source.parent.name == "Inputs" else source.parent.name
    program = build / "training" / source.stem
    compiler = [str(build / "bin/bough-cc"), "--bough-mode=sharing", "-O2", "-pthread"]
    subprocess.run([*compiler, source, "-lm", "-o", program], check=True)
    quiet = {**os.environ, "BOUGH_SAMPLING": "off"}
    listing = {**quiet, "BOUGH_OUTPUT": str(build / "training/listings")}
    kernels = subprocess.check_output([program], env=listing, text=True).split()
    for kernel, numbers in product(kernels, THREADS_SIZES_AND_STYLES):
        arguments = [str(number) for number in numbers]
        output = recordings / label / kernel / "-".join(arguments)
        subprocess.run(
            [program, kernel, *arguments],
            env={**quiet, "BOUGH_OUTPUT": str(output)},
            check=True,
            timeout=60,
        )


def main(build: Path) -> None:
    recordings = build / "training/recordings"
    shutil.rmtree(recordings, ignore_errors=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sources = sorted(HERE.glob("Inputs/**/*.c"))
        list(pool.map(lambda source: record(source, build, recordings), sources))
    fit = [build / "training/bough-fit", recordings, HERE.parent / "Model.inc"]
    subprocess.run(fit, check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
