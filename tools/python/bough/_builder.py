"""Makes a profile from contexts, whole stacks, or enter and exit events."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from . import _native
from ._arguments import choice, encode, signed, unsigned
from ._metrics import MetricDescription, to_native
from ._profile import Profile
from ._rows import FrameKind


@dataclass(frozen=True)
class _Handle:
    _builder: Builder = field(repr=False)
    _id: int


class FrameHandle(_Handle):
    """A frame in the builder that gave it out."""


class ThreadHandle(_Handle):
    """A thread in the builder that gave it out."""


class ContextHandle(_Handle):
    """A context in the builder that gave it out."""


class Builder:
    """Collects a profile in any order, until `finish`.

    Asking twice for one frame, thread or context gives equal handles, so memory
    follows the size of the result. Wherever a frame is taken, a string stands for
    the function of that name.

    With `graph_only`, the profile is a call graph. Make every function a child of
    the root, `add` its self cost and calls, and give each edge's calls and
    inclusive cost to `add_cross_call`.
    """

    def __init__(self, *, graph_only: bool = False) -> None:
        self._native = _native.Builder(bool(graph_only))

    def __reduce__(self) -> str:
        raise TypeError("a Builder cannot be pickled; pickle its profile")

    def _id(self, handle: _Handle, kind: type[_Handle]) -> int:
        if not isinstance(handle, kind):
            raise TypeError(f"expected a {kind.__name__}, found {handle!r}")
        if handle._builder is not self:
            raise ValueError(f"the {kind.__name__} belongs to another builder")
        return handle._id

    def _context(self, context: ContextHandle) -> int:
        return self._id(context, ContextHandle)

    def _frame(self, frame: FrameHandle | str) -> int:
        if isinstance(frame, str):
            return self._native.function(encode(frame))
        return self._id(frame, FrameHandle)

    def _thread(self, thread: ThreadHandle | None) -> int | None:
        return None if thread is None else self._id(thread, ThreadHandle)

    def metric(
        self,
        name: str,
        unit: str = "count",
        description: MetricDescription | None = None,
    ) -> None:
        """Declares a metric. The usual units are "count", "nanoseconds" and "bytes".

        Without a description, one of Bough's own metrics has its usual one. Any other
        is a measured total of work, or a sampled one if the profile has "samples"
        and no "calls".
        """
        native = None if description is None else to_native(description)
        self._native.metric(encode(name), encode(unit), native)

    def frame(
        self,
        name: str = "",
        kind: FrameKind = "function",
        *,
        file: str = "",
        line: int = 0,
        module: str = "",
        system: bool = False,
        local: bool = False,
        owner: FrameHandle | str | None = None,
        nest: str = "",
    ) -> FrameHandle:
        """A frame. Of several descriptions of one, the fullest is kept.

        `system` marks code from a system header, and `local` a function of which
        another file may have its own. A loop needs no name. Its `owner` is the
        function that it is written in, and `nest` its place among the loops there:
        "2.1" is the first in the second. Without a `nest`, its line identifies it.
        """
        id = self._native.frame(
            choice("kind", kind, FrameKind),
            encode(name),
            encode(file),
            unsigned("line", line, bits=32),
            encode(module),
            bool(system),
            bool(local),
            None if owner is None else self._frame(owner),
            encode(nest),
        )
        return FrameHandle(self, id)

    def thread(self, name: str = "", *, pid: int = 0, tid: int = 0) -> ThreadHandle:
        """A thread, which all three arguments together identify."""
        id = self._native.thread(encode(name), signed("pid", pid), signed("tid", tid))
        return ThreadHandle(self, id)

    @property
    def root(self) -> ContextHandle:
        """The empty stack. What is added to it goes to `[unattributed]`."""
        return ContextHandle(self, 0)

    def child(
        self,
        parent: ContextHandle,
        frame: FrameHandle | str,
        thread: ThreadHandle | None = None,
    ) -> ContextHandle:
        """The context that entering `frame` from `parent` leads to.

        `thread` matters only under the root; deeper contexts have their parent's.
        """
        id = self._native.child(
            self._context(parent), self._frame(frame), self._thread(thread)
        )
        return ContextHandle(self, id)

    def stack(
        self, frames: Iterable[FrameHandle | str], thread: ThreadHandle | None = None
    ) -> ContextHandle:
        """The context of a whole stack, outermost frame first."""
        if isinstance(frames, str):
            raise TypeError(f"expected several frames, found the string {frames!r}")
        id, thread_id = 0, self._thread(thread)
        for frame in frames:
            id = self._native.child(id, self._frame(frame), thread_id)
        return ContextHandle(self, id)

    def add(self, context: ContextHandle, metric: str, value: int) -> None:
        """Adds to a self value."""
        self._native.add(self._context(context), encode(metric), signed("value", value))

    def locate(
        self,
        context: ContextHandle,
        metric: str,
        value: int,
        *,
        file: str = "",
        line: int = 0,
        symbol: str = "",
        module: str = "",
        address: int = 0,
    ) -> None:
        """Says where `value` of a context's self value arose. It does not `add`."""
        self._native.locate(
            self._context(context),
            encode(metric),
            signed("value", value),
            encode(file),
            unsigned("line", line, bits=32),
            encode(symbol),
            encode(module),
            unsigned("address", address, bits=64),
        )

    def add_cross_call(
        self, caller: ContextHandle, callee: ContextHandle, metric: str, value: int
    ) -> None:
        """Records a call that the tree does not show, or an edge of a call graph.

        In a tree, it says that `value` of the callee's calls came from `caller`
        and not from its parent. It does not `add`.
        """
        self._native.add_cross_call(
            self._context(caller),
            self._context(callee),
            encode(metric),
            signed("value", value),
        )

    def attach(
        self,
        context: ContextHandle,
        name: str,
        data: bytes,
        weight: int = 1,
        *,
        caller: ContextHandle | None = None,
    ) -> None:
        """Puts an `Attachment` on a context, or on the edge to it from `caller`."""
        self._native.attach(
            self._context(context),
            None if caller is None else self._context(caller),
            encode(name),
            bytes(memoryview(data)),
            signed("weight", weight),
        )

    def finish(self) -> Profile:
        """The profile, which has ids of its own. The builder is then used up."""
        return Profile(self._native.finish())


class Stream:
    """Feeds a builder from the enter and exit events of one thread.

    Each entry counts towards the metric "calls". If `clock` names a metric of the
    builder, that gets the time between events. With `fold_recursion`, a recursive
    call continues in an earlier context, as it does in Bough's own recordings.
    """

    def __init__(
        self,
        builder: Builder,
        *,
        thread: ThreadHandle | None = None,
        clock: str | None = None,
        fold_recursion: bool = False,
    ) -> None:
        if not isinstance(builder, Builder):
            raise TypeError(f"expected a Builder, found {builder!r}")
        self._builder = builder
        self._native = _native.Stream(
            builder._native,
            builder._thread(thread),
            None if clock is None else encode(clock),
            bool(fold_recursion),
        )

    def __reduce__(self) -> str:
        raise TypeError("a Stream cannot be pickled")

    @property
    def current(self) -> ContextHandle:
        """The context of the entered frames, which at first is the root."""
        return ContextHandle(self._builder, self._native.current())

    def enter(self, frame: FrameHandle | str, time: int = 0) -> ContextHandle:
        """Counts a call, and returns its context. Time must not run backwards."""
        id = self._native.enter(self._builder._frame(frame), signed("time", time))
        return ContextHandle(self._builder, id)

    def exit(self, time: int = 0) -> None:
        """Leaves the innermost frame."""
        self._native.exit(signed("time", time))

    def exit_all(self, time: int = 0) -> None:
        """Leaves all frames."""
        self._native.exit_all(signed("time", time))
