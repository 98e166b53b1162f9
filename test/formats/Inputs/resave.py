"""resave.py FILE...: each file gives the same profile however it is saved."""

import gzip
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path


class Number(str):
    """Keeps the digits that a float would lose."""


def respell(value: object) -> str:
    """JSON with a line for each value, and with its keys in reverse."""
    if isinstance(value, dict):
        members = [f"{json.dumps(k)} :\t{respell(v)}" for k, v in value.items()]
        return "{\n" + ",\n".join(reversed(members)) + "\n}"
    if isinstance(value, list):
        return "[\n" + ",\n".join(map(respell, value)) + "\n]"
    return value if isinstance(value, Number) else json.dumps(value)


def variants(text: str) -> Iterator[tuple[str, str | bytes]]:
    yield "CRLF", text.replace("\n", "\r\n")
    yield "CR", text.replace("\n", "\r")
    yield "BOM", "\ufeff" + text
    yield "UTF-16LE", ("\ufeff" + text).encode("utf-16-le")
    yield "UTF-16BE", ("\ufeff" + text).encode("utf-16-be")
    yield "trailing spaces", text.replace("\n", "  \n")
    yield "no final newline", text.rstrip("\n")
    yield "blank lines", f"\n\n{text}\n\n"
    yield "gzip", gzip.compress(text.encode())
    yield "zstd", subprocess.check_output(["zstd", "-q"], input=text.encode())
    if text.startswith("{"):
        yield "other keys first", respell(json.loads(text, parse_float=Number))
    else:
        yield "title", "Profile of the nightly run\n" + text
        yield "tabs", re.sub(r"(?<=\d) (?=[\d+*])", "\t", text)
        yield "spaces", text.replace("\t", "    ")


def read(content: str | bytes) -> tuple[bytes, bool]:
    done = subprocess.run(
        ["bough", "export", "--format", "csv", "-"],
        input=content.encode() if isinstance(content, str) else content,
        capture_output=True,
        check=False,
    )
    return done.stdout or done.stderr, b"skipped 1 line" in done.stderr


for path in sys.argv[1:]:
    text = Path(path).read_text()
    clean, _ = read(text)
    assert clean.count(b"\n") > 1, (path, clean)
    for name, content in variants(text):
        assert read(content) == (clean, name == "title"), (path, name, read(content))
