"""A profile and its contexts."""

from __future__ import annotations

import operator
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Protocol, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import (
    Path,
    System,
    choice,
    encode,
    encode_inputs,
    encode_path,
    ratio,
    system_frames,
    unsigned,
)
from ._metrics import Accumulation, Accuracy, MetricDescription, Notation, Subject
from ._rows import Ending, Frame, FrameKind, FunctionCost, Run, Thread

if TYPE_CHECKING:
    import pandas

Ids = NDArray[np.int32]
Values = NDArray[np.int64]
Order = Literal["pre", "post", "level"]

# In the order of the library's enumeration.
Split = Literal["thread", "process", "tag"]


def unwrap(profile: Profile) -> _native.Profile:
    if not isinstance(profile, Profile):
        raise TypeError(f"expected a Profile, found {profile!r}")
    return profile._native


def comparable(profile: Profile, system: System) -> _native.Profile:
    """Unwraps a profile, and treats its system frames as `bough diff` does."""
    frames = system_frames(system, keep_counts=True)
    return unwrap(profile).filter(b"", b"", b"", b"", b"", frames, True, 0)


class Profile:
    """A calling context tree, with a value for each context and metric.

    A profile never changes; `load` or a `Builder` makes one. Contexts are
    numbered in pre-order from the root, 0, which has no frame. Each thread has
    contexts of its own until `sum_threads`. A column is a read-only array with a
    row for each context. Where no metric is named, `default_metric` is meant.
    """

    def __init__(self, native: _native.Profile) -> None:
        if not isinstance(native, _native.Profile):
            raise TypeError("a Profile is made by bough.load() or a Builder")
        self._native = native
        self._self: dict[bytes, Values] = {}
        self._inclusive: dict[bytes, Values] = {}

    def __len__(self) -> int:
        """The number of contexts with the root, and so of a column's rows."""
        return self._native.size()

    def __getitem__(self, id: int) -> Context:
        return Context(self, range(len(self))[operator.index(id)])

    def __iter__(self) -> Iterator[Context]:
        return (Context(self, id) for id in range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Profile) and self._native.equals(other._native)

    def __hash__(self) -> int:
        return len(self)

    def __reduce__(self) -> tuple[Callable[[bytes], Profile], tuple[bytes]]:
        return _unpickle, (self._native.to_bytes(),)

    def __repr__(self) -> str:
        return f"<bough.Profile: {len(self) - 1:,} contexts; {', '.join(self.metrics)}>"

    @property
    def metrics(self) -> dict[str, str]:
        """The name of each metric, and its unit."""
        return dict(self._native.metrics())

    def description(self, metric: str | None = None) -> MetricDescription:
        """What the values of a metric mean."""
        row = self._native.description(self._metric(metric))
        return MetricDescription(
            accuracy=get_args(Accuracy)[row[0]],
            subject=get_args(Subject)[row[1]],
            accumulation=get_args(Accumulation)[row[2]],
            notation=get_args(Notation)[row[3]],
            checked=row[4],
            sample_count=row[5],
        )

    @cached_property
    def default_metric(self) -> str:
        return self._native.default_metric()

    @property
    def has_contexts(self) -> bool:
        """False for a call graph, whose functions are all children of the root."""
        return self._native.has_contexts()

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was capped, skipped or cut short."""
        return tuple(self._native.warnings())

    @cached_property
    def frames(self) -> tuple[Frame, ...]:
        kinds = get_args(FrameKind)
        return tuple(
            Frame(row[0], kinds[row[1]], *row[2:]) for row in self._native.frames()
        )

    @cached_property
    def runs(self) -> tuple[Run, ...]:
        endings = get_args(Ending)
        return tuple(
            Run(tuple(row[0]), row[1], row[2], row[3], endings[row[4]], *row[5:])
            for row in self._native.runs()
        )

    @cached_property
    def threads(self) -> tuple[Thread, ...]:
        return tuple(Thread(*row) for row in self._native.threads())

    @cached_property
    def parents(self) -> Ids:
        """The column of parents' ids. The root has -1."""
        return self._native.parents()

    @cached_property
    def frame_ids(self) -> Ids:
        """The column of indices into `frames`. The root has -1."""
        return self._native.frame_ids()

    @cached_property
    def thread_ids(self) -> Ids:
        """The column of indices into `threads`, or of -1 for none."""
        return self._native.thread_ids()

    @cached_property
    def _subtree_ends(self) -> Ids:
        return self._native.subtree_ends()

    def _metric(self, metric: str | None) -> bytes:
        return encode(self.default_metric if metric is None else metric)

    def self(self, metric: str | None = None) -> Values:
        """The column of self values: the library's own memory, not a copy.

        The calls of a loop are how often it was reached.
        """
        if (name := self._metric(metric)) not in self._self:
            self._self[name] = self._native.self(name)
        return self._self[name]

    def inclusive(self, metric: str | None = None) -> Values:
        """The column of sums over subtrees. To reach a loop is no call here."""
        if (name := self._metric(metric)) not in self._inclusive:
            self._inclusive[name] = self._native.inclusive(name)
        return self._inclusive[name]

    def total(self, metric: str | None = None) -> int:
        return self._native.total(self._metric(metric))

    def functions(self, metric: str | None = None) -> list[FunctionCost]:
        """The functions that cost anything, the heaviest self value first."""
        rows = self._native.functions(self._metric(metric))
        costs = (
            FunctionCost(self.frames[id], *cost) for id, *cost in rows if any(cost)
        )
        return sorted(costs, key=lambda cost: -cost.self)

    @property
    def root(self) -> Context:
        return Context(self, 0)

    def walk(
        self, order: Order = "pre", *, stop_at: Callable[[Context], bool] | None = None
    ) -> Iterator[Context]:
        """All contexts but the root. See `Context.walk`."""
        return self.root.walk(order, stop_at=stop_at)

    def attachments(self, name: str | None = None) -> list[Attachment]:
        """The data on all contexts and edges, or only that with one name."""
        return _attachments(self, self._native.attachments(), name)

    def sum_threads(self) -> Profile:
        """One tree for all threads and processes."""
        return Profile(self._native.sum_threads())

    def under_creators(self) -> Profile:
        """Puts threads and OpenMP regions under the contexts that started them."""
        return Profile(self._native.under_creators())

    def split(self, by: Split = "thread") -> Profile:
        """One tree, whose outermost frames stand for threads, processes or tags."""
        return Profile(self._native.split(choice("by", by, Split)))

    def subtract(self, earlier: Profile) -> Profile:
        """What a process did since an earlier snapshot of it, as with `--since`."""
        return Profile(self._native.subtract(unwrap(earlier)))

    def filter(
        self,
        *,
        focus: str = "",
        ignore: str = "",
        hide: str = "",
        show_from: str = "",
        thread: str | int = "",
        system: System = "show",
        loops: bool = True,
        depth: int = 0,
    ) -> Profile:
        """Applies the commands' filters. One that matches nothing adds a warning."""
        return Profile(
            self._native.filter(
                encode(focus),
                encode(ignore),
                encode(hide),
                encode(show_from),
                encode(str(thread)),
                system_frames(system),
                bool(loops),
                unsigned("depth", depth),
            )
        )

    def prune(
        self,
        metric: str | None = None,
        *,
        min_share: float = 0,
        min_value: int = 0,
        max_depth: int = 0,
        max_nodes: int = 0,
    ) -> Profile:
        """Folds each subtree that fails a limit into a `[pruned]` child.

        Totals do not change. Zero is no limit, and `min_share` lies between 0
        and 1. Threads are summed first, as by `bough prune`.
        """
        return Profile(
            self._native.sum_threads().prune(
                self._metric(metric),
                ratio("min_share", min_share, most=1),
                unsigned("min_value", min_value),
                unsigned("max_depth", max_depth),
                unsigned("max_nodes", max_nodes),
            )
        )

    def save(
        self,
        path: Path,
        format: str = "bough",
        metric: str | None = None,
        *,
        compression: int | None = None,
    ) -> None:
        """Writes a stored profile, or any other format of `bough export`.

        `metric` is for the formats that hold only one. `compression` is for a stored
        profile, and goes from 1, the fastest, to 22.
        """
        if compression is not None:
            if format != "bough" or not 1 <= compression <= 22:
                raise ValueError('compression goes from 1 to 22, and needs "bough"')
            self._native.store(encode_path(path), compression)
            return
        name = None if metric is None else encode(metric)
        self._native.save(encode_path(path), encode(format), name)

    def _describe_contexts(self) -> dict[str, object]:
        """The columns that a data frame begins with."""
        columns: dict[str, object] = {"parent": self.parents}
        for field, blank in ("name", ""), ("kind", ""), ("file", ""), ("line", 0):
            # The root's -1 picks the blank at the end.
            values = [*(getattr(frame, field) for frame in self.frames), blank]
            kind = np.int64 if field == "line" else object
            columns[field] = np.array(values, dtype=kind)[self.frame_ids]
        return columns

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each context, indexed by its id. This needs pandas.

        The columns are parent, name, kind, file, line and thread, then METRIC_self
        and, unless this is a call graph, METRIC_inclusive for each metric.
        """
        columns = self._describe_contexts()
        columns["thread"] = self.thread_ids
        for metric in self.metrics:
            columns[f"{metric}_self"] = self.self(metric)
            if self.has_contexts:
                columns[f"{metric}_inclusive"] = self.inclusive(metric)
        return data_frame(columns)


@dataclass(frozen=True, eq=False, repr=False)
class Context:
    """A chain of calls and loops: `profile[id]`."""

    profile: Profile
    id: int

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Context)
            and self.profile is other.profile
            and self.id == other.id
        )

    def __hash__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        return f"<bough.Context {self.id}: {self.name or 'the root'}>"

    @property
    def frame(self) -> Frame | None:
        """None for the root."""
        index = int(self.profile.frame_ids[self.id])
        return self.profile.frames[index] if index >= 0 else None

    @property
    def name(self) -> str:
        """Its frame's name; empty for the root."""
        frame = self.frame
        return frame.name if frame else ""

    @property
    def parent(self) -> Context | None:
        """None for the root."""
        id = int(self.profile.parents[self.id])
        return Context(self.profile, id) if id >= 0 else None

    @property
    def children(self) -> list[Context]:
        ends = self.profile._subtree_ends
        children, id = [], self.id + 1
        while id < ends[self.id]:
            children.append(Context(self.profile, id))
            id = int(ends[id])
        return children

    def child(self, name: str) -> Context:
        """The child with this name or symbol. Raises KeyError if there is none.

        Raises `Error` if there are several, as the root has when threads begin
        in the same function.
        """
        return only_named(self.children, name)

    @property
    def path(self) -> tuple[str, ...]:
        """The names from the outermost frame to this one."""
        names, context = [], self
        while parent := context.parent:
            names.append(context.name)
            context = parent
        return tuple(reversed(names))

    def walk(
        self, order: Order = "pre", *, stop_at: Callable[[Context], bool] | None = None
    ) -> Iterator[Context]:
        """The contexts below this one.

        In "pre" order each comes before its children, in "post" order after them,
        and in "level" order the shallowest come first. A context for which
        `stop_at` is true is visited, but nothing below it is.
        """
        walks = _pre_order, _post_order, _level_order
        return walks[choice("order", order, Order)](self, stop_at or (lambda _: False))

    def attachments(self, name: str | None = None) -> list[Attachment]:
        """The data on this context and on the edges that lead to it."""
        rows = self.profile._native.attachments_on(self.id)
        return _attachments(self.profile, rows, name)

    def self(self, metric: str | None = None) -> int:
        return int(self.profile.self(metric)[self.id])

    def inclusive(self, metric: str | None = None) -> int:
        return int(self.profile.inclusive(metric)[self.id])


@dataclass(frozen=True)
class Attachment:
    """Named bytes on a context, or on the edge to it from `caller`.

    When contexts are summed, equal bytes add their weights and others stay side
    by side.
    """

    context: Context
    caller: Context | None
    name: str
    data: bytes
    weight: int


def _attachments(
    profile: Profile, rows: list[tuple[int, int, str, bytes, int]], wanted: str | None
) -> list[Attachment]:
    return [
        Attachment(
            profile[id], profile[caller] if caller >= 0 else None, name, data, weight
        )
        for id, caller, name, data, weight in rows
        if wanted in (None, name)
    ]


def _pre_order(top: Context, stop_at: Callable[[Context], bool]) -> Iterator[Context]:
    ends = top.profile._subtree_ends
    id, end = top.id + 1, int(ends[top.id])
    while id < end:
        yield (context := Context(top.profile, id))
        id = int(ends[id]) if stop_at(context) else id + 1


def _post_order(top: Context, stop_at: Callable[[Context], bool]) -> Iterator[Context]:
    ends = top.profile._subtree_ends
    unfinished: list[Context] = []
    for context in _pre_order(top, stop_at):
        while unfinished and ends[unfinished[-1].id] <= context.id:
            yield unfinished.pop()
        unfinished.append(context)
    yield from reversed(unfinished)


def _level_order(top: Context, stop_at: Callable[[Context], bool]) -> Iterator[Context]:
    queue = deque(top.children)
    while queue:
        yield (context := queue.popleft())
        if not stop_at(context):
            queue.extend(context.children)


class _HasFrame(Protocol):
    @property
    def frame(self) -> Frame | None: ...


_Node = TypeVar("_Node", bound=_HasFrame)


def only_named(nodes: Iterable[_Node], name: str) -> _Node:
    """The one context or function whose frame has this name or symbol."""
    found = [
        node
        for node in nodes
        if (frame := node.frame) and name in (frame.name, frame.symbol or frame.name)
    ]
    if not found:
        raise KeyError(name)
    if len(found) > 1:
        raise _native.Error(
            f'"{name}" is ambiguous: {len(found)} threads or source files have one'
        )
    return found[0]


def data_frame(columns: dict[str, object]) -> pandas.DataFrame:
    import pandas

    return pandas.DataFrame(columns).rename_axis("id")


def _unpickle(stored: bytes) -> Profile:
    return Profile(_native.from_bytes(stored))


def load(
    paths: Path | Iterable[Path],
    *,
    keep_threads: bool = True,
    keep_tags: bool = False,
    trace_metadata: Path | None = None,
) -> Profile:
    """Reads and sums stored profiles, recordings, imported files and folders.

    Without `keep_threads`, memory does not grow with the number of inputs. With
    `keep_tags`, the stacks of tagged work begin with a frame `[tag NAME]`.
    `trace_metadata` is the file that names the functions in Perun's raw traces.
    """
    inputs = encode_inputs(paths)
    names = b"" if trace_metadata is None else encode_path(trace_metadata)
    return Profile(_native.load(inputs, bool(keep_threads), bool(keep_tags), names))


def merge(profiles: Iterable[Profile], *, keep_threads: bool = False) -> Profile:
    """Sums profiles context by context. Their order makes no difference."""
    natives = [unwrap(profile) for profile in profiles]
    return Profile(_native.merge(natives, bool(keep_threads)))
