"""test_agreement.py BUILD: the command, C++ and Python give each view the same rows.

Where a view cannot be given, all three must refuse it.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import bough
import recordings

BUILD = Path(sys.argv[1]).resolve()
COMMAND = BUILD / "bin/bough"
PROGRAM = BUILD / "test/views/bough-show-view"

Options = dict[str, Any]


@dataclass(frozen=True)
class Case:
    view: str
    inputs: str
    rows: str
    """A key of the JSON, which is not empty unless a filter makes it so."""
    options: Options = field(default_factory=dict)
    """As Python takes them, and `since` for the path of an earlier snapshot."""


COSTS = "cost.bough dearer.bough"
SIZES = "sizes/10.bough sizes/30.bough sizes/100.bough"
PAIR = "plain.bough changed.bough"
CASES = [
    Case("top", "plain.bough", "functions"),
    Case("top", "plain.bough timed.bough", "functions", {"sort": "calls"}),
    Case(
        "top", "with.bough", "functions", {"metric": "allocated", "sort": "inclusive"}
    ),
    *(
        Case("top", "lines.bough", f"{by}s", {"by": by, "metric": "cpu"})
        for by in ("file", "module", "line", "symbol", "region", "thread")
    ),
    Case("top", "lines.bough", "addresses", {"by": "address", "metric": "cpu"}),
    Case("tree", "plain.bough", "contexts"),
    Case("tree", "timed.bough", "contexts"),
    Case("tree", "plain.bough", "contexts", {"bottom_up": True}),
    Case("hot", "plain.bough", "path"),
    Case("loops", "plain.bough", "loops"),
    Case("loops", "lines.bough", "loops", {"sort": "iterations"}),
    Case("callers", "plain.bough", "functions", {"name": "hash"}),
    Case("graph", "plain.bough", "cycles"),
    Case("graph", "timed.bough", "edges", {"min_share": 0.25, "max_nodes": 3}),
    Case("info", "with.bough", "threads"),
    Case("annotate", "lines.bough", "functions"),
    Case(
        "annotate",
        "lines.bough",
        "functions",
        {"metric": "executions", "function": "hash"},
    ),
    Case(
        "annotate",
        "plain.bough",
        "symbols",
        {"asm": True, "metric": "cpu", "function": "spin"},
    ),
    Case("latency", "timed.bough", "contexts"),
    Case("coverage", "lines.bough", "files"),
    Case("coverage", "lines.bough", "files", {"system_headers": True}),
    Case("mix", "lines.bough", "functions"),
    Case("leaks", "with.bough", "leaks"),
    Case("threads", "with.bough", "threads"),
    Case("locks", "with.bough", "cycles"),
    Case("locks", "deadlock.bough", "deadlocks"),
    Case("advise", "with.bough", "findings"),
    Case("sharing", "pipeline.bough", "contexts"),
    Case("sharing", "shared.bough", "contexts"),
    Case("patterns", "pipeline.bough", "pipeline"),
    Case("patterns", "master.bough", "master_worker"),
    Case("patterns", "shared.bough", "pattern"),
    Case("ranks", "sizes", "contexts"),
    Case("diff", PAIR, "causes", {"metric": "calls"}),
    Case("diff", PAIR, "contexts", {"by": "context"}),
    Case("diff", PAIR, "functions", {"by": "function", "normalize": True}),
    Case("diff", PAIR, "edges", {"by": "edge"}),
    Case("diff", "plain.bough timed.bough", "distance", {"by": "edit"}),
    Case("check", PAIR, "regressions"),
    Case("check", PAIR, "regressions", {"threshold": 0.5, "floor": 10}),
    Case("check", COSTS, "dearer"),
    Case("check", COSTS, "parts", {"each": "serve|book"}),
    Case("diff", COSTS, "dearer"),
    Case("history", "archive", "series"),
    Case(
        "history", "archive", "series", {"context": "validate > hash", "threshold": 0.5}
    ),
    Case("growth", SIZES, "contexts"),
]

# A pattern has an alternative for each of the programs that the cases read.
FILTERS: list[Options] = [
    {"metric": "calls"},
    {"focus": ["sortOrders|spin", "book|forward|run|checksums"]},
    {"ignore": "validate|take_first|noise"},
    {"hide": ["serve|hash", "book|take_second|run"]},
    {"show_from": "serve|book|backward|run|checksums"},
    {"thread": "."},
    {"loops": False},
    {"depth": 3},
    {"system": "show"},
    {"system": "collapse"},
    {"system": "hide"},
    {"split": "thread"},
    {"split": "process", "hide": "settle", "depth": 6},
    {"under_creator": True},
    {"full_names": True},
]
SEVERAL: Options = {"ignore": "audit|review", "hide": "settle", "loops": False}
WITHOUT_NAMES = {"coverage", "info"}


def spell(name: str, value: object) -> list[str]:
    """One of Python's keywords, as the command takes it."""
    option = "--" + name.replace("_", "-")
    if name == "name":
        return [str(value)]
    if name == "loops":
        return ["--no-loops"]
    if isinstance(value, float):
        return ["--below" if name == "min_share" else option, f"{100 * value}%"]
    return [option] if value is True else [option, str(value)]


def each_option(case: Case) -> list[tuple[str, object]]:
    return [
        (name, value)
        for name, values in case.options.items()
        for value in (values if isinstance(values, list) else [values])
    ]


def run(*words: str | Path) -> Any:
    """The JSON that a program prints, or None if it refuses."""
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode == 2 and re.search("^error: ", done.stderr, re.MULTILINE):
        return None
    return json.loads(done.stdout)


def ask_command(case: Case) -> Any:
    words = [word for option in each_option(case) for word in spell(*option)]
    return run(COMMAND, case.view, "--json", *words, *case.inputs.split())


def ask_library(case: Case) -> Any:
    words = [f"{name}={value}" for name, value in each_option(case)]
    return run(PROGRAM, case.view, *words, *case.inputs.split())


def ask_python(case: Case) -> Any:
    paths, options = case.inputs.split(), dict(case.options)
    arguments: list[object]
    if case.view in ("history", "ranks"):
        arguments = [paths]
    elif case.view in ("check", "diff"):
        arguments = [bough.load(path) for path in paths]
    elif case.view == "growth":
        arguments = [map(bough.load, paths)]
    elif "since" in options:
        arguments = [bough.load(paths).subtract(bough.load(options.pop("since")))]
    else:
        arguments = [bough.load(paths)]
    try:
        return getattr(bough.views, case.view)(*arguments, **options)
    except bough.Error:
        return None


def with_filters(case: Case, filters: list[Options]) -> list[Case]:
    return [
        replace(case, options=options | case.options)
        for options in filters
        if not ("full_names" in options and case.view in WITHOUT_NAMES)
    ]


def interval_of(case: Case) -> Case | None:
    """The same view of the time between two snapshots, if the run has any."""
    stem = case.inputs.removesuffix(".bough")
    if not Path(f"{stem}.1").exists():
        return None
    return replace(
        case, inputs=f"{stem}.2", options=case.options | {"since": f"{stem}.1"}
    )


def help_of(*command: str) -> str:
    return subprocess.check_output([str(COMMAND), *command, "--help"], text=True)


class Agreement(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.addClassCleanup(os.chdir, os.getcwd())
        recordings.record(COMMAND.parent, Path(folder.name))
        os.chdir(folder.name)

    def agreed(self, case: Case) -> Any:
        expected = ask_command(case)
        self.assertEqual(ask_library(case), expected, "C++ differs from the command")
        self.assertEqual(ask_python(case), expected, "Python differs from the command")
        return expected

    def check(self, cases: list[Case]) -> None:
        """The first case of a view gets each filter, and the others a few at once."""
        seen = set()
        for case in cases:
            with self.subTest(case):
                whole = self.agreed(case)
                self.assertTrue(whole and whole[case.rows], "there are no rows")
            answers = []
            for filtered in with_filters(
                case, [SEVERAL] if case.view in seen else FILTERS
            ):
                with self.subTest(filtered):
                    answers.append(self.agreed(filtered))
            # To agree on refusing would prove little.
            self.assertLess(answers.count(None), len(answers) / 2, case)
            seen.add(case.view)

    def test_whole_runs(self) -> None:
        self.check(CASES)

    def test_intervals(self) -> None:
        intervals = [interval for case in CASES if (interval := interval_of(case))]
        self.check(intervals)
        views = {case.view for case in CASES if "--since" in help_of(case.view)}
        # `ranks` has the option only to say that it cannot be applied.
        self.assertEqual({interval.view for interval in intervals}, views - {"ranks"})

    def test_no_view_is_left_out(self) -> None:
        commands = re.findall(
            r"^  (?!bough)([a-z-]+) {2,}[A-Z]", help_of(), re.MULTILINE
        )
        views = {name for name in commands if re.search(r"\n  --json ", help_of(name))}
        self.assertEqual({case.view for case in CASES}, views)
        self.assertEqual(set(bough.views.__all__), views)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
