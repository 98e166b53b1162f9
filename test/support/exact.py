"""exact.py TEST SCRATCH [FLAGS...]: builds a program with each set of flags (-O0 and
-O2 by default), and checks that it behaves as its plain build and gives known counts.

The test is the program's main.c or main.cpp. `//--- NAME` starts a further file, and
these comments say the rest:

    // BUILD: LINE          shell that makes ./prog from $CC, $CXX, $PLAIN and $FLAGS
    // CALLS: STACK N       frames that no such line names are left out first
    // ITERATIONS: STACK N
    // TOTAL: NAME N        a function's calls, summed over its contexts
    // TIMED: NAME          some CPU time is in that frame, or below it

BOUGH_TEST_MODE names a --bough-mode to build with, or is "with" for every `--with`.
Then only the first optimized build is tried. BOUGH_TEST_MACHINE names another machine
to build for, and BOUGH_TEST_EMULATOR is the command that runs its programs.
"""

import os
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

from folded import Mismatch, Stacks, compare, export, must, parse, run

MODE = os.environ.get("BOUGH_TEST_MODE", "")
MACHINE = os.environ.get("BOUGH_TEST_MACHINE", "")
EMULATOR = os.environ["BOUGH_TEST_EMULATOR"].split() if MACHINE else []
TARGET = f" --target={MACHINE}-linux-gnu" if MACHINE else ""


def measuring(flags: str) -> dict[str, str]:
    """The environment that `bough record --with` would make."""
    if MODE not in ("with", "timed") or "-fsanitize" in flags:
        return {}
    if MODE == "timed":
        return {"BOUGH_WITH": "trace", "BOUGH_TRACE_EVENTS": "256"}
    folder = Path(shutil.which("bough") or "").parents[1] / "lib/bough" / MACHINE
    libraries = f"{folder}/libbough_locks.so:{folder}/libbough_memory.so"
    variables = {"BOUGH_WITH": "memory,locks,counters"}
    if MACHINE:
        return {**variables, "QEMU_SET_ENV": f"LD_PRELOAD={libraries}"}
    return {**variables, "LD_PRELOAD": libraries}


def only(stacks: Stacks, names: set[str]) -> Stacks:
    kept: Stacks = Counter()
    for stack, value in stacks.items():
        frames = stack.split(";")
        if frames[-1] in names:
            kept[";".join(frame for frame in frames if frame in names)] += value
    return kept


class Case:
    def __init__(self, path: Path) -> None:
        self.text = path.read_text()
        self.main = f"main{path.suffix}"

    def lines(self, directive: str) -> list[str]:
        return re.findall(rf"^// {directive}: (.*)$", self.text, re.MULTILINE)

    def run(self, folder: Path, flags: str, cc: str, cxx: str) -> tuple[int, str, str]:
        folder.mkdir(parents=True)
        parts = [self.main, *re.split(r"^//--- (.*)\n", self.text, flags=re.MULTILINE)]
        for name, text in zip(parts[::2], parts[1::2], strict=True):
            (folder / name).write_text(text)
        compiler = "$CC" if self.main.endswith(".c") else "$CXX"
        build = self.lines("BUILD") or [f"{compiler} $FLAGS {self.main} -o prog"]
        tools = {"CC": cc, "CXX": cxx, "PLAIN": os.environ["BOUGH_CLANG"]}
        tools = {name: command + TARGET for name, command in tools.items()}
        must(["sh", "-ec", "\n".join(build)], folder, FLAGS=flags, **tools)
        variables = measuring(flags) if cc == "bough-cc" else {}
        command = [*EMULATOR, "./prog"]
        outcome = run(command, folder, BOUGH_OUTPUT="recordings", **variables)
        return outcome.returncode, outcome.stdout, outcome.stderr

    def check_counts(self, folder: Path) -> None:
        calls = export(folder, "recordings", "calls")
        expected = parse(self.lines("CALLS"))
        names = {frame for stack in expected for frame in stack.split(";")}
        compare("calls", only(calls, names), expected)
        if iterations := parse(self.lines("ITERATIONS")):
            got = only(export(folder, "recordings", "iterations"), names)
            compare("iterations", got, iterations)
        for name, total in parse(self.lines("TOTAL")).items():
            found = sum(only(calls, {name}).values())
            compare("all calls", Counter({name: found}), Counter({name: total}))
        for name in self.lines("TIMED"):
            timed = export(folder, "recordings", "samples")
            if not any(name in stack.split(";") for stack in timed):
                raise Mismatch(f"no sample is in {name}: {list(timed)}")


def main(test: str, scratch: str, *flag_sets: str) -> None:
    case, root = Case(Path(test)), Path(scratch)
    if not case.lines("CALLS") and not case.lines("TOTAL"):
        raise Mismatch("the test expects no counts")
    shutil.rmtree(root, ignore_errors=True)
    clang = os.environ["BOUGH_CLANG"]
    include = f"-idirafter {Path(__file__).parents[2]}/rt/include"
    flag_sets = flag_sets or ("-O0", "-O2")
    plain = case.run(
        root / "plain",
        f"{flag_sets[0]} {include}",
        clang,
        f"{clang} --driver-mode=g++",
    )
    for index, flags in enumerate(flag_sets):
        if MODE and flags != next(each for each in flag_sets if "-O0" not in each):
            continue
        if MODE not in ("", "with"):
            flags = f"{flags} --bough-mode={MODE}"
        print("with", flags, flush=True)
        folder = root / str(index)
        verified = f"{flags} -fverify-intermediate-code"
        if (got := case.run(folder, verified, "bough-cc", "bough-c++")) != plain:
            raise Mismatch(f"behaves as {got}, but the plain build as {plain}")
        case.check_counts(folder)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Mismatch as error:
        sys.exit(str(error))
