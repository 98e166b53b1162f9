"""Calling-context profiles: load, walk, filter, compare, prune, merge and save.

import bough

profile = bough.load("profile.bough").sum_threads()
for context in profile.walk():
    print(context.path, context.inclusive("calls"))
"""

from . import _native
from ._diff import Cause, Delta, Diff, FunctionDelta
from ._native import Error
from ._profile import Context, Profile, load, merge
from ._rows import Frame, FunctionCost, Run, Thread

__version__: str = _native.version
__all__ = [
    "Cause",
    "Context",
    "Delta",
    "Diff",
    "Error",
    "Frame",
    "FunctionCost",
    "FunctionDelta",
    "Profile",
    "Run",
    "Thread",
    "load",
    "merge",
]

Error.__module__ = __name__
Error.__doc__ = "Bad input, or a request that cannot be met."
