#!/usr/bin/env python3
"""The heaviest machine functions' shares of CPU time, by Bough and by perf.

Both watch the same run. Bough has no names inside libraries without symbols, so only
the program's own functions are compared, each as a share of the whole.
"""

import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from workloads import WORKLOADS, measure

ROUNDS = {"image": "120", "json": "800"}


def shares_by_perf(folder: Path) -> dict[str, float]:
    script = ["perf", "script", "--no-demangle", "--no-inline", "-F", "ip,sym,dso"]
    lines = subprocess.check_output(script, cwd=folder, text=True).splitlines()
    own = Counter(line.split()[1] for line in lines if line.endswith("/program)"))
    return {symbol: count / len(lines) for symbol, count in own.most_common(5)}


def shares_by_bough(folder: Path) -> Counter[str]:
    top = ["bough", "top", "--json", "--by", "symbol", "--system", "show", "out"]
    report = json.loads(subprocess.check_output(top, cwd=folder))
    shares: Counter[str] = Counter()
    for row in report["symbols"]:
        shares[row["name"]] += row["self"] / report["total"]
    return shares


for name, rounds in ROUNDS.items():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        WORKLOADS[name].build([], folder / "program")
        perf = ["perf", "record", "-N", "-e", "cpu-clock", "-F", "997"]
        measure([*perf, "./program", rounds], folder)
        ours = shares_by_bough(folder)
        for symbol, share in shares_by_perf(folder).items():
            print(
                f"{name:6} perf {share:6.1%}  bough {ours[symbol]:6.1%}  {symbol[:70]}"
            )
