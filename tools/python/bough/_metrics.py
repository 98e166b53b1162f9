"""What the values of a metric mean."""

from dataclasses import dataclass
from typing import Literal

from . import _native
from ._arguments import choice, encode, signed

# In the order of the library's enumerations.
Accuracy = Literal["exact", "measured", "sampled"]
Subject = Literal["work", "entries", "repetitions"]
Accumulation = Literal["total", "level", "maximum"]
Notation = Literal["by unit", "count", "time", "size", "decimal"]


@dataclass(frozen=True)
class MetricDescription:
    """Decides what filters, comparisons and views do with a metric."""

    accuracy: Accuracy = "measured"
    """Values are "exact" if the same work always gives the same, "measured" if they
    vary from run to run, and "sampled" if they are estimates."""
    subject: Subject = "work"
    """When a filter takes a frame off its stack, "work" goes to the caller and
    "entries" are dropped. The "repetitions" of a loop go only to a function."""
    accumulation: Accumulation = "total"
    """Over an interval, a "total" has its difference and a "level" its rise. A
    "maximum" is not known for an interval, and is left out."""
    notation: Notation = "by unit"
    """How values are printed. In a profile it is never "by unit"."""
    checked: bool = False
    """Whether a check judges it unless told otherwise."""
    sample_count: str = ""
    """If it is sampled, the name of the metric that counts its samples."""

    def format(self, value: int) -> str:
        """A value as the commands print it: "1,250,000", "1.25 ms" or "1.19 MiB"."""
        return to_native(self).format(signed("value", value))


def to_native(description: MetricDescription) -> _native.MetricDescription:
    if not isinstance(description, MetricDescription):
        raise TypeError(f"expected a MetricDescription, found {description!r}")
    return _native.MetricDescription(
        choice("accuracy", description.accuracy, Accuracy),
        choice("subject", description.subject, Subject),
        choice("accumulation", description.accumulation, Accumulation),
        choice("notation", description.notation, Notation),
        bool(description.checked),
        encode(description.sample_count),
    )
