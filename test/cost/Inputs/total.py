"""total.py PROFILE [FRAME]: prints the cost of all contexts, or of those in FRAME."""

import subprocess
import sys

profile, *frames = sys.argv[1:]
export = ["bough", "export", "--format", "folded", "--metric", "cost", profile]
lines = subprocess.check_output(export, text=True).splitlines()
rows = [line.rsplit(" ", 1) for line in lines]
print(sum(int(cost) for stack, cost in rows if {*frames} <= {*stack.split(";")}))
