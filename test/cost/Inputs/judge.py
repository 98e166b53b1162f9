"""judge.py COUNTS PROFILE PERCENT FUNCTION...: fails unless the cost of each function,
with what was inlined into it, is that near to cachegrind's count of it."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

counts, profile, percent, *functions = sys.argv[1:]

instructions: Counter[str] = Counter()
for line in Path(counts).read_text().splitlines():
    if line.startswith("fn="):
        function = line[3:]
    elif line[:1].isdigit():
        instructions[function] += int(line.split()[1])

cost: Counter[str] = Counter()
export = ["bough", "export", "--format", "folded", "--metric", "cost", profile]
for line in subprocess.check_output(export, text=True).splitlines():
    stack, value = line.rsplit(" ", 1)
    machine_functions = [frame for frame in stack.split(";") if frame in instructions]
    cost[machine_functions[-1]] += int(value)

for name in functions:
    print(f"{name}: cost {cost[name]}, cachegrind {instructions[name]}")
sys.exit(
    any(
        abs(cost[name] / instructions[name] - 1) > float(percent) / 100
        for name in functions
    )
)
