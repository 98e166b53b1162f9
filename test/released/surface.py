#!/usr/bin/env python3
"""Keeps what was released from disappearing.

  surface.py print BUILD [PART...]    print a build's public surface, an item a line
  surface.py check BUILD [PART...]    fail if it lacks an item of the released lists
  surface.py update BUILD [PART...]   make it the released one

The parts are declarations, symbols, options, json and python, and each has its
list in PART.txt. At a release, run `./dev build && test/released/surface.py update
build` and commit the lists. A new view also needs its line in json_keys.py.
"""

import sys
from pathlib import Path

import declarations
import exports
import json_keys
import options
import python_names
from build_tree import Build

PARTS = {
    "declarations": declarations.surface,
    "symbols": exports.surface,
    "options": options.surface,
    "json": json_keys.surface,
    "python": python_names.surface,
}


def lost(part: str, listing: Path, build: Build) -> list[str]:
    released = listing.read_text().splitlines()
    if part == "options" and not (build.bin / "bough-merge-mpi").exists():
        released = [it for it in released if not it.startswith("bough-merge-mpi")]
    present = PARTS[part](build)
    return [item for item in released if item not in present]


def main(action: str, build: Build, parts: list[str]) -> int:
    status = 0
    for part in parts:
        listing = Path(__file__).with_name(f"{part}.txt")
        if action == "check":
            for item in lost(part, listing, build):
                print(f"{listing.name}: released, but gone: {item}")
                status = 1
            continue
        text = "".join(f"{item}\n" for item in sorted(PARTS[part](build)))
        if action == "update":
            listing.write_text(text)
        else:
            print(text, end="")
    return status


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["print" | "check" | "update" as action, folder, *parts] if set(
            parts
        ) <= set(PARTS):
            sys.exit(main(action, Build(Path(folder)), parts or list(PARTS)))
        case _:
            sys.exit(__doc__)
