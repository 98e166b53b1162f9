"""differential.py SCRATCH FIRST COUNT [FLAGS...]: checks that the profiles of random
programs equal what they count themselves, at -O0, -O2 and -O3 by default.

bough and bough-c++ have to be on the PATH. A seed that fails stays in SCRATCH.
"""

import shutil
import sys
from pathlib import Path

from folded import Mismatch, compare, export, must, parse
from generate import generate

INPUTS = Path(__file__).resolve().parents[1] / "differential/Inputs"
ORACLE = INPUTS / "Oracle.cpp"
COMPILE = ["bough-c++", "-std=c++20", "-w", f"-I{INPUTS}"]
PLAIN = [*COMPILE, "--bough-mode=off"]


def check(seed: int, folder: Path, flag_sets: tuple[str, ...]) -> int:
    """Returns the number of contexts."""
    folder.mkdir()
    (folder / "main.cpp").write_text(generate(seed))
    must([*PLAIN, "-DCOUNT", "main.cpp", "../oracle.o", "-o", "oracle"], folder)
    output = must(["./oracle"], folder)
    expected = {
        metric: parse((folder / f"{metric}.txt").read_text().splitlines())
        for metric in ("calls", "iterations")
    }
    for index, flags in enumerate(flag_sets):
        build = [*COMPILE, "-fverify-intermediate-code", *flags.split()]
        must([*build, "main.cpp", "-o", "prog"], folder)
        if must(["./prog"], folder, BOUGH_OUTPUT=str(index)) != output:
            raise Mismatch(f"{flags}: the output differs")
        for metric, stacks in expected.items():
            compare(f"{flags}: {metric}", export(folder, str(index), metric), stacks)
    shutil.rmtree(folder)
    return len(expected["calls"])


def main(scratch: str, first: str, count: str, *flag_sets: str) -> int:
    root = Path(scratch)
    shutil.rmtree(root, ignore_errors=True)
    root.mkdir(parents=True)
    must([*PLAIN, "-O1", "-c", str(ORACLE), "-o", "oracle.o"], root)
    failed = contexts = 0
    for seed in range(int(first), int(first) + int(count)):
        try:
            contexts += check(
                seed, root / str(seed), flag_sets or ("-O0", "-O2", "-O3")
            )
        except Mismatch as error:
            print(f"seed {seed}: {error}", flush=True)
            failed += 1
    print(f"{count} programs, {contexts} contexts, {failed} programs differ")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
