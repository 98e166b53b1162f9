"""The public names of the Python package, with their signatures.

As a script, this prints those of whichever `bough` it can import.
"""

import dataclasses
import importlib
import inspect
import pkgutil
import sys
from collections.abc import Iterator
from functools import cached_property
from types import ModuleType
from typing import Any

from build_tree import Build, output

PROTOCOLS = {"__eq__", "__getitem__", "__hash__", "__iter__", "__len__"}


def describe_call(name: str, function: Any) -> Iterator[str]:
    """Facts that still hold after a parameter with a default has been appended."""
    parameters = list(inspect.signature(function).parameters.values())
    optional = [it for it in parameters if it.default is not it.empty]
    required = [it.name for it in parameters if it not in optional]
    yield f"{name}() needs {', '.join(required) or 'nothing'}"
    for place, parameter in enumerate(parameters, 1):
        if parameter.kind is parameter.KEYWORD_ONLY:
            yield f"{name}() takes {parameter.name}"
        elif parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"{name}() takes {parameter.name}"
            yield f"{name}() takes {parameter.name} as argument {place}"
        else:
            yield f"{name}() takes {parameter.name}, {parameter.kind.description}"
    for parameter in optional:
        yield f"{name}() has the default {parameter.name}={parameter.default!r}"


def describe_class(name: str, kind: type) -> Iterator[str]:
    yield f"{name} is a class"
    if issubclass(kind, Exception):
        yield f"{name} is an exception"
        return
    yield from describe_call(name, kind)
    if dataclasses.is_dataclass(kind):
        for field in dataclasses.fields(kind):
            if not field.name.startswith("_"):
                yield f"{name}.{field.name} is an attribute"
    for member, value in inspect.getmembers(kind):
        if member in PROTOCOLS and inspect.isfunction(value):
            yield f"{name} has {member}"
        elif member.startswith("_"):
            continue
        elif isinstance(value, (property, cached_property)) or not callable(value):
            yield f"{name}.{member} is an attribute"
        else:
            yield from describe_call(f"{name}.{member}", value.__get__(object()))


def describe_module(module: ModuleType) -> Iterator[str]:
    for member in module.__all__:
        name, value = f"{module.__name__}.{member}", getattr(module, member)
        if inspect.isclass(value):
            yield from describe_class(name, value)
        elif callable(value):
            yield from describe_call(name, value)
        else:
            yield f"{name} is an attribute"


def describe_package() -> Iterator[str]:
    package = importlib.import_module("bough")
    yield from describe_module(package)
    if hasattr(package, "__version__"):
        yield "bough.__version__ is an attribute"
    for module in pkgutil.iter_modules(package.__path__):
        if not module.name.startswith("_"):
            yield from describe_module(importlib.import_module(f"bough.{module.name}"))


def surface(build: Build) -> set[str]:
    return set(
        output(build.python, "-B", __file__, build.folder / "python").splitlines()
    )


if __name__ == "__main__":
    sys.path[:0] = sys.argv[1:]
    print(*describe_package(), sep="\n")
