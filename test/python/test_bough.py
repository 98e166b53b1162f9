"""The module, against figures worked out by hand and against the commands."""

import ast
import gc
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import bough
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
TREE = "main 1\nmain;parse 2\nmain;parse;read 4\nmain;run 8\nmain;run;read 16\n"


def run(*words):
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def self_values(profile):
    return {";".join(c.path): c.self() for c in profile.walk() if c.self()}


def test_walk(folded):
    profile = folded(TREE)
    assert [(c.path, c.self(), c.inclusive()) for c in profile.walk()] == [
        (("main",), 1, 31),
        (("main", "parse"), 2, 6),
        (("main", "parse", "read"), 4, 4),
        (("main", "run"), 8, 24),
        (("main", "run", "read"), 16, 16),
    ]
    (main,) = profile.root.children
    assert [child.name for child in main.children] == ["parse", "run"]
    assert [c.name for c in main.children[0].walk()] == ["read"]
    assert main.parent == profile.root == profile[0]
    assert profile.root.parent is None and profile.root.frame is None
    assert len(list(profile)) == len(profile) == 6


@pytest.mark.parametrize(
    ("order", "whole", "without_parse"),
    [
        ("pre", "main parse read run read", "main parse run read"),
        ("post", "read parse read run main", "parse read run main"),
        ("level", "main parse run read read", "main parse run read"),
    ],
)
def test_orders(folded, order, whole, without_parse):
    profile = folded(TREE)
    assert " ".join(c.name for c in profile.walk(order)) == whole
    walk = profile.walk(order, stop_at=lambda context: context.name == "parse")
    assert " ".join(c.name for c in walk) == without_parse
    assert [c.id for c in profile[2].walk(order)] == [3]
    assert list(profile[-1].walk(order)) == []


def test_child_by_name(folded):
    main = folded(TREE).root.child("main")
    assert main.child("run").child("read").self() == 16
    with pytest.raises(KeyError, match="read"):
        main.child("read")


def test_subtract(folded):
    later = folded(TREE)
    since = later.subtract(folded("main 1\nmain;run;read 10"))
    assert self_values(since) == {
        "main;parse": 2,
        "main;parse;read": 4,
        "main;run": 8,
        "main;run;read": 6,
    }


def test_recorded_program_agrees_with_the_command(shop):
    profile = bough.load(shop)
    top = json.loads(run("bough", "top", "--json", "-m", "calls", shop))["functions"]
    assert {
        f.frame.name: (f.self, f.inclusive) for f in profile.functions("calls")
    } == {f["name"]: (f["self"], f["inclusive"]) for f in top}
    assert (profile.total("calls"), profile.total("iterations")) == (217, 210)
    assert profile.metrics["cpu"] == "nanoseconds"
    assert profile.description("cpu").sample_count == "samples"
    assert profile.description("calls").accuracy == "exact"
    (only,) = profile.runs
    assert (only.ending, only.status, only.parameters) == ("exited", 0, {"n": "7"})
    assert [thread.name for thread in profile.threads] == ["shop"]
    assert profile.sum_threads().threads == ()
    loops = {(f.name, f.line) for f in profile.frames if f.kind == "loop"}
    assert loops == {("loop@shop.c:11", 11), ("loop@shop.c:16", 16)}


def test_columns_are_shared_and_read_only(folded):
    profile = folded(TREE)
    assert profile.parents.tolist() == [-1, 0, 1, 2, 1, 4]
    assert profile.self().tolist() == [0, 1, 2, 4, 8, 16]
    # A filter that changes nothing gives a profile with the same tables.
    assert np.shares_memory(profile.self(), profile.filter().self())
    for column in profile.self(), profile.inclusive(), profile.parents:
        with pytest.raises(ValueError):
            column[0] = 1
        with pytest.raises(ValueError):
            column.setflags(write=True)


def test_a_view_outlives_its_profile(folded):
    text = "".join(f"main;f{n:06} {n + 1}\n" for n in range(100_000))
    view = folded(text).self()[2:]
    gc.collect()
    folded(text.replace(" ", " 7"))
    assert np.array_equal(view, np.arange(1, 100_001))


def test_filter_and_prune(folded):
    profile = folded(TREE)
    assert profile.filter(focus="parse").total() == 6
    assert profile.filter(ignore="read").total() == 11
    assert self_values(profile.filter(hide="parse|run")) == {
        "main": 11,
        "main;read": 20,
    }
    assert self_values(profile.filter(show_from="read")) == {"read": 20}
    assert self_values(profile.filter(depth=1)) == {"main": 31}
    assert "nowhere" in profile.filter(focus="nowhere").warnings[0]
    pruned = profile.prune(min_share=0.25)
    assert self_values(pruned)["main;[pruned]"] == 6 and pruned.total() == 31


def test_system_frames(tmp_path):
    source = tmp_path / "sort.cpp"
    source.write_text(
        "#include <algorithm>\nint main() { int a[] = {2, 1}; std::sort(a, a + 2); }"
    )
    run("bough-c++", source, "-o", tmp_path / "sort")
    run("bough", "record", "-o", tmp_path / "sort.bough", tmp_path / "sort")
    profile = bough.load(tmp_path / "sort.bough")

    def called(system):
        costs = profile.filter(system=system).functions("calls")
        return {cost.frame.name for cost in costs if cost.self}

    assert called("hide") == {"main"}
    assert called("show") > called("collapse") == {"main", "std::sort"}


def test_merge_and_save(folded, shop, tmp_path):
    assert self_values(bough.merge([folded("a;b 1"), folded("a;b 2\na 4")])) == {
        "a": 4,
        "a;b": 3,
    }
    bough.merge(bough.load(shop) for _ in range(2)).save(tmp_path / "ours")
    run("bough", "merge", shop, shop, "-o", tmp_path / "theirs")
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()
    assert bough.load([shop, shop], keep_threads=False) == bough.load(tmp_path / "ours")
    folded(TREE).save(tmp_path / "text", "folded")
    assert (tmp_path / "text").read_text() == TREE


def test_compression(shop, tmp_path):
    bough.load(shop).save(tmp_path / "ours", compression=19)
    run("bough", "merge", shop, "--compression", "19", "-o", tmp_path / "theirs")
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()


def test_trace_metadata(tmp_path):
    (tmp_path / "trace").write_text("0 1 10;7\n1 1 15;7\n")
    (tmp_path / "names").write_text('{"7": "main"}')
    profile = bough.load(tmp_path / "trace", trace_metadata=tmp_path / "names")
    assert self_values(profile) == {"main": 5}


def test_diff(folded):
    before, after = folded("x 50\na 25\nb 25"), folded("a 25\nb 50\ny 125")
    diff = bough.Diff(before, after)
    assert (diff.total().change, diff.total().relative) == (100, 1)
    assert [(c.context.name, c.kind, c.delta.change) for c in diff.causes()] == [
        ("y", "new", 125),
        ("x", "removed", -50),
        ("b", "self", 25),
    ]
    assert diff.functions()[0].self.relative == float("inf")
    assert not bough.Diff(before, after, normalize=True).total().significant
    row = diff.to_pandas().set_index("name").loc["b"]
    assert (row.self_before, row.inclusive_after) == (25, 50)


def test_pandas(folded):
    frame = folded(TREE).to_pandas()
    assert frame.groupby("name").samples_self.sum()["read"] == 20
    assert frame.loc[frame.loc[5].parent]["name"] == "run"
    assert frame.loc[0].samples_inclusive == 31


def test_only_a_data_frame_needs_pandas(shop):
    script = f"""
import sys; sys.modules["pandas"] = None
import bough
profile = bough.load({str(shop)!r})
try: profile.to_pandas()
except ImportError: print(profile.total("calls"))"""
    assert run(sys.executable, "-c", script) == "217\n"


def test_call_graph(folded):
    graph = folded("events: Ir\nfn=main\n1 5\ncfn=f\ncalls=2 1\n1 7\nfn=f\n1 7\n")
    assert not graph.has_contexts
    costs = {f.frame.name: f.inclusive for f in graph.functions("Ir")}
    assert costs == {"main": 12, "f": 7}
    assert graph.to_pandas().Ir_self.sum() == 12
    with pytest.raises(bough.Error, match="call graph"):
        graph.inclusive()


def test_deep_tree(folded):
    profile = folded(";".join(f"f{n}" for n in range(100_000)) + " 3")
    assert len(profile[-1].path) == 100_000
    for order in "pre", "post", "level":
        assert sum(1 for _ in profile.walk(order)) == 100_000
    assert bough.Diff(profile, profile.prune(max_depth=5)).total().change == 0


def test_any_bytes_are_a_name(folded, tmp_path):
    profile = folded(b"main;caf\xe9 2\nmain;\xc3\xa9 1\n")
    assert {c.name for c in profile.walk()} == {"main", "caf\udce9", "é"}
    profile.save(tmp_path / "\udcff.bough")
    assert bough.load(tmp_path / "\udcff.bough") == profile
    with pytest.raises(bough.Error, match=r"\\xfe"):
        bough.load(tmp_path / "\udcfe")


@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_pickle(shop, protocol):
    profile = bough.load(shop)
    assert pickle.loads(pickle.dumps(profile, protocol)) == profile
    with pytest.raises(TypeError):
        pickle.dumps(bough.Diff(profile, profile), protocol)


@pytest.mark.parametrize(
    ("error", "message", "misuse"),
    [
        (bough.Error, "missing.bough", lambda p: bough.load("missing.bough")),
        (bough.Error, "no paths", lambda p: bough.load([])),
        (bough.Error, "it has samples", lambda p: p.self("cpu")),
        (bough.Error, "it has samples", lambda p: p.prune("cpu")),
        (bough.Error, "cpu", lambda p: bough.Diff(p, p).causes("cpu")),
        (bough.Error, r"\(", lambda p: p.filter(focus="(")),
        (bough.Error, "the formats are", lambda p: p.save("x", "jpeg")),
        (ValueError, "1 to 22", lambda p: p.save("x", compression=23)),
        (ValueError, 'needs "bough"', lambda p: p.save("x", "svg", compression=1)),
        (bough.Error, "cannot write", lambda p: p.save("no/such/folder")),
        (bough.Error, "no measurements", lambda p: bough.merge([]).total()),
        (IndexError, "range", lambda p: p[6]),
        (IndexError, "bounds", lambda p: bough.Context(p, 2**31).inclusive()),
        (IndexError, "range", lambda p: bough.Context(p, 6).attachments()),
        (ValueError, "pre, post or level", lambda p: p.walk("in")),
        (ValueError, "process or tag", lambda p: p.split("rank")),
        (ValueError, "depth", lambda p: p.filter(depth=-1)),
        (ValueError, "system", lambda p: p.filter(system="all")),
        (ValueError, "min_share", lambda p: p.prune(min_share=float("nan"))),
        (ValueError, "null byte", lambda p: bough.load("a\0b")),
        (TypeError, "expected a Profile", lambda p: bough.merge([p, None])),
        (TypeError, "bough.load", lambda p: bough.Profile("profile.bough")),
    ],
)
def test_errors(folded, error, message, misuse):
    with pytest.raises(error, match=message):
        misuse(folded(TREE))


def test_stubs_name_what_the_module_has():
    def compare(node, real):
        declared = {getattr(child, "name", "_"): child for child in node.body}
        public = {name for name in vars(real) if name[0] != "_"} - {"version"}
        assert {name for name in declared if name[0] != "_"} == public
        for name in public:
            if isinstance(declared[name], ast.ClassDef):
                compare(declared[name], getattr(real, name))

    native = bough._native
    stubs = Path(native.__file__).with_name("_native.pyi").read_text()
    compare(ast.parse(stubs), native)


def test_examples_of_the_manual(shop, monkeypatch):
    monkeypatch.chdir(shop.parent)
    run("bough", "merge", shop, "-o", "before.bough")
    manual = (ROOT / "docs/python.md").read_text()
    examples = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    output = run(sys.executable, "-c", examples)
    assert "200 main > loop@shop.c:16 > checkout > loop@shop.c:11 > price" in output
    assert "checkout calls price 200 times" in output
    assert "loop@table.c:12 grows as n^2" in output
    assert "[('main', 50), ('parse', 100)]" in output
    assert bough.load("small.bough").total("calls") == 217
