"""printed_names.py PLUGIN BITCODE RECORDING FILE: checks that each name which a view
prints for a function of BITCODE from a file that ends in FILE removes that function,
when it is the only line of a list."""

import json
import re
import subprocess
import sys
from pathlib import Path

plugin, bitcode, recording, ending = sys.argv[1:]


def top(*options):
    command = ["bough", "top", "-m", "calls", "--system", "show", "--limit", "0"]
    return subprocess.check_output([*command, *options, recording], text=True)


def measured(line):
    """The symbols that are marked under that list, and the warnings."""
    Path("list.txt").write_text(line + "\n")
    command = ["opt", "-load-pass-plugin", plugin, "-passes=bough-mark", "-S"]
    done = subprocess.run(
        [*command, "-bough-ignore=list.txt", bitcode],
        capture_output=True,
        text=True,
        check=True,
    )
    symbols = re.findall(r'^!\d+ = distinct !\{!"([^"]*)"', done.stdout, re.M)
    return {
        re.sub(rb"\\(..)", lambda m: bytes.fromhex(m[1].decode()), s.encode()).decode()
        for s in symbols
    }, done.stderr


def in_text(*options):
    return re.findall(r"^ *[\d,]+ +[\d.]+% +[\d,]+ +[\d.]+%  (.*)$", top(*options), re.M)


def in_json(*options):
    """With the escapes left in, as someone would copy them."""
    return re.findall(r'\{"name": "((?:[^"\\]|\\.)*)"', top("--json", *options))


rows = json.loads(top("--json"))["functions"]
views = [view(*how) for view in (in_text, in_json) for how in ([], ["--full-names"])]
full_names = {row.get("symbol"): name for row, name in zip(rows, views[1])}
everything, _ = measured("")
tried = 0
for row, *names in zip(rows, *views, strict=True):
    symbol = row.get("symbol", row["name"])
    if symbol not in everything or not row["file"].endswith(ending):
        continue
    for name in set(names):
        tried += 1
        left, warnings = measured("fun:" + name)
        if symbol in left or "never match" in warnings:
            sys.exit(f"fun:{name} does not remove {symbol}\n{warnings}")
    # A full name without wildcards takes no others, unless they add a qualifier.
    if not re.search(r"[*\[]", full := names[1]):
        for other in everything - measured("fun:" + full)[0]:
            if not full_names.get(other, full).startswith(full):
                sys.exit(f"fun:{full} also removes {other}")
print(tried, "names")
