"""The difference between two profiles."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import System, encode
from ._profile import Context, Profile, comparable, data_frame
from ._rows import Frame

if TYPE_CHECKING:
    import pandas

# In the order of the library's enumerations.
Presence = Literal["both", "new", "removed"]
CauseKind = Literal["self", "executed", "spread", "new", "removed"]

_PRESENCES: tuple[Presence, ...] = get_args(Presence)


@dataclass(frozen=True)
class Delta:
    """One figure on both sides. For repeated runs it is their mean."""

    before: int
    after: int
    noise: float
    """The greatest change that sampling or the spread of the runs explains."""

    @property
    def change(self) -> int:
        return self.after - self.before

    @property
    def relative(self) -> float:
        """`change` over `before`; infinite for something new."""
        if self.before == 0:
            return math.copysign(math.inf, self.change) if self.change else 0
        return self.change / abs(self.before)

    @property
    def significant(self) -> bool:
        return abs(self.change) > self.noise


@dataclass(frozen=True)
class Cause:
    """A place that explains a change, and with it that of its ancestors."""

    context: Context
    kind: CauseKind
    delta: Delta
    """Self values for the kind "self", and otherwise inclusive ones."""


@dataclass(frozen=True)
class FunctionDelta:
    """A function, with its loops, on both sides."""

    frame: Frame
    self: Delta
    inclusive: Delta
    presence: Presence = "both"
    calls: Delta | None = None
    """None unless both profiles count calls."""


@dataclass(frozen=True)
class EdgeDelta:
    """The calls from one function to another, on both sides."""

    caller: Frame
    callee: Frame
    inclusive: Delta
    """The cost of the stacks that hold this edge."""
    presence: Presence
    calls: Delta | None
    """None unless both profiles count calls."""


@dataclass(frozen=True)
class Move:
    """A subtree that stands elsewhere, or whose root has another name."""

    before: Context
    after: Context
    renamed: bool


class Diff:
    """Compares two profiles, which may be of different builds, as `bough diff` does.

    With `normalize`, the earlier one is scaled to the total of the later.
    Unlike the command, it shows all system frames unless told otherwise.
    The command's default is `system="collapse"`, which keeps the outermost of each
    run of system frames, and the counts of the others in a child, `[internals]`.
    """

    def __init__(
        self,
        before: Profile,
        after: Profile,
        *,
        normalize: bool = False,
        system: System = "show",
    ) -> None:
        self._native = _native.Diff(
            comparable(before, system), comparable(after, system)
        )
        self._normalize = bool(normalize)
        self._tree = Profile(self._native.tree())

    def __reduce__(self) -> str:
        raise TypeError("a Diff cannot be pickled; pickle its two profiles")

    @property
    def tree(self) -> Profile:
        """The union of both trees, which all contexts and ids refer to."""
        return self._tree

    @property
    def default_metric(self) -> str:
        return self._native.default_metric()

    def _measure(self, metric: str | None) -> tuple[bytes, bool]:
        name = self.default_metric if metric is None else metric
        return encode(name), self._normalize

    def _calls(self, delta: tuple[int, int, float]) -> Delta | None:
        return Delta(*delta) if self._native.has_metric(b"calls") else None

    @cached_property
    def _presences(self) -> NDArray[np.uint8]:
        return self._native.presences()

    def presence(self, context: Context) -> Presence:
        """Whether a context of `tree` is on both sides, new or removed."""
        if context.profile is not self.tree:
            raise ValueError(f"{context!r} is not of this diff's tree")
        return _PRESENCES[int(self._presences[context.id])]

    @property
    def moves(self) -> list[Move]:
        """The subtrees that were moved or renamed, and so are no cause."""
        return [
            Move(self.tree[before], self.tree[after], renamed)
            for before, after, renamed in self._native.moves()
        ]

    def total(self, metric: str | None = None) -> Delta:
        return Delta(*self._native.total(*self._measure(metric)))

    def causes(self, metric: str | None = None) -> list[Cause]:
        """The significant changes, each where it arises, the greatest first."""
        kinds = get_args(CauseKind)
        return [
            Cause(self.tree[id], kinds[kind], Delta(*delta))
            for id, kind, delta in self._native.causes(*self._measure(metric))
        ]

    def functions(self, metric: str | None = None) -> list[FunctionDelta]:
        """Every function, the greatest change of its self value first."""
        rows = self._native.functions(*self._measure(metric))
        deltas = (
            FunctionDelta(
                self.tree.frames[id],
                Delta(*own),
                Delta(*inclusive),
                _PRESENCES[presence],
                self._calls(calls),
            )
            for id, own, inclusive, presence, calls in rows
        )
        return sorted(deltas, key=lambda function: -abs(function.self.change))

    def edges(self, metric: str | None = None) -> list[EdgeDelta]:
        """Every edge of the call graph, the greatest change first."""
        frames = self.tree.frames
        rows = self._native.edges(*self._measure(metric))
        deltas = (
            EdgeDelta(
                frames[caller],
                frames[callee],
                Delta(*cost),
                _PRESENCES[presence],
                self._calls(calls),
            )
            for caller, callee, cost, presence, calls in rows
        )
        return sorted(deltas, key=lambda edge: -abs(edge.inclusive.change))

    def to_pandas(self, metric: str | None = None) -> pandas.DataFrame:
        """A row for each context of `tree`, indexed by its id. This needs pandas.

        The columns are parent, name, kind, file and line, then self_before,
        self_after and self_noise, the same three for inclusive, and presence.
        """
        columns = self.tree._describe_contexts()
        both = self._native.contexts(*self._measure(metric))
        for scope, deltas in zip(("self", "inclusive"), both):
            for field, column in zip(("before", "after", "noise"), deltas):
                columns[f"{scope}_{field}"] = column
        columns["presence"] = np.array(_PRESENCES, dtype=object)[self._presences]
        return data_frame(columns)
