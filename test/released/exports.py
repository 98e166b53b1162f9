"""exports.py BUILD: checks that libbough.so exports just the public interface."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from build_tree import Build, output
from declarations import Interface


def demangled(build: Build, symbols: Iterable[str]) -> set[str]:
    """The several symbols of one constructor or destructor become one name."""
    return set(output(build.llvm("llvm-cxxfilt"), feed="\n".join(symbols)).splitlines())


def exported(build: Build) -> set[str]:
    table = output(build.llvm("llvm-nm"), "--dynamic", "--defined-only", build.library)
    rows = (line.split() for line in table.splitlines())
    # An absolute symbol is the name of a version.
    return demangled(
        build, (name.split("@")[0] for _, kind, name in rows if kind != "A")
    )


def comes_with_class(name: str, interface: Interface) -> bool:
    """Whether it is what the compiler makes for a public class without being asked."""
    if table := re.fullmatch(r"(?:typeinfo|typeinfo name|vtable) for (.*)", name):
        return table[1] in interface.classes
    if name.startswith(tuple(f"{it}(" for it in interface.inherited_constructors)):
        return True
    special = re.fullmatch(
        r"(?P<scope>(?:\w+::)*(?P<name>\w+))::(?:~?(?P=name)|operator=)"
        r"\((?:(?P=scope)(?: const&|&&))?\)",
        name,
    )
    return special is not None and special["scope"] in interface.classes


def surface(build: Build) -> set[str]:
    """The public functions that a program which was linked earlier may call."""
    return exported(build) & demangled(build, Interface(build).undefined)


def faults(build: Build) -> list[str]:
    interface, names = Interface(build), exported(build)
    public = demangled(build, interface.symbols)
    missing = demangled(build, interface.undefined) - names
    private = {
        name
        for name in names
        if name.removeprefix("guard variable for ") not in public
        and not comes_with_class(name, interface)
    }
    return [
        *(f"public, but not exported: {name}" for name in sorted(missing)),
        *(f"exported, but not public: {name}" for name in sorted(private)),
    ]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit("\n".join(faults(Build(Path(sys.argv[1])))) or 0)
