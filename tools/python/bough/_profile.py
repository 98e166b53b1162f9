"""A profile and its contexts."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._rows import Ending, Frame, FrameKind, FunctionCost, Run, Thread

if TYPE_CHECKING:
    import pandas

Path: TypeAlias = "str | bytes | os.PathLike[str] | os.PathLike[bytes]"
Ids = NDArray[np.int32]
Values = NDArray[np.int64]

_SYSTEM_FRAMES = {"show": 0, "collapse": 1, "hide": 3}


def encode(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected a string, found {text!r}")
    return text.encode("utf-8", "surrogateescape")


def _encode_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"the path {path!r} holds a null byte")
    return encoded


def _count(name: str, value: int) -> int:
    if not 0 <= operator.index(value) < 2**63:
        raise ValueError(f"{name}: expected a number from 0 to 2**63 - 1")
    return operator.index(value)


def unwrap(profile: Profile) -> _native.Profile:
    if not isinstance(profile, Profile):
        raise TypeError(f"expected a Profile, found {profile!r}")
    return profile._native


class Profile:
    """A calling context tree, with a value for each context and metric.

    A profile never changes; `load` makes one. Contexts are numbered in pre-order
    from the root, 0, which has no frame. Each thread has contexts of its own
    until `sum_threads`. A column is a read-only array with a row for each
    context. Where no metric is named, `default_metric` is meant.
    """

    def __init__(self, native: _native.Profile) -> None:
        if not isinstance(native, _native.Profile):
            raise TypeError("a Profile is made by bough.load()")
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

    def walk(self) -> Iterator[Context]:
        """All contexts but the root, each before its children."""
        return self.root.walk()

    def sum_threads(self) -> Profile:
        """One tree for all threads and processes."""
        return Profile(self._native.sum_threads())

    def filter(
        self,
        *,
        focus: str = "",
        ignore: str = "",
        hide: str = "",
        show_from: str = "",
        thread: str | int = "",
        system: Literal["show", "collapse", "hide"] = "show",
        loops: bool = True,
        depth: int = 0,
    ) -> Profile:
        """Applies the commands' filters. One that matches nothing adds a warning."""
        if system not in _SYSTEM_FRAMES:
            raise ValueError(
                f"system: expected show, collapse or hide, found {system!r}"
            )
        return Profile(
            self._native.filter(
                encode(focus),
                encode(ignore),
                encode(hide),
                encode(show_from),
                encode(str(thread)),
                _SYSTEM_FRAMES[system],
                bool(loops),
                _count("depth", depth),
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
        if not 0 <= min_share <= 1:
            raise ValueError(f"min_share: expected 0 to 1, found {min_share}")
        return Profile(
            self._native.sum_threads().prune(
                self._metric(metric),
                min_share,
                _count("min_value", min_value),
                _count("max_depth", max_depth),
                _count("max_nodes", max_nodes),
            )
        )

    def save(
        self, path: Path, format: str = "bough", metric: str | None = None
    ) -> None:
        """Writes a stored profile, or any other format of `bough export`.

        `metric` is for the formats that hold only one.
        """
        name = None if metric is None else encode(metric)
        self._native.save(_encode_path(path), encode(format), name)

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

    @property
    def path(self) -> tuple[str, ...]:
        """The names from the outermost frame to this one."""
        names, context = [], self
        while parent := context.parent:
            names.append(context.name)
            context = parent
        return tuple(reversed(names))

    def walk(self) -> Iterator[Context]:
        """The contexts below this one, each before its children."""
        ids = range(self.id + 1, self.profile._subtree_ends[self.id])
        return (Context(self.profile, id) for id in ids)

    def self(self, metric: str | None = None) -> int:
        return int(self.profile.self(metric)[self.id])

    def inclusive(self, metric: str | None = None) -> int:
        return int(self.profile.inclusive(metric)[self.id])


def data_frame(columns: dict[str, object]) -> pandas.DataFrame:
    import pandas

    return pandas.DataFrame(columns).rename_axis("id")


def _unpickle(stored: bytes) -> Profile:
    return Profile(_native.from_bytes(stored))


def load(paths: Path | Iterable[Path], *, keep_threads: bool = True) -> Profile:
    """Reads and sums stored profiles, recordings, imported files and folders.

    Without `keep_threads`, memory does not grow with the number of inputs.
    """
    if isinstance(paths, (str, bytes, os.PathLike)):
        paths = [paths]
    encoded = [_encode_path(path) for path in paths]
    if not encoded:
        raise _native.Error("there are no paths to load")
    return Profile(_native.load(encoded, bool(keep_threads)))


def merge(profiles: Iterable[Profile], *, keep_threads: bool = False) -> Profile:
    """Sums profiles context by context. Their order makes no difference."""
    natives = [unwrap(profile) for profile in profiles]
    return Profile(_native.merge(natives, bool(keep_threads)))
