"""Diff and growth, against the commands."""

import json
import subprocess
from pathlib import Path

import bough
import pytest

# Recordings of a C++ program, in which system frames do much of the work.
INPUTS = Path(__file__).parents[1] / "released/Inputs"
SIZES = [INPUTS / f"sizes/{size}.bough" for size in (10, 30, 100)]


def command(*words):
    done = subprocess.run(["bough", *words, "--json"], check=True, capture_output=True)
    return json.loads(done.stdout)


def sides(delta):
    if isinstance(delta, dict):
        return delta["before"], delta["after"]
    return delta.before, delta.after


@pytest.mark.parametrize("system", [None, "collapse", "show", "hide"])
@pytest.mark.parametrize("metric", ["calls", "cpu"])
def test_diff_agrees_with_the_command(system, metric):
    paths = SIZES[0], INPUTS / "changed.bough"
    keywords = {"system": system} if system else {}
    options = ["--system", system or "show"]
    diff = bough.Diff(*map(bough.load, paths), **keywords)

    def theirs(by):
        return command("diff", *paths, "-m", metric, "--by", by, *options)

    causes = theirs("cause")
    assert sides(diff.total(metric)) == sides(causes["total"])
    assert [
        (list(c.context.path), c.kind, sides(c.delta)) for c in diff.causes(metric)
    ] == [(c["path"], c["cause"], sides(c)) for c in causes["causes"]]
    assert [
        (f.frame.name, f.presence, sides(f.self), sides(f.inclusive), sides(f.calls))
        for f in diff.functions(metric)
    ] == [
        (
            f["name"],
            f["presence"],
            sides(f["self"]),
            sides(f["inclusive"]),
            sides(f["calls"]),
        )
        for f in causes["functions"]
    ]
    assert [
        (e.caller.name, e.callee.name, e.presence, sides(e.inclusive), sides(e.calls))
        for e in diff.edges(metric)
    ] == [
        (
            e["caller"],
            e["callee"],
            e["presence"],
            sides(e["inclusive"]),
            sides(e["calls"]),
        )
        for e in theirs("edge")["edges"]
    ]
    presences = [c["presence"] for c in theirs("context")["contexts"]]
    assert [diff.presence(c) for c in diff.tree.walk()] == presences
    assert diff.to_pandas(metric).presence.tolist()[1:] == presences


def test_moves():
    diff = bough.Diff(
        *(bough.load(INPUTS / f"{n}.bough") for n in ("plain", "changed"))
    )
    assert [(m.before.name, m.after.name, m.renamed) for m in diff.moves] == [
        ("audit", "review", True)
    ]


def test_a_diff_without_calls(folded):
    profile = folded("a;b 1")
    diff = bough.Diff(profile, profile)
    assert diff.functions()[0].calls is None and diff.edges()[0].calls is None
    with pytest.raises(ValueError, match="not of this diff"):
        diff.presence(profile[1])


def test_growth_agrees_with_the_command():
    growth = bough.growth(map(bough.load, SIZES), [10, 30, 100])
    theirs = command("growth", *SIZES)
    assert list(growth.sizes) == theirs["sizes"]
    assert [
        (list(c.context.path), c.metric, c.complexity, c.begins, list(c.values))
        for c in growth.curves
    ] == [
        (c["path"], c["metric"], c["growth"], c["begins"], c["values"])
        for c in theirs["contexts"]
    ]
    hashing = next(c for c in growth.curves if c.context.name == "hash")
    assert hashing.values == (90, 870, 9900)


@pytest.mark.parametrize(
    ("error", "message", "sizes"),
    [
        (bough.Error, "2 sizes for 3 profiles", [1, 2]),
        (bough.Error, "three sizes", [1, 1, 2]),
        (bough.Error, "positive", [0, 1, 2]),
        (ValueError, "finite", [1, 2, float("nan")]),
    ],
)
def test_bad_sizes(folded, error, message, sizes):
    with pytest.raises(error, match=message):
        bough.growth([folded("a 1")] * 3, sizes)
