"""The rows of a profile's tables."""

from dataclasses import dataclass
from typing import Literal

# In the order of the library's enumerations.
FrameKind = Literal["function", "loop", "region", "library", "placeholder"]
Ending = Literal["unknown", "exited", "signalled", "cut short", "running"]


@dataclass(frozen=True)
class Frame:
    """One link of a calling context. What is not known is empty or zero."""

    name: str
    """As `--json` gives it: `std::sort`, `loop@main.c:12`."""
    kind: FrameKind
    symbol: str
    """As the source spells it, which for C++ is mangled."""
    file: str
    line: int
    module: str
    system: bool
    """Whether it is defined in a system header."""


@dataclass(frozen=True)
class Run:
    """One execution of a command. What is not known is empty or zero."""

    command: tuple[str, ...]
    host: str
    start: int
    """In nanoseconds since the Unix epoch."""
    wall: int
    """In nanoseconds."""
    ending: Ending
    status: int
    """The exit status, or the signal."""
    commit: str
    parameters: dict[str, str]
    properties: dict[str, str]


@dataclass(frozen=True)
class Thread:
    """A thread, or several that have been summed."""

    run: int
    """An index into `Profile.runs`."""
    pid: int
    tid: int
    name: str
    properties: dict[str, str]


@dataclass(frozen=True)
class FunctionCost:
    """What a function costs with its loops. Recursion counts once."""

    frame: Frame
    self: int
    inclusive: int
