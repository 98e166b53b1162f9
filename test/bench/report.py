#!/usr/bin/env python3
"""The size of a large profile's page, and how soon each view is on the screen."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from library import BIN, write_folded

STOPWATCH = Path(__file__).resolve().parents[1] / "report/stopwatch.mjs"


def main() -> None:
    contexts = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    with tempfile.TemporaryDirectory() as scratch:
        old, new, page = (Path(scratch, name) for name in ("old", "new", "page.html"))
        write_folded(old, contexts, 1)
        write_folded(new, contexts, 2)
        bases: dict[str, list[str]] = {"alone": [], "with a base": ["--base", str(old)]}
        for title, base in bases.items():
            start = time.perf_counter()
            command = [str(BIN / "bough"), "report", "-o", str(page), *base, str(new)]
            subprocess.run(command, check=True, capture_output=True)
            print(
                f"{contexts:,} contexts, {title}: {page.stat().st_size / 1e6:.1f} MB,"
                f" written in {time.perf_counter() - start:.1f} s",
                flush=True,
            )
            views = ["summary", "flame", "tables", "tree", "graph"] + ["diff"] * bool(
                base
            )
            subprocess.run(["node", STOPWATCH, page, *views], check=True)


if __name__ == "__main__":
    main()
