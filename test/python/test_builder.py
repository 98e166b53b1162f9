"""The builder and its streams."""

import gc
import pickle
import random

import bough
import pytest
from bough import views


def values(profile, metric):
    return {";".join(c.path): c.self(metric) for c in profile.walk() if c.self(metric)}


@pytest.fixture
def builder():
    builder = bough.Builder()
    builder.metric("cpu", "nanoseconds")
    return builder


def test_contexts_and_frames(builder, tmp_path):
    main = builder.frame("main", file="a.c", line=3)
    loop = builder.frame(kind="loop", file="a.c", line=5, owner=main, nest="1")
    body = builder.stack([main, loop])
    assert body == builder.child(builder.child(builder.root, "main"), loop)
    builder.add(body, "cpu", 5)
    builder.add(builder.child(body, "_Z1fi"), "cpu", 7)
    builder.add(body, "cpu", 1)
    builder.add(builder.root, "cpu", 2)
    profile = builder.finish()
    assert values(profile, "cpu") == {
        "main;loop@a.c:5": 6,
        "main;loop@a.c:5;_Z1fi": 7,
        "[unattributed]": 2,
    }
    assert profile.root.child("main").frame.line == 3
    assert bough.CallGraph(profile).function("main").self == 6
    profile.save(tmp_path / "built.bough")
    assert bough.load(tmp_path / "built.bough") == profile


def test_descriptions(builder):
    given = bough.MetricDescription("exact", "entries", "level", "size", checked=True)
    builder.metric("opened", description=given)
    builder.metric("spent", "nanoseconds")
    for metric in "opened", "spent":
        builder.add(builder.stack(["main", "open"]), metric, 3)
    profile = pickle.loads(pickle.dumps(builder.finish()))
    assert profile.description("opened") == given
    assert profile.description("spent") == bough.MetricDescription(notation="time")
    assert profile.description("spent").format(1_250_000) == "1.25 ms"
    hidden = profile.filter(hide="open")
    assert (hidden.total("opened"), hidden.total("spent")) == (0, 3)


def test_threads(builder):
    for tid in 1, 2:
        thread = builder.thread("worker", pid=7, tid=tid)
        builder.add(builder.stack(["run", "step"], thread), "cpu", tid)
    profile = builder.finish()
    assert [(t.pid, t.tid) for t in profile.threads] == [(7, 1), (7, 2)]
    assert profile.filter(thread=2).total() == 2
    assert [c.inclusive() for c in profile.split().root.children] == [1, 2]
    assert [c.inclusive() for c in profile.split("process").root.children] == [3]
    assert profile.sum_threads().root.child("run").inclusive() == 3
    with pytest.raises(bough.Error, match="2 threads"):
        profile.root.child("run")


def test_attachments(builder):
    main, parse = builder.stack(["main"]), builder.stack(["main", "parse"])
    builder.attach(parse, "size", b"\xff\0", 2)
    builder.attach(parse, "size", b"\xff\0")
    builder.attach(parse, "note", b"slow", caller=main)
    profile = bough.merge([builder.finish()] * 2)
    main = profile.root.child("main")
    parse = main.child("parse")
    assert parse.attachments("size") == [
        bough.Attachment(parse, None, "size", b"\xff\0", 6)
    ]
    assert profile.attachments("note") == [
        bough.Attachment(parse, main, "note", b"slow", 2)
    ]
    assert profile.attachments() == parse.attachments() and main.attachments() == []


def test_graph_only():
    builder = bough.Builder(graph_only=True)
    builder.metric("Ir")
    main, f = builder.stack(["main"]), builder.stack(["f"])
    builder.add(main, "Ir", 5)
    builder.add(f, "Ir", 7)
    builder.add_cross_call(main, f, "Ir", 7)
    with pytest.raises(bough.Error, match="no stacks"):
        builder.child(main, "f")
    with pytest.raises(bough.Error, match="no stacks"):
        bough.Stream(builder)
    profile = builder.finish()
    assert not profile.has_contexts
    assert bough.CallGraph(profile).function("main").inclusive == 12


@pytest.mark.parametrize(
    ("fold", "calls", "cpu"),
    [
        (False, {"main": 1, "main;f": 1, "main;f;f": 1}, [11, 6, 3]),
        (True, {"main": 1, "main;f": 2}, [11, 9]),
    ],
)
def test_stream(builder, fold, calls, cpu):
    stream = bough.Stream(builder, clock="cpu", fold_recursion=fold)
    assert stream.current == builder.root
    stream.enter("main", 0)
    outer = stream.enter("f", 1)
    stream.enter("f", 3)
    stream.exit(6)
    assert stream.current == outer
    stream.exit(10)
    stream.exit_all(20)
    profile = builder.finish()
    assert values(profile, "calls") == calls
    assert list(values(profile, "cpu").values()) == cpu
    assert [e.calls for e in bough.CallGraph(profile).edges] == [1, 1]


def test_a_stream_outlives_its_builder():
    stream = bough.Stream(bough.Builder())
    gc.collect()
    assert stream.enter("main") == stream.current


def test_a_finished_builder_refuses_everything(builder):
    main, stream = builder.stack(["main"]), bough.Stream(builder)
    frame = builder.frame("f")
    builder.finish()
    for use in (
        builder.finish,
        builder.thread,
        stream.exit_all,
        lambda: stream.enter(frame),
        lambda: builder.child(main, frame),
        lambda: builder.add(main, "cpu", 1),
        lambda: bough.Stream(builder),
    ):
        with pytest.raises(bough.Error, match="finished"):
            use()


def run_backwards(builder):
    stream = bough.Stream(builder, clock="cpu")
    stream.enter("main", 5)
    stream.exit(4)


def overflow(builder):
    for name in "ab":
        builder.add(builder.stack([name]), "cpu", 2**62)
    builder.finish()


@pytest.mark.parametrize(
    ("error", "message", "misuse"),
    [
        (bough.Error, "two units", lambda b: b.metric("cpu")),
        (bough.Error, "declare it", lambda b: b.add(b.root, "wall", 1)),
        (bough.Error, "declare it", lambda b: bough.Stream(b, clock="wall")),
        (bough.Error, "has an owner", lambda b: b.frame("f", owner="main")),
        (
            bough.Error,
            "has an owner",
            lambda b: b.frame(kind="loop", owner=b.frame(kind="loop")),
        ),
        (bough.Error, "root", lambda b: b.locate(b.root, "cpu", 1)),
        (
            bough.Error,
            "root",
            lambda b: b.add_cross_call(b.stack(["f"]), b.root, "cpu", 1),
        ),
        (bough.Error, "never entered", lambda b: bough.Stream(b).exit()),
        (bough.Error, "backwards", run_backwards),
        (bough.Error, "overflows", overflow),
        (IndexError, "range", lambda b: b.add(bough.ContextHandle(b, 1), "cpu", 1)),
        (IndexError, "range", lambda b: b.stack([bough.FrameHandle(b, -1)])),
        (IndexError, "range", lambda b: b.stack(["f"], bough.ThreadHandle(b, 0))),
        (ValueError, "another builder", lambda b: b.child(bough.Builder().root, "f")),
        (
            ValueError,
            "accuracy",
            lambda b: b.metric("m", "", bough.MetricDescription("rough")),
        ),
        (ValueError, "kind", lambda b: b.frame("f", "method")),
        (ValueError, "line", lambda b: b.frame("f", line=2**32)),
        (ValueError, "value", lambda b: b.add(b.root, "cpu", -(2**63))),
        (TypeError, "ContextHandle", lambda b: b.add(b.frame("f"), "cpu", 1)),
        (TypeError, "several frames", lambda b: b.stack("main")),
        (TypeError, "bytes", lambda b: b.attach(b.root, "note", 3)),
        (TypeError, "pickle", pickle.dumps),
    ],
)
def test_misuse(builder, error, message, misuse):
    with pytest.raises(error, match=message):
        misuse(builder)


def build_at_random(seed):
    """Any frames under any others, with calls and values that need not add up."""
    chance = random.Random(seed)
    pick, graph_only = chance.choice, seed % 4 == 0
    builder = bough.Builder(graph_only=graph_only)
    metrics = ["calls", "iterations", "samples"]
    for metric in metrics:
        builder.metric(metric)
    frames = [builder.frame(name, system=name > "c") for name in "abcde"]
    frames += [
        builder.frame(pick(["", "r", "[pruned]"]), kind, line=line, owner=owner)
        for line, (kind, owner) in enumerate(
            [
                ("loop", "a"),
                ("loop", "z"),
                ("loop", None),
                ("region", "b"),
                ("placeholder", None),
            ]
        )
    ]
    threads = [None, builder.thread("one"), builder.thread("two")]
    contexts = [builder.stack(["a"])]
    for _ in range(30):
        parent = builder.root if graph_only else pick([builder.root, *contexts])
        contexts.append(builder.child(parent, pick(frames), pick(threads)))
        builder.add(contexts[-1], pick(metrics), chance.randint(-3, 9))
        builder.locate(pick(contexts), pick(metrics), 2, file="a.c", line=pick([0, 4]))
        builder.add_cross_call(
            pick([builder.root, *contexts]), pick(contexts), pick(metrics), 3
        )
    return builder.finish()


@pytest.mark.parametrize("seed", range(40))
def test_whatever_is_built_can_be_used(seed):
    profile = build_at_random(seed)
    total = profile.total("samples")
    assert pickle.loads(pickle.dumps(profile)) == profile
    assert profile.prune("samples", max_nodes=3).total("samples") == total
    graph = bough.CallGraph(profile, "samples")
    assert sum(function.self for function in graph.functions) == total
    assert {*graph.critical_path(), *graph.walk()} <= set(graph.functions)
    assert bough.Diff(profile, profile).total("samples").change == 0
    for view in views.top, views.graph:
        assert view(profile, metric="samples", system="show")["total"] == total
