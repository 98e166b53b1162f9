"""The programs that the recorder is measured on, and how a run is timed."""

import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

INPUTS = Path(__file__).resolve().parent / "Inputs"
DUKTAPE = ["/usr/share/duktape/duktape.c", "-I/usr/share/duktape"]
# Debian's bindings for Rust are its one binary package with Lua's sources.
LUA = Path("/usr/share/cargo/registry/lua52-sys-0.1.2/lua/src")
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


def together(
    commands: dict[str, list[str]], folder: Path, runs: int
) -> dict[str, float]:
    """Each command's CPU time over the first one's, as the median of `runs`.

    They run at once on one processor, and so meet the same noise.
    """

    def run(name: str) -> float:
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        (folder / name).mkdir(exist_ok=True)
        return measure(commands[name], folder / name).cpu

    with ThreadPoolExecutor(len(commands)) as pool:
        rounds = [list(pool.map(run, commands)) for _ in range(runs)]
    return {
        name: median(seconds[index] / seconds[0] for seconds in rounds)
        for index, name in enumerate(commands)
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
        """Compiles file by file and then links, as a build system does."""
        compiler = "bough-c++" if self.source.endswith(".cpp") else "bough-cc"
        options = [word for word in self.extra if word.startswith("-")]
        sources = [str(INPUTS / self.source)]
        sources += [word for word in self.extra if word not in options]
        objects = [f"{program}.{number}.o" for number in range(len(sources))]
        steps = [["-c", a, "-o", b] for a, b in zip(sources, objects, strict=True)]
        steps.append([*objects, "-lm", "-o", str(program)])
        costs = [
            measure([compiler, "-O2", *flags, *step, *options], program.parent)
            for step in steps
        ]
        return Cost(
            sum(cost.wall for cost in costs),
            sum(cost.cpu for cost in costs),
            max(cost.peak_mb for cost in costs),
        )


WORKLOADS = {
    "js": Workload("js.c", DUKTAPE, jumps=True),
    "json": Workload("json.cpp", []),
    "image": Workload("image.c", []),
    "stl": Workload("stl.cpp", []),
}
FURTHER = {
    "toml": Workload("toml.cpp", []),
    "search": Workload("search.cpp", ["-pthread"]),
    "lua": Workload(
        "lua.c",
        [
            f"-I{LUA}",
            *(str(c) for c in LUA.glob("*.c") if c.stem not in ("lua", "luac")),
        ],
        jumps=True,
    ),
    "store": Workload("store.cpp", []),
}
