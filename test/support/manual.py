"""Checks pages of the manual against the product.

manual.py sessions PAGE...
    Types each page's `console` blocks into one shell, word for word, in a folder
    that looks like a clone after a build. Every command must print what the page
    shows (see shown.py), and must succeed unless `echo $?` follows it.
manual.py recipes PROGRAM PAGE...
    Runs the `bough` commands of the `sh` blocks, which show no output. PROGRAM
    stands in for whichever one they record, and its profile for the files that
    they read but do not make.
manual.py references PAGE...
    Checks that links, anchors and the names of source files lead somewhere, that
    quoted source is in its file, and that no block escapes the checks above.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import shown

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def blocks(page: Path, language: str) -> list[str]:
    found = BLOCK.findall(page.read_text())
    return [text for _, its_language, text in found if its_language == language]


@dataclass
class Step:
    command: str
    output: list[str]


def steps(page: Path) -> list[Step]:
    found: list[Step] = []
    for line in "".join(blocks(page, "console")).splitlines():
        if line.startswith("$ "):
            found.append(Step(line.removeprefix("$ "), []))
        else:
            found[-1].output.append(line)
    return found


def commands_folder() -> Path:
    bough = shutil.which("bough")
    assert bough, "bough is not on the PATH"
    return Path(bough).parent


def make_clone(folder: Path) -> None:
    """Gives `folder` only what a clone has, so a page cannot rely on other files."""
    (folder / "build").mkdir(parents=True)
    (folder / "build/bin").symlink_to(commands_folder())
    for sources in "examples", "test/mpi/Inputs":
        shutil.copytree(ROOT / sources, folder / sources)


def check_session(page: Path) -> Iterator[str]:
    session = steps(page)
    if not session:
        return
    folder = Path("sessions", page.stem)
    make_clone(folder)
    # After each command, print its status and leave that in `$?` for the next.
    report = 'status=$?; printf "\\0%s\\0" $status; (exit $status)'
    script = "".join(f"{step.command}\n{report}\n" for step in session)
    path = os.get_exec_path()
    if "export PATH=" in script:
        # A page that tells the reader how to find Bough gets no help with that.
        path = [each for each in path if Path(each) != commands_folder()]
    printed = subprocess.run(
        ["bash", "-c", script],
        cwd=folder,
        env=os.environ | {"PATH": os.pathsep.join(path)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    ).stdout.split("\0")
    may_fail = [step.command == "echo $?" for step in session[1:]] + [False]
    for step, output, status, excused in zip(
        session, printed[:-1:2], printed[1::2], may_fail, strict=True
    ):
        print(f"{page.name}: $ {step.command}")
        if status != "0" and not excused:
            yield f"`{step.command}` exited with status {status}:\n{output}"
        elif not shown.agrees(step.output, output.splitlines()):
            expected = "\n".join(step.output)
            yield f"`{step.command}` is shown with\n{expected}\nbut printed\n{output}"


# These need other tools or another machine, or are whole jobs for CI. They have
# tests of their own.
ELSEWHERE = re.compile(
    r"--engine|--metric cost|perf\.data|cpuprofile|archive|ci/|build|~|qemu|SYSROOT"
)
INPUT_FILE = re.compile(r"(?<!-o )(?<= )\w+\.(?:bough|pb\.gz|perf|folded)\b")


def check_recipes(page: Path, program: Path) -> Iterator[str]:
    lines = [
        line
        for line in "".join(blocks(page, "sh")).splitlines()
        if re.match(r"bough [a-z]", line) and not ELSEWHERE.search(line)
    ]
    if not lines:
        return
    folder = Path("recipes", page.stem)
    folder.mkdir(parents=True)
    shutil.copy(program, folder / "app")

    def run(line: str) -> int:
        print(f"{page.name}: {line}", flush=True)
        return subprocess.call(line, shell=True, cwd=folder, stdout=subprocess.DEVNULL)

    run("BOUGH_OUTPUT=bough.out ./app && bough record --with locks ./app")
    for line in lines:
        for name in INPUT_FILE.findall(line):
            if not (folder / name).exists():
                run(f"bough export profile.bough -o {name}")
        # The stand-in's work varies, so `check` may give either verdict.
        if run(line) not in ((0, 1) if line.startswith("bough check") else (0,)):
            yield f"`{line}` failed"


# A block in one of these is code or a drawing, and not a command's output.
NOT_OUTPUT = {"c", "cmake", "cpp", "diagram", "ini", "python", "sh", "yaml"}
SOURCE_FILE = re.compile(
    r"`((?:abi|cmake|examples|lib|pass|rt|test|tools)/[\w/-]+"
    r"\.(?:c|cpp|def|h|py|pyi|test|ts|txt))`"
)


def prose(page: Path) -> str:
    return BLOCK.sub("", page.read_text())


def anchors(page: Path) -> set[str]:
    """The names that GitHub gives to the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings}


def check_references(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\((?!https://)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link {link} leads nowhere"
    for name in SOURCE_FILE.findall(prose(page)):
        if not (ROOT / name).exists():
            yield f"there is no file {name}"
    for _, language, text in BLOCK.findall(page.read_text()):
        first, _, rest = text.partition("\n")
        if language != "console" and language not in NOT_OUTPUT:
            yield f"the block `{first}` needs a language; output goes in `console`"
        quoted = re.fullmatch(r"// From (\S+)", first)
        if quoted and rest not in (ROOT / quoted[1]).read_text():
            yield f"the lines quoted from {quoted[1]} are not in that file"


def main(kind: str, *arguments: str) -> int:
    pages = [Path(argument) for argument in arguments]
    check: Callable[[Path], Iterator[str]]
    if kind == "recipes":
        check = partial(check_recipes, program=pages.pop(0))
    else:
        check = {"sessions": check_session, "references": check_references}[kind]
    errors = [f"{page.name}: error: {it}" for page in pages for it in check(page)]
    for error in errors:
        print(error, file=sys.stderr)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
