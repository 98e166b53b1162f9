"""What only Python's views take. test/views compares their rows with the commands'."""

from pathlib import Path

import bough
import pytest
from bough import views

INPUTS = Path(__file__).parents[1] / "released/Inputs"
TREE = "main 1\nmain;parse 2\nmain;parse;read 4\nmain;run 8\nmain;run;read 16\n"


def test_a_pattern_or_several(folded):
    profile = folded(TREE)
    assert views.top(profile, focus="parse")["total"] == 6
    assert views.top(profile, focus=(name for name in ("parse", "run")))["total"] == 30
    for nothing in None, "", [], [""]:
        assert views.top(profile, ignore=nothing) == views.top(profile)


def test_a_thread_by_its_id(shop):
    profile = bough.load(shop)
    assert (
        views.top(profile, metric="calls", thread=profile.threads[0].tid)["total"]
        == 217
    )


def test_growth_with_sizes(folded):
    profiles = [folded(f"main {size**3}") for size in (2, 5, 20)]
    (main,) = views.growth(profiles, sizes=[2, 5, 20])["contexts"]
    assert main["growth"] == "n^3"


def test_history_of_some_runs():
    archive = INPUTS / "archive"
    (series,) = views.history([archive, INPUTS / "sizes"], parameters={"n": 50})[
        "series"
    ]
    assert [commit["subject"] for commit in series["commits"]] == ["Begin", "Hash more"]


def test_ranks_of_a_profile():
    sizes = INPUTS / "sizes"
    assert views.ranks(bough.load(sizes, keep_threads=False)) == views.ranks(sizes)


def test_remarks(tmp_path):
    (tmp_path / "bad.opt.yaml").write_text("--- !Missed\n")
    with pytest.raises(bough.Error, match=r"bad\.opt\.yaml"):
        views.advise(bough.load(INPUTS / "with.bough"), remarks=tmp_path)


def test_bytes_that_are_no_text_are_replaced(folded):
    (row,) = views.top(folded(b"caf\xe9 2\n"))["functions"]
    assert row["name"] == "caf\N{REPLACEMENT CHARACTER}"


@pytest.mark.parametrize(
    ("error", "message", "misuse"),
    [
        (bough.Error, "--bough-mode=timed", views.latency),
        (bough.Error, "--with memory", views.leaks),
        (bough.Error, "nowhere", lambda p: views.callers(p, "nowhere")),
        (bough.Error, "no paths", lambda p: views.history([])),
        (bough.Error, "size", lambda p: views.growth([])),
        (bough.Error, "size", lambda p: views.growth([p], sizes=[1, 2, 3])),
        (TypeError, "no option 'fokus'", lambda p: views.top(p, fokus="main")),
        (TypeError, "expected a Profile", lambda p: views.top("profile.bough")),
        (TypeError, "expected a string", lambda p: views.tree(p, hide=[3])),
        (ValueError, "by", lambda p: views.top(p, by="loop")),
        (ValueError, "min_share", lambda p: views.graph(p, min_share=5)),
        (ValueError, "threshold", lambda p: views.check(p, p, threshold=-1)),
    ],
)
def test_errors(folded, error, message, misuse):
    with pytest.raises(error, match=message):
        misuse(folded(TREE))
