"""The sharing mode counts the arithmetic of a loop under its motif."""

import subprocess
from pathlib import Path

import bough

SOURCE = Path(__file__).parent.parent / "sharing/Inputs/motifs.c"
INTEGER, FLOATING, STENCIL, PRODUCTS, BUTTERFLIES, DISTANCES, FORCES, NONLINEAR = range(
    8
)


def test_each_loop_has_its_motif(tmp_path):
    build = ["bough-cc", "--bough-mode=sharing", "-O2", "-pthread", SOURCE, "-lm"]
    for command in build, ["bough", "record", "./a.out"]:
        subprocess.run(command, cwd=tmp_path, check=True)
    rows = bough.load(tmp_path / "profile.bough").attachments("sharing.work")
    assert {row.context.parent.name: (int(row.data), row.weight) for row in rows} == {
        "stencil": (STENCIL, 2000),
        "products": (PRODUCTS, 1000),
        "rows": (PRODUCTS, 2000),
        "butterflies": (BUTTERFLIES, 2000),
        "distances": (DISTANCES, 4000),
        "forces": (FORCES, 7000),
        "quotients": (NONLINEAR, 1000),
        "fields": (FLOATING, 1000),
        "integers": (INTEGER, 1000),
    }
