"""count-steps.py EMULATOR... PROGRAM: prints how many instructions qemu executes in each
function of the program, as cachegrind's file would have that."""

import os
import subprocess
import sys
from collections import Counter

*emulator, program = sys.argv[1:]
log = subprocess.run(
    [*emulator, "-d", "exec,nochain", program],
    # The name of this setting has changed between releases.
    env={**os.environ, "QEMU_SINGLESTEP": "1", "QEMU_ONE_INSN_PER_TB": "1"},
    stderr=subprocess.PIPE,
    text=True,
    check=True,
).stderr
steps = Counter(line.rpartition("]")[2].strip() for line in log.splitlines())
for function, count in steps.items():
    if function:
        print(f"fn={function}\n0 {count}")
