"""Checks what users pass, and turns it into what the native module takes."""

import math
import operator
import os
from collections.abc import Iterable
from typing import Literal, TypeAlias, get_args

from ._native import Error

Path: TypeAlias = "str | bytes | os.PathLike[str] | os.PathLike[bytes]"
System = Literal["show", "collapse", "hide"]


def encode(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected a string, found {text!r}")
    return text.encode("utf-8", "surrogateescape")


def encode_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"the path {path!r} holds a null byte")
    return encoded


def encode_paths(paths: "Path | Iterable[Path]") -> list[bytes]:
    if isinstance(paths, (str, bytes, os.PathLike)):
        paths = [paths]
    return [encode_path(path) for path in paths]


def encode_inputs(paths: "Path | Iterable[Path]") -> list[bytes]:
    """Like `encode_paths`, but there must be at least one."""
    if not (encoded := encode_paths(paths)):
        raise Error("there are no paths to load")
    return encoded


def unsigned(name: str, value: int, bits: int = 63) -> int:
    if not 0 <= operator.index(value) < 2**bits:
        raise ValueError(f"{name}: expected a number from 0 to 2**{bits} - 1")
    return operator.index(value)


def signed(name: str, value: int) -> int:
    if abs(operator.index(value)) >= 2**63:
        raise ValueError(f"{name}: expected a magnitude below 2**63")
    return operator.index(value)


def ratio(name: str, value: float, most: float = math.inf) -> float:
    if not 0 <= value <= most or math.isinf(value):
        raise ValueError(f"{name}: expected 0 to {most}, found {value}")
    return float(value)


def finite(name: str, values: Iterable[float]) -> list[float]:
    numbers = [float(value) for value in values]
    if not all(map(math.isfinite, numbers)):
        raise ValueError(f"{name}: expected finite numbers, found {numbers}")
    return numbers


def choice(name: str, value: str, literal: object) -> int:
    """The place of `value` among the strings of a `Literal`."""
    choices = get_args(literal)
    if value not in choices:
        expected = f"{', '.join(choices[:-1])} or {choices[-1]}"
        raise ValueError(f"{name}: expected {expected}, found {value!r}")
    return choices.index(value)


def system_frames(system: System, *, keep_counts: bool = False) -> int:
    """The library's number for a way to treat system frames.

    What compares profiles keeps the counts of the frames that it collapses.
    """
    return (0, 2 if keep_counts else 1, 3)[choice("system", system, System)]
