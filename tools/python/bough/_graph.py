"""The call graph of a profile."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from . import _native
from ._arguments import choice, encode
from ._profile import Profile, only_named, unwrap
from ._rows import Frame

# In the order of the library's enumeration.
Search = Literal["breadth", "depth"]


class CallGraph:
    """Who calls whom, for one metric and over all threads.

    Loops and regions are part of their functions. Made from a tree, every figure
    is exact and counts recursion once. Made from a profile without contexts, the
    inclusive cost of a function in a cycle is an upper bound.
    """

    def __init__(self, profile: Profile, metric: str | None = None) -> None:
        native = unwrap(profile)
        self._metric = profile.default_metric if metric is None else metric
        self._native = _native.CallGraph(native, encode(self._metric))
        self._frames = profile.frames

    def __reduce__(self) -> str:
        raise TypeError("a CallGraph cannot be pickled; pickle its profile")

    def _functions(self, ids: list[int]) -> list[Function]:
        return [Function(self, id) for id in ids]

    def _edges(self, rows: list[tuple[int, int, int, int]]) -> list[Edge]:
        return [
            Edge(Function(self, caller), Function(self, callee), calls, cost)
            for caller, callee, calls, cost in rows
        ]

    @property
    def metric(self) -> str:
        return self._metric

    @property
    def functions(self) -> list[Function]:
        return self._functions(self._native.functions())

    def function(self, name: str) -> Function:
        """The function with this name or symbol. Raises KeyError if there is none.

        Raises `Error` if several source files have a function of this name.
        """
        return only_named(self.functions, name)

    @property
    def entries(self) -> list[Function]:
        """The functions with which stacks begin."""
        return self._functions(self._native.entries())

    @property
    def edges(self) -> list[Edge]:
        return self._edges(self._native.edges())

    def cycles(self) -> list[list[Function]]:
        """The sets of functions that can call each other, or one that calls itself."""
        return [self._functions(cycle) for cycle in self._native.cycles()]

    def critical_path(self) -> list[Function]:
        """The chain of calls from an entry with the most self cost along it."""
        return self._functions(self._native.critical_path())

    def walk(
        self,
        order: Search = "breadth",
        *,
        starts: Iterable[Function] | None = None,
        stop_at: Callable[[Function], bool] | None = None,
    ) -> Iterator[Function]:
        """`starts`, by default the entries, and all that they call, each once.

        The search is "breadth" first or "depth" first. A function for which
        `stop_at` is true is visited, but its calls are not followed.
        """
        functions = self.entries if starts is None else list(starts)
        for start in functions:
            if not isinstance(start, Function) or start.graph is not self:
                raise ValueError(f"{start!r} is not a function of this graph")
        ids = [start.id for start in functions]
        return self._follow(
            self._native.walk(choice("order", order, Search), ids), stop_at
        )

    def _follow(
        self, walk: _native.GraphWalk, stop_at: Callable[[Function], bool] | None
    ) -> Iterator[Function]:
        while (id := walk.current()) >= 0:
            yield (function := Function(self, id))
            if stop_at and stop_at(function):
                walk.skip_callees()
            walk.advance()


@dataclass(frozen=True, repr=False)
class Function:
    """A node of a call graph."""

    graph: CallGraph
    id: int
    """An index into `Profile.frames`."""

    def __repr__(self) -> str:
        return f"<bough.Function {self.id}: {self.name}>"

    @property
    def frame(self) -> Frame:
        return self.graph._frames[self.id]

    @property
    def name(self) -> str:
        return self.frame.name

    @property
    def self(self) -> int:
        """Its own cost, with that of its loops."""
        return self.graph._native.figures(self.id)[0]

    @property
    def inclusive(self) -> int:
        """The cost of the stacks that hold it."""
        return self.graph._native.figures(self.id)[1]

    @property
    def calls(self) -> int:
        """Zero if the profile does not count calls."""
        return self.graph._native.figures(self.id)[2]

    @property
    def callers(self) -> list[Edge]:
        """The edges that lead to it."""
        return self.graph._edges(self.graph._native.callers(self.id))

    @property
    def callees(self) -> list[Edge]:
        """The edges that leave it."""
        return self.graph._edges(self.graph._native.callees(self.id))


@dataclass(frozen=True)
class Edge:
    """The calls from one function to another."""

    caller: Function
    callee: Function
    calls: int
    """Zero if the profile does not count calls."""
    inclusive: int
    """The cost of the stacks that hold it. A call that recursion folded has none."""
