"""The programs that the recorder is measured on, and how a run is timed."""

import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

INPUTS = Path(__file__).resolve().parent / "Inputs"
DUKTAPE = ["/usr/share/duktape/duktape.c", "-I/usr/share/duktape"]
PLAIN = ["--bough-mode=off"]


@dataclass
class Cost:
    wall: float
    cpu: float
    peak_mb: float


def measure(command: list[str], folder: Path, **variables: str) -> Cost:
    """Runs a command that has to succeed, with its recordings in folder/out."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    start = time.perf_counter()
    child = subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, "BOUGH_OUTPUT": "out", **variables},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(child.pid, 0)
    wall = time.perf_counter() - start
    child.returncode = status
    if status:
        raise SystemExit(f"{' '.join(command)}: wait status {status}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def fastest(commands: dict[str, list[str]], folder: Path, runs: int) -> dict[str, Cost]:
    """Runs the commands in turn, and keeps each one's least CPU time."""
    rounds = [
        {name: measure(command, folder) for name, command in commands.items()}
        for _ in range(runs)
    ]
    return {
        name: min((costs[name] for costs in rounds), key=lambda cost: cost.cpu)
        for name in commands
    }


@dataclass
class Workload:
    source: str
    extra: list[str]
    jumps: bool = False

    def traced(self, program: str) -> list[str]:
        """Unless it sees `longjmp` called, uftrace soon stops recording."""
        libraries = [] if self.jumps else ["--no-libcall"]
        return ["uftrace", "record", *libraries, "--no-event", program]

    def build(self, flags: list[str], program: Path) -> Cost:
        compiler = "bough-c++" if self.source.endswith(".cpp") else "bough-cc"
        sources = [str(INPUTS / self.source), *self.extra]
        command = [compiler, "-O2", *flags, *sources, "-lm", "-o", str(program)]
        return measure(command, program.parent)


WORKLOADS = {
    "js": Workload("js.c", DUKTAPE, jumps=True),
    "json": Workload("json.cpp", []),
    "image": Workload("image.c", []),
    "stl": Workload("stl.cpp", []),
}
FURTHER = {
    "toml": Workload("toml.cpp", []),
    "search": Workload("search.cpp", ["-pthread"]),
}
