"""fields.py PERF.DATA: every choice of fields gives the same stacks."""

import itertools
import subprocess
import sys

BEFORE = ["comm", "tid", "pid", "cpu", "misc", "time", "period", "event"]
EXTRA = ["tod", "addr", "data_src", "weight", "flags", "symoff", "iregs", "insn"]
EXTRA += ["insnlen", "srccode", "srcline", "phys_addr", "code_page_size"]


def stacks(fields: list[str]) -> str:
    text = subprocess.check_output(
        ["perf", "script", "--no-inline", "-i", sys.argv[1], "-F", ",".join(fields)]
    )
    return subprocess.run(
        ["bough", "export", "--format", "folded", "--metric", "samples", "-"],
        input=text,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ).stdout.decode()


expected = stacks(["comm", "tid", "time", "event", "ip", "sym"])
assert "spin " in expected and "warning" not in expected, expected
choices = [[], BEFORE, BEFORE + EXTRA, *([field] for field in BEFORE + EXTRA)]
choices += [["comm", field] for field in BEFORE[1:]]
if "--all" in sys.argv:
    choices += map(list, itertools.combinations(BEFORE + EXTRA, 2))
    choices += map(list, itertools.combinations(BEFORE, 3))
wrong = [(it, got) for it in choices if (got := stacks([*it, "ip", "sym"])) != expected]
assert not wrong, "\n".join(map(repr, [expected, *wrong]))
