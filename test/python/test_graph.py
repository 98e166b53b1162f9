"""The call graph and its walks."""

import gc

import bough
import pytest

STACKS = "main 1\nmain;a 2\nmain;a;c 4\nmain;a;c;a 8\nmain;b 16\nmain;b;d 32\n"


def names(functions):
    return " ".join(function.name for function in functions)


def test_figures(folded):
    graph = bough.CallGraph(folded(STACKS))
    assert {f.name: (f.self, f.inclusive) for f in graph.functions} == {
        "main": (1, 63),
        "a": (10, 14),
        "b": (16, 48),
        "c": (4, 12),
        "d": (32, 32),
    }
    a = graph.function("a")
    assert [(e.caller.name, e.inclusive) for e in a.callers] == [("c", 8), ("main", 14)]
    assert a.callees == [bough.Edge(a, graph.function("c"), 0, 12)]
    assert len(graph.edges) == 5 and graph.metric == "samples"
    assert names(graph.entries) == "main"
    assert [sorted(f.name for f in cycle) for cycle in graph.cycles()] == [["a", "c"]]
    assert names(graph.critical_path()) == "main b d"


def test_calls_of_a_recording(shop):
    graph = bough.CallGraph(bough.load(shop), "calls")
    assert {
        (e.caller.name, e.callee.name): e.calls for e in graph.edges if e.calls
    } == {
        ("main", "checkout"): 10,
        ("main", "depth"): 1,
        ("main", "price"): 1,
        ("checkout", "price"): 200,
        ("depth", "depth"): 4,
    }
    assert graph.function("price").calls == 201


def test_walks(folded):
    graph = bough.CallGraph(folded(STACKS))
    assert names(graph.walk()) == "main a b c d"
    assert names(graph.walk("depth")) == "main a c b d"
    assert names(graph.walk(stop_at=lambda f: f.name == "a")) == "main a b d"
    assert names(graph.walk("depth", starts=[graph.function("c")])) == "c a"
    assert names(graph.walk(starts=[])) == ""


def test_a_walk_outlives_its_profile(folded):
    walk = bough.CallGraph(folded(STACKS)).walk()
    gc.collect()
    assert names(walk) == "main a b c d"


def test_misuse(folded):
    graph, other = bough.CallGraph(folded(STACKS)), bough.CallGraph(folded("x 1"))
    with pytest.raises(KeyError, match="x"):
        graph.function("x")
    with pytest.raises(ValueError, match="not a function of this graph"):
        other.walk(starts=graph.entries)
    with pytest.raises(IndexError):
        other.walk(starts=[bough.Function(other, 4)])
    for attribute in "self", "callers", "callees":
        with pytest.raises(IndexError):
            getattr(bough.Function(graph, -1), attribute)
    with pytest.raises(bough.Error, match="it has samples"):
        bough.CallGraph(folded(STACKS), "cpu")
