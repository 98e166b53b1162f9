"""The commands, with their options and choices, as their help gives them."""

import re
from collections.abc import Iterator

from build_tree import Build, output

# An option or an argument, and its help, which may go on in indented lines.
ENTRY = r"^  (?P<names>-\S+)(?: (?P<kind>\S+))?\s{2,}(?P<help>.*(?:\n {8,}.*)*)"


def commands(build: Build) -> list[str]:
    listing = output(build.bin / "bough", "--help")
    return re.findall(r"^  (?!bough)([a-z-]+) {2,}[A-Z]", listing, re.MULTILINE)


def describe(command: str, help: str) -> Iterator[str]:
    yield command
    for entry in re.finditer(ENTRY, help, re.MULTILINE):
        for name in entry["names"].split(","):
            yield f"{command} {name}{' VALUE' if entry['kind'] else ''}"
        if entry["kind"] in ("WHICH", "LIST"):
            for choice in entry["help"].rpartition(":")[2].split(","):
                word, _, default = choice.strip().partition(" ")
                yield f"{command} {name} {word}"
                if default:
                    yield f"{command} {name} {word} is the default"


def describe_compiler(command: str, help: str) -> Iterator[str]:
    yield command
    for name, sign in re.findall(r"^  (--[\w-]+)(=?)", help, re.MULTILINE):
        yield f"{command} {name}{'=VALUE' if sign else ''}"
    modes = help.partition("--bough-mode=MODE")[2].partition("\n  --")[0]
    for mode in re.findall(r"^ +(\w+)  ", modes, re.MULTILINE):
        yield f"{command} --bough-mode={mode}"


def surface(build: Build) -> set[str]:
    bough = build.bin / "bough"
    items = {"bough --version"} if output(bough, "--version") else set()
    for command in commands(build):
        items.update(describe(f"bough {command}", output(bough, command, "--help")))
    shells = re.findall(
        r"bough completion (\w+)", output(bough, "completion", "--help")
    )
    items.update(f"bough completion {shell}" for shell in shells)
    for compiler in "bough-cc", "bough-c++":
        items.update(
            describe_compiler(compiler, output(build.bin / compiler, "--bough-help"))
        )
    if (merge := build.bin / "bough-merge-mpi").exists():
        items.update(describe(merge.name, output(merge, "--help")))
    return items
