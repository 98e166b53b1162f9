"""How the work of each context grows with the size of the input."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from . import _native
from ._arguments import System, encode, finite
from ._profile import Context, Profile, comparable

# In the order of the library's enumeration.
Complexity = Literal["constant", "log n", "n", "n log n", "n^2", "n^3", "exponential"]


@dataclass(frozen=True)
class Curve:
    """The plainest curve that fits one context's self values."""

    context: Context
    metric: str
    complexity: Complexity
    quality: float
    """From 0 to 1: the share of the variation that the curve explains."""
    begins: bool
    """Whether it grows faster than the contexts above it."""
    values: tuple[float, ...]
    """For each of `Growth.sizes`, the mean of its runs."""


@dataclass(frozen=True)
class Growth:
    """What `growth` finds."""

    tree: Profile
    """The union of all trees, which the contexts belong to."""
    sizes: tuple[float, ...]
    """Distinct and ascending."""
    curves: tuple[Curve, ...]
    """The fastest growing first."""


def growth(
    profiles: Iterable[Profile],
    sizes: Iterable[float],
    metric: str | None = None,
    *,
    system: System = "collapse",
) -> Growth:
    """Fits each context to the size of the input, as `bough growth` does.

    There is a size for each profile, and at least three must differ. Without a
    metric, it fits the calls of a function and the iterations of a loop.
    """
    native, distinct, rows = _native.growth(
        [comparable(profile, system) for profile in profiles],
        finite("sizes", sizes),
        encode("" if metric is None else metric),
    )
    tree, complexities = Profile(native), get_args(Complexity)
    curves = (
        Curve(tree[id], fitted, complexities[kind], quality, begins, tuple(values))
        for id, fitted, kind, quality, begins, values in rows
    )
    return Growth(tree, tuple(distinct), tuple(curves))
