"""compile-like.py BUILD SOURCE: preprocesses standard input as BUILD does SOURCE."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

build, source = sys.argv[1:]
entries = json.loads((Path(build) / "compile_commands.json").read_text())
command = next(it["command"] for it in entries if it["file"].endswith("/" + source))
includes = [word for word in shlex.split(command) if word.startswith("-I")]
preprocess = ["clang++", "-std=c++20", *includes, "-E", "-xc++", "-", "-o/dev/null"]
sys.exit(subprocess.run(preprocess, check=False).returncode)
