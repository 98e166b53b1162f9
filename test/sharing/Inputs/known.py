"""known.py PROGRAM THREADS...: checks what is found in each case of known.c."""

import json
import subprocess
import sys
from collections.abc import Callable
from typing import Any

# Bytes from thread w to thread r, among n.
MATRICES: dict[str, Callable[[int, int, int], int]] = {
    "ring": lambda w, r, n: 3 * 512 * (r == (w + 1) % n),
    "halo": lambda w, r, n: 3 * 16 * (abs(w - r) == 1),
    "broadcast": lambda w, r, n: 512 * (w == 1 != r),
    "all-to-all": lambda w, r, n: 3 * (w != r),
    "shift": lambda w, r, n: {(0, 1): 9001, (1, 2): 9001, (0, 2): 1239}.get((w, r), 0),
    "token": lambda w, r, n: 8 * (r == w + 1 or r == 0 != w),
    "private": lambda w, r, n: 0,
    "packed": lambda w, r, n: 0,
    "plain": lambda w, r, n: 0,
    "in-place": lambda w, r, n: 512 * (r == w + 1),
    "padded": lambda w, r, n: 0,
    "read-beside": lambda w, r, n: 0,
    "heap": lambda w, r, n: 16 * ((w, r) == (0, 1)),
    "stack": lambda w, r, n: 8 * ((w, r) == (0, 1)),
    "successors": lambda w, r, n: 0,
}


def sharing(case: str, threads: int) -> Any:
    record = ["bough", "record", "--", sys.argv[1], case, str(threads)]
    subprocess.run(record, check=True, capture_output=True)
    return json.loads(subprocess.check_output(["bough", "sharing", "--json"]))


def add(matrices: list[Any], n: int) -> list[list[int]]:
    return [[sum(m[w][r] for m in matrices) for r in range(n)] for w in range(n)]


def check_nesting(found: Any, n: int) -> None:
    for parent in [{"path": [], "matrix": found["matrix"]}, *found["contexts"]]:
        parts = [
            c["matrix"] for c in found["contexts"] if c["path"][:-1] == parent["path"]
        ]
        own = [parent["self_matrix"]] if parent["path"] else []
        assert add(parts + own, n) == parent["matrix"], parent["path"]


for n in map(int, sys.argv[2:]):
    for case in [*MATRICES, "one-counter"]:
        print(case, n, flush=True)
        found = sharing(case, n)
        assert found["exact"]
        if n < 8:
            check_nesting(found, n)
        if cell := MATRICES.get(case):
            expected = [[cell(w, r, n) for r in range(n)] for w in range(n)]
            assert found["matrix"] == expected, found["matrix"]
        involved = {t for pair in found["false_sharing"] for t in pair["threads"]}
        # The last of 8k + 1 counters has its cache line to itself.
        packed = range(n - (n % 8 == 1))
        culprits = {"packed": packed, "plain": packed, "read-beside": range(n)}
        assert involved == set(culprits.get(case, [])), found["false_sharing"]
