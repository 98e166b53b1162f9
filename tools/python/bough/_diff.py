"""The difference between two profiles."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from . import _native
from ._profile import Context, Profile, data_frame, encode, unwrap
from ._rows import Frame

if TYPE_CHECKING:
    import pandas

# In the order of the library's enumeration.
CauseKind = Literal["self", "executed", "spread", "new", "removed"]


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
    frame: Frame
    self: Delta
    inclusive: Delta


class Diff:
    """Compares two profiles, which may be of different builds, as `bough diff` does.

    With `normalize`, the earlier one is scaled to the total of the later.
    """

    def __init__(
        self, before: Profile, after: Profile, *, normalize: bool = False
    ) -> None:
        self._native = _native.Diff(unwrap(before), unwrap(after))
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
            FunctionDelta(self.tree.frames[id], Delta(*own), Delta(*inclusive))
            for id, own, inclusive in rows
        )
        return sorted(deltas, key=lambda function: -abs(function.self.change))

    def to_pandas(self, metric: str | None = None) -> pandas.DataFrame:
        """A row for each context of `tree`, indexed by its id. This needs pandas.

        The columns are parent, name, kind, file and line, then self_before,
        self_after and self_noise, and the same three for inclusive.
        """
        columns = self.tree._describe_contexts()
        both = self._native.contexts(*self._measure(metric))
        for scope, deltas in zip(("self", "inclusive"), both):
            for field, column in zip(("before", "after", "noise"), deltas):
                columns[f"{scope}_{field}"] = column
        return data_frame(columns)
