"""The commands' views. Each returns what `bough COMMAND --json` prints, as a dict.

    from bough import load, views

    for row in views.top(load("profile.bough"), focus="parse")["functions"]:
        print(row["name"], row["self"])

Every view takes these keywords, which are the commands' options and have the same
defaults:

    metric          the name of a metric
    focus, ignore, hide, show_from
                    a pattern, or several of which any may match
    thread          the id of a thread or process, or a pattern for threads' names
    system          "collapse", "show" or "hide"
    loops           False charges loops to their functions
    depth           cuts stacks after so many frames
    split           "thread", "process" or "tag"
    tag             the name of a tag; like "tag" above, it needs a profile from
                    `load(path, keep_tags=True)`
    under_creator   True puts threads and OpenMP regions under what started them
    full_names      True does not shorten C++ names

For `--since`, pass `later.subtract(earlier)` as the profile. A view raises `Error` if
the profile lacks what it needs, and the message says how to record that.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

from . import _native
from ._arguments import (
    Path,
    System,
    choice,
    encode,
    encode_inputs,
    encode_paths,
    finite,
    ratio,
    system_frames,
    unsigned,
)
from ._profile import Profile, Split, unwrap

__all__ = [
    "advise",
    "annotate",
    "callers",
    "check",
    "coverage",
    "diff",
    "graph",
    "growth",
    "history",
    "hot",
    "info",
    "latency",
    "leaks",
    "locks",
    "loops",
    "mix",
    "patterns",
    "ranks",
    "sharing",
    "threads",
    "top",
    "tree",
]

Json: TypeAlias = dict[str, Any]
Option: TypeAlias = str | Iterable[str] | int | None

# In the order of the library's enumerations.
TopRow = Literal[
    "function", "file", "module", "line", "symbol", "region", "thread", "address"
]
TopOrder = Literal["self", "inclusive", "calls"]
LoopOrder = Literal["inclusive", "self", "iterations"]
DiffRow = Literal["cause", "context", "function", "edge", "edit"]


def _patterns(patterns: str | Iterable[str] | None) -> list[bytes]:
    if patterns is None:
        return []
    several = [patterns] if isinstance(patterns, (str, bytes)) else patterns
    return [encode(pattern) for pattern in several if pattern != ""]


def _select(
    *,
    metric: str | None = None,
    focus: str | Iterable[str] | None = None,
    ignore: str | Iterable[str] | None = None,
    hide: str | Iterable[str] | None = None,
    show_from: str | Iterable[str] | None = None,
    thread: str | int | None = None,
    system: System | None = None,
    loops: bool = True,
    depth: int = 0,
    split: Split | None = None,
    tag: str | None = None,
    under_creator: bool = False,
    full_names: bool = False,
    **unknown: object,
) -> _native.Viewer:
    if unknown:
        raise TypeError(f"this view has no option {next(iter(unknown))!r}")
    return _native.Viewer(
        encode("" if metric is None else metric),
        _patterns(focus),
        _patterns(ignore),
        _patterns(hide),
        _patterns(show_from),
        encode("" if thread is None else str(thread)),
        None if system is None else system_frames(system),
        bool(loops),
        unsigned("depth", depth),
        None if split is None else choice("split", split, Split),
        bool(under_creator),
        bool(full_names),
        encode("" if tag is None else tag),
    )


def _viewer(options: Mapping[str, Any]) -> _native.Viewer:
    """Python cannot give each of several `**keywords` a type, so `_select` checks."""
    return _select(**options)


def _parse(text: str) -> Json:
    view: Json = json.loads(text)
    return view


def top(
    profile: Profile,
    *,
    by: TopRow = "function",
    sort: TopOrder = "self",
    **options: Option,
) -> Json:
    """The heaviest "functions", or "files" and so on, as `by` says."""
    row, order = choice("by", by, TopRow), choice("sort", sort, TopOrder)
    return _parse(_viewer(options).top(unwrap(profile), row, order))


def tree(profile: Profile, *, bottom_up: bool = False, **options: Option) -> Json:
    """All "contexts", parents first, each with its "id" and "parent".

    With `bottom_up`, the outermost rows are the frames in which cost arises, and the
    children of a row are its callers.
    """
    viewer = _viewer(options)
    return _parse((viewer.bottom_up if bottom_up else viewer.tree)(unwrap(profile)))


def hot(profile: Profile, **options: Option) -> Json:
    """The "path" that follows the heaviest child from the top."""
    return _parse(_viewer(options).hot(unwrap(profile)))


def loops(
    profile: Profile, *, sort: LoopOrder = "inclusive", **options: Option
) -> Json:
    """The "loops", each with its cost and iterations over all its contexts."""
    order = choice("sort", sort, LoopOrder)
    return _parse(_viewer(options).loops(unwrap(profile), order))


def callers(profile: Profile, name: str, **options: Option) -> Json:
    """The "functions" that a name or pattern picks, with "callers" and "callees".

    Each of those has its calling lines as "sites".
    """
    return _parse(_viewer(options).callers(unwrap(profile), encode(name)))


def graph(
    profile: Profile, *, min_share: float = 0, max_nodes: int = 0, **options: Option
) -> Json:
    """The call graph's "functions", "edges", "cycles" and "critical_path".

    The functions that fail either limit become one, `[pruned]`. Zero is no limit,
    and `min_share` lies between 0 and 1.
    """
    limits = ratio("min_share", min_share, most=1), unsigned("max_nodes", max_nodes)
    return _parse(_viewer(options).graph(unwrap(profile), *limits))


def info(profile: Profile, **options: Option) -> Json:
    """The "runs", "threads", "metrics", "modules" and "warnings" of a profile."""
    return _parse(_viewer(options).info(unwrap(profile)))


def annotate(
    profile: Profile,
    *,
    function: str = "",
    asm: bool = False,
    limit: int = 2,
    **options: Option,
) -> Json:
    """The "functions" with the cost of their "lines". `function` is a pattern.

    With `asm` it gives the "instructions" of the `limit` heaviest machine functions,
    as "symbols". A limit of zero gives all. Their modules must not have changed.
    """
    own = encode(function), bool(asm), unsigned("limit", limit)
    return _parse(_viewer(options).annotate(unwrap(profile), *own))


def latency(profile: Profile, **options: Option) -> Json:
    """The "contexts" with the durations of their calls.

    It needs the timed mode, or one of Perun's raw traces.
    """
    return _parse(_viewer(options).latency(unwrap(profile)))


def coverage(
    profile: Profile, *, system_headers: bool = False, **options: Option
) -> Json:
    """The "files", with the counts of functions and lines. It needs the lines mode."""
    return _parse(_viewer(options).coverage(unwrap(profile), bool(system_headers)))


def mix(profile: Profile, **options: Option) -> Json:
    """The "operations" by kind, also for all "functions". It needs the lines mode."""
    return _parse(_viewer(options).mix(unwrap(profile)))


def leaks(profile: Profile, **options: Option) -> Json:
    """The program's "leaks", and those of the "runtime". It needs `--with memory`."""
    return _parse(_viewer(options).leaks(unwrap(profile)))


def threads(profile: Profile, **options: Option) -> Json:
    """The "threads", with when each lived and how busy it was."""
    return _parse(_viewer(options).threads(unwrap(profile)))


def locks(profile: Profile, **options: Option) -> Json:
    """The "locks", "cycles", "deadlocks" and "waiting". It needs `--with locks`."""
    return _parse(_viewer(options).locks(unwrap(profile)))


def advise(
    profile: Profile, *, remarks: "Path | Iterable[Path]" = (), **options: Option
) -> Json:
    """The "findings" that are worth acting on.

    `remarks` are files of `-fsave-optimization-record`, or folders of them.
    """
    return _parse(_viewer(options).advise(unwrap(profile), encode_paths(remarks)))


def sharing(profile: Profile, **options: Option) -> Json:
    """The "matrix" of bytes passed between threads. It needs the sharing mode."""
    return _parse(_viewer(options).sharing(unwrap(profile)))


def patterns(profile: Profile, **options: Option) -> Json:
    """The parallel "pattern", also of the "loops". It needs the sharing mode."""
    return _parse(_viewer(options).patterns(unwrap(profile)))


def ranks(inputs: "Profile | Path | Iterable[Path]", **options: Option) -> Json:
    """The "contexts", each with its least, mean and greatest value over the ranks.

    `inputs` are the paths of the ranks' profiles, or one profile that holds them all.
    Paths are filtered rank by rank, so that no spread is lost to a filter.
    """
    if isinstance(inputs, Profile):
        return _parse(_viewer(options).ranks(unwrap(inputs)))
    return _parse(_viewer(options).ranks_of_files(encode_inputs(inputs)))


def diff(
    before: Profile,
    after: Profile,
    *,
    by: DiffRow = "cause",
    normalize: bool = False,
    **options: Option,
) -> Json:
    """The "causes" of a change and the "functions", or the rows that `by` names."""
    own = choice("by", by, DiffRow), bool(normalize)
    return _parse(_viewer(options).diff(unwrap(before), unwrap(after), *own))


def check(
    before: Profile,
    after: Profile,
    *,
    threshold: float | None = None,
    floor: int | None = None,
    each: str = "",
    **options: Option,
) -> Json:
    """Whether the later profile "passed", and its "regressions".

    If both have `cost`, its "total" is judged, and so is that of `each` outermost
    function or region that matches; "dearer" and "cheaper" say where it changed.
    Otherwise each count is judged. A figure fails if it grows by more than
    `threshold`, which by default is 0.01 for cost and 0.05 for a count, and also by
    more than `floor`, which by default is 100.
    """
    own = (
        None if threshold is None else ratio("threshold", threshold),
        None if floor is None else unsigned("floor", floor),
        encode(each),
    )
    return _parse(_viewer(options).check(unwrap(before), unwrap(after), *own))


def history(
    paths: "Path | Iterable[Path]",
    *,
    context: str = "",
    threshold: float | None = None,
    parameters: Mapping[str, object] | None = None,
    **options: Option,
) -> Json:
    """The "series" of "commits" in folders of stored profiles, the oldest first.

    `context` is a name or several, as in "main > parse"; empty is the whole program.
    Only the runs that have all of `parameters` are taken.
    """
    wanted = {encode(name): encode(str(it)) for name, it in (parameters or {}).items()}
    least = None if threshold is None else ratio("threshold", threshold)
    own = encode(context), least, wanted
    return _parse(_viewer(options).history(encode_inputs(paths), *own))


def growth(
    profiles: Iterable[Profile],
    *,
    parameter: str = "",
    sizes: Iterable[float] = (),
    **options: Option,
) -> Json:
    """The "contexts", each with its "growth" as the size of the input rises.

    The size is a `parameter` of the runs, which need not be named if they have only
    one. Without such a parameter, `sizes` has one for each profile.
    """
    natives = [unwrap(profile) for profile in profiles]
    own = encode(parameter), finite("sizes", sizes)
    return _parse(_viewer(options).growth(natives, *own))
