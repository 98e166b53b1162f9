#!/usr/bin/env python3
"""How fast `perf script` text is read, and how memory follows an input's length."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]
BOUGH = str(ROOT / "build/bin/bough")

JFR_EVENT = (
    '{"type": "jdk.ExecutionSample", "values": {"stackTrace": {"frames": '
    '[{"method": {"type": {"name": "A"}, "name": "f"}}]}}},\n'
)

# The start, the numbered record and the end of a file with very few contexts.
SHAPES: dict[str, tuple[str, Callable[[int], str], str]] = {
    "folded": ("", lambda i: f"main;f{i % 9} 1\n", ""),
    "perf-script": ("", lambda i: f"a 1 {i}.0: cycles:\n\t{i:x} f (/a)\n\n", ""),
    "callgrind": ("events: Ir\n", lambda i: f"fn=f{i % 9}\n1 1\n", ""),
    "perun-systemtap": ("", lambda i: f"{i % 2} 1 {i};f\n", ""),
    "perun-pin": ("", lambda i: f"0{i % 2};1;0;1;{i}\n", ""),
    "jfr-json": ('{"recording": {"events": [', lambda _: JFR_EVENT, "{}]}}"),
    "perun": (
        '{"resource_type_map": {"f": {"uid": "f"}}, "resources": {"f": {"amount": [',
        lambda i: f"{i},",
        "0]}}}",
    ),
    "speedscope": (
        '{"shared": {"frames": [{"name": "f"}]}, "profiles": [{"samples": [[0]',
        lambda _: ",[0]",
        "WEIGHTS",
    ),
    "cpuprofile": (
        '{"nodes": [{"id": 1, "callFrame": {"functionName": "f"}}], "samples": [',
        lambda _: "1,",
        "1]}",
    ),
    "chrome-trace": (
        "[",
        lambda i: f'{{"ph": "X", "ts": {i}, "dur": 1, "name": "f"}},\n',
        "{}]",
    ),
}


def measure(command: list[str], output: str | Path = os.devnull) -> float:
    """The CPU seconds of one run."""
    with open(output, "wb") as out:
        child = subprocess.Popen(command, stdout=out, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        sys.exit(f"{' '.join(command)} failed")
    return float(usage.ru_utime + usage.ru_stime)


def compare_with_perf(folder: Path) -> None:
    """Samples Clang as it compiles, which gives deep stacks and long names."""
    data, text = str(folder / "perf.data"), folder / "perf.txt"
    source = str(ROOT / "test/bench/Inputs/formats.cpp")
    work = ["clang++-19", "-O2", "-c", source, "-o", os.devnull]
    record = ["perf", "record", "-q", "-N", "-e", "cpu-clock", "-o", data]
    print("unwinding       MB  perf script s  bough top s  times faster")
    for unwinding, frequency in ("fp", "20000"), ("dwarf", "1000"):
        options = [f"--call-graph={unwinding}", "-F", frequency]
        if subprocess.run([*record, *options, "--", *work], check=False).returncode:
            print("perf cannot sample here")
            return
        script = ["perf", "script", "--no-inline", "-i", data]
        rounds = [
            (measure(script, text), measure([BOUGH, "top", str(text)]))
            for _ in range(7)
        ]
        wrote = median(seconds for seconds, _ in rounds)
        read = median(seconds for _, seconds in rounds)
        size = text.stat().st_size / 1e6
        print(f"{unwinding:9} {size:8.1f} {wrote:14.3f} {read:12.3f}", end="")
        print(f" {wrote / read:13.1f}")


def peak_bytes(name: str, records: int, folder: Path) -> int:
    start, record, end = SHAPES[name]
    with (folder / "input").open("w") as file:
        file.write(start)
        file.writelines(map(record, range(records)))
        weights = '], "weights": [1' + ",1" * records + "]}]}"
        file.write(end.replace("WEIGHTS", weights))
    # A child of this process would report our own peak if that were higher.
    timed = ["/usr/bin/time", "-f", "%M", "-o", str(folder / "peak")]
    measure([*timed, BOUGH, "top", str(folder / "input")])
    return int((folder / "peak").read_text()) * 1024


def compare_lengths(folder: Path) -> None:
    few, many = 200_000, 1_000_000
    print(f"\nformat           MB at {few:,}  MB at {many:,}  bytes a record")
    for name in SHAPES:
        small, large = (peak_bytes(name, count, folder) for count in (few, many))
        print(f"{name:16} {small / 1e6:13.1f} {large / 1e6:16.1f}", end="")
        print(f" {(large - small) / (many - few):15.1f}")


with tempfile.TemporaryDirectory() as scratch:
    compare_with_perf(Path(scratch))
    compare_lengths(Path(scratch))
