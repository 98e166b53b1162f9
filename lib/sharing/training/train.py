#!/usr/bin/env python3
"""train.py BUILD: records the kernels in Inputs, and fits ../Model.inc to them."""

import os
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

HERE = Path(__file__).resolve().parent
THREADS = (4, 6, 8, 16)
# Inputs/kernel.h explains the styles.
SIZES_AND_STYLES = ((32, 0), (64, 1), (64, 2), (32, 3))


def record(source: Path, build: Path, recordings: Path) -> None:
    program = build / "training" / source.stem
    compiler = [str(build / "bin/bough-cc"), "--bough-mode=sharing", "-O2", "-pthread"]
    subprocess.run([*compiler, source, "-lm", "-o", program], check=True)
    quiet = {**os.environ, "BOUGH_SAMPLING": "off"}
    listing = {**quiet, "BOUGH_OUTPUT": str(recordings / "listings")}
    kernels = subprocess.check_output([program], env=listing, text=True).split()
    for kernel, threads, (size, style) in product(kernels, THREADS, SIZES_AND_STYLES):
        arguments = [str(threads), str(size), str(style)]
        output = recordings / source.stem / kernel / "-".join(arguments)
        subprocess.run(
            [program, kernel, *arguments],
            env={**quiet, "BOUGH_OUTPUT": str(output)},
            check=True,
            timeout=60,
        )


def main(build: Path) -> None:
    recordings = build / "training/recordings"
    shutil.rmtree(recordings, ignore_errors=True)
    for source in sorted(HERE.glob("Inputs/*.c")):
        record(source, build, recordings)
    fit = [build / "training/bough-fit", recordings, HERE.parent / "Model.inc"]
    subprocess.run(fit, check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
