"""Calling-context profiles: load or build, walk, filter, compare and save.

import bough

profile = bough.load("profile.bough").sum_threads()
for context in profile.walk():
    print(context.path, context.inclusive("calls"))
"""

from . import _native, views
from ._builder import Builder, ContextHandle, FrameHandle, Stream, ThreadHandle
from ._diff import Cause, Delta, Diff, EdgeDelta, FunctionDelta, Move
from ._graph import CallGraph, Edge, Function
from ._growth import Curve, Growth, growth
from ._metrics import MetricDescription
from ._native import Error
from ._profile import Attachment, Context, Profile, load, merge
from ._rows import Frame, FunctionCost, Run, Thread

__version__: str = _native.version
__all__ = [
    "Attachment",
    "Builder",
    "CallGraph",
    "Cause",
    "Context",
    "ContextHandle",
    "Curve",
    "Delta",
    "Diff",
    "Edge",
    "EdgeDelta",
    "Error",
    "Frame",
    "FrameHandle",
    "Function",
    "FunctionCost",
    "FunctionDelta",
    "Growth",
    "MetricDescription",
    "Move",
    "Profile",
    "Run",
    "Stream",
    "Thread",
    "ThreadHandle",
    "growth",
    "load",
    "merge",
    "views",
]

Error.__module__ = __name__
Error.__doc__ = "Bad input, or a request that cannot be met."
