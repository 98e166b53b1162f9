#!/usr/bin/env python3
"""Shares of CPU time by Bough and by perf, which watch the same run.

Given a command that was built with Bough, it watches that instead of the workloads.
perf needs the right to see the kernel, and both need libc6-dbg for libc's insides.
"""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from workloads import WORKLOADS, Workload, measure

KERNEL, NAMELESS = "[kernel]", "(no name)"
RUNS = {
    "image": (WORKLOADS["image"], "120"),
    "json": (WORKLOADS["json"], "800"),
    "server": (Workload("server.c", ["-levent", "-lz", "-pthread"]), "60000"),
}


def ask(folder: Path, *command: str) -> Any:
    return json.loads(
        subprocess.check_output(["bough", *command, "--json", "out"], cwd=folder)
    )


def read_aliases(folder: Path) -> dict[str, str]:
    """Gives all names of a function the shortest, as the two tools prefer others."""
    aliases = {}
    for module in ask(folder, "info")["modules"]:
        build = module["build_id"]
        debug = f"/usr/lib/debug/.build-id/{build[:2]}/{build[2:]}.debug"
        names = defaultdict(list)
        for source in [module["path"]], ["-D", module["path"]], [debug]:
            listing = ["nm", "--defined-only", "--without-symbol-versions", *source]
            symbols = subprocess.run(listing, capture_output=True, check=False)
            for line in symbols.stdout.decode().splitlines():
                address, _, name = line.split(maxsplit=2)
                names[address].append(name.partition("@")[0])
        for group in names.values():
            aliases.update(dict.fromkeys(group, min(group, key=lambda n: (len(n), n))))
    return aliases


def shares_by_perf(folder: Path) -> list[tuple[str, float]]:
    script = ["perf", "script", "--no-demangle", "--no-inline", "-F", "ip,sym"]
    pids = {str(thread["pid"]) for thread in ask(folder, "info")["threads"]}
    script += ["--pid", ",".join(pids)]
    lines = subprocess.check_output(script, cwd=folder, text=True).splitlines()
    shares = []
    for line in lines:
        address, symbol = line.split(maxsplit=1)
        name = NAMELESS if symbol == "[unknown]" else symbol.partition("@")[0]
        shares.append((KERNEL if int(address, 16) >> 63 else name, 1 / len(lines)))
    return shares


def shares_by_bough(folder: Path) -> list[tuple[str, float]]:
    top = ask(folder, "top", "--by", "symbol", "--system", "show", "-n", "0")
    return [
        (row["name"].partition("@")[0], row["self"] / top["total"])
        for row in top["symbols"]
    ]


def nameless_by_bough(folder: Path) -> float:
    """The share of frames such as [libc.so.6] and [unattributed]."""
    top = ask(folder, "top", "--system", "show", "-n", "0")
    rows = [row for row in top["functions"] if row["name"].startswith("[")]
    return float(
        sum(row["self"] for row in rows if row["name"] != KERNEL) / top["total"]
    )


def compare(title: str, command: list[str], folder: Path) -> None:
    measure(["perf", "record", "-N", "-e", "cpu-clock", "-F", "997", *command], folder)
    aliases = read_aliases(folder)
    perf: dict[str, float] = defaultdict(float)
    ours: dict[str, float] = defaultdict(float)
    for sums, shares in (perf, shares_by_perf(folder)), (ours, shares_by_bough(folder)):
        for name, share in shares:
            sums[aliases.get(name, name)] += share
    named = sorted(perf.keys() - {KERNEL, NAMELESS}, key=lambda name: -perf[name])
    print(
        f"{title}: {nameless_by_bough(folder):.1%} is in no function\n   perf   bough"
    )
    for name in KERNEL, *named[:10]:
        print(f"{perf[name]:7.1%} {ours[name]:7.1%}  {name[:70]}")


with tempfile.TemporaryDirectory() as scratch:
    if sys.argv[1:]:
        compare(sys.argv[1], sys.argv[1:], Path(scratch))
    else:
        for title, (workload, rounds) in RUNS.items():
            workload.build([], Path(scratch, "program"))
            compare(title, ["./program", rounds], Path(scratch))
