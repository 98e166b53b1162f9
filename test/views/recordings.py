"""recordings.py BIN FOLDER: records programs in each mode, with the tools in BIN.

FOLDER gets these profiles:

  plain, timed, lines, shared orders.cpp in each mode, where NAME.1 and NAME.2 are
                              two snapshots of the run in NAME.bough
  with                        the same, recorded --with memory,locks
  changed                     a later version of it
  cost, dearer                both versions in the cost mode
  sizes/                      it at three sizes, which also serve as ranks
  archive/                    both versions, each at its own commit
  pipeline, master, packed    programs in the sharing mode
  serial, unclear             one with a single thread, and one with no clear pattern
  deadlock                    a program that hangs
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

TEST = Path(__file__).resolve().parents[1]
ORDERS = TEST / "views/Inputs/orders.cpp"
KERNELS = TEST.parent / "lib/sharing/training/Inputs"


class Recorder:
    def __init__(self, tools: Path, folder: Path) -> None:
        self.tools = tools
        self.folder = folder
        self.environment = {
            **os.environ,
            "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}",
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CEILING_DIRECTORIES": str(folder.parent),
        }

    def run(self, line: str, *more: str | Path, check: bool = True) -> str:
        done = subprocess.run(
            [*line.split(), *more],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
        )
        if check and done.returncode != 0:
            raise RuntimeError(f"{line} failed:\n{done.stderr}")
        return done.stdout

    def commit(self, subject: str) -> None:
        author = "-c user.name=test -c user.email=test@example.invalid"
        self.run(f"git {author} commit -q --allow-empty -m", subject)

    def orders(self) -> None:
        shutil.copy(ORDERS, self.folder)
        for program, option in {
            "plain": "--bough-mode=contexts",
            "timed": "--bough-mode=timed",
            "lines": "--bough-mode=lines",
            "shared": "--bough-mode=sharing",
            "changed": "-DCHANGED",
            "cost": "--bough-mode=cost -DSTEADY",
            "dearer": "--bough-mode=cost -DSTEADY -DCHANGED",
        }.items():
            self.run(f"bough-c++ -std=c++17 -O1 {option} orders.cpp -o {program}")
        for name in "plain", "timed", "lines", "shared":
            self.run(f"bough record -o {name}.bough ./{name} 50 {name}.1 {name}.2")
        self.run(
            "bough record -o with.bough --with memory,locks ./plain 50 with.1 with.2"
        )

        for name in "cost", "dearer":
            self.run(f"bough record -o {name}.bough ./{name} 50")

        # Stored, a snapshot is quicker to read many times.
        for snapshot in sorted(self.folder.glob("*.[12]")):
            self.run("bough merge", snapshot, "-o", snapshot)

        (self.folder / "sizes").mkdir()
        for rank, size in enumerate((10, 30, 100)):
            self.run(
                f"env PMIX_RANK={rank} bough record -o sizes/{size}.bough"
                f" --param n={size} ./plain {size}"
            )

        (self.folder / "archive").mkdir()
        self.run("git init -q -b main")
        self.commit("Begin")
        self.run("bough record -o archive/1.bough --param n=50 ./plain 50")
        self.commit("Hash more")
        self.run("bough record -o archive/2.bough --param n=50 ./changed 50")
        shutil.copy(self.folder / "archive/2.bough", self.folder / "changed.bough")

    def sharing(self) -> None:
        for name, source, arguments in (
            ("pipeline", TEST / "sharing/Inputs/stages.c", "0123"),
            ("master", KERNELS / "master-worker.c", "checksums 5 64 0"),
            ("packed", TEST / "sharing/Inputs/known.c", "packed 4"),
        ):
            self.run(
                f"bough-cc --bough-mode=sharing -O1 -pthread -lm -o {name}", source
            )
            self.run(f"bough record -o {name}.bough ./{name} {arguments}")
        self.run("bough record -o serial.bough ./packed ring 1")
        self.run("bough record -o unclear.bough ./pipeline 01111")

    def deadlock(self) -> None:
        self.run("bough-cc -O1 -o deadlock", TEST / "measure/deadlock.c")
        settings = {
            "BOUGH_OUTPUT": "deadlock.out",
            "BOUGH_WITH": "locks",
            "LD_PRELOAD": str(self.tools.parent / "lib/bough/libbough_locks.so"),
        }
        with subprocess.Popen(
            "./deadlock", cwd=self.folder, env=self.environment | settings
        ) as program:
            try:
                self.wait_until_stuck("deadlock.out")
            finally:
                program.kill()
        self.run("bough merge deadlock.out -o deadlock.bough")

    def wait_until_stuck(self, recording: str) -> None:
        for _ in range(600):
            time.sleep(0.1)
            locks = json.loads(
                self.run("bough locks --json", recording, check=False) or "{}"
            )
            if locks.get("deadlocks") and locks.get("waiting"):
                return
        raise TimeoutError("the program did not deadlock")


def record(tools: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    recorder = Recorder(tools.resolve(), folder.resolve())
    recorder.orders()
    recorder.sharing()
    recorder.deadlock()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    record(Path(sys.argv[1]), Path(sys.argv[2]))
