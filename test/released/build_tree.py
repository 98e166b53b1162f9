"""Finds the parts of a build of Bough, and runs them."""

import re
import subprocess
from pathlib import Path


def output(*words: str | Path, feed: str = "", cwd: Path | None = None) -> str:
    """What a command prints. It must succeed."""
    done = subprocess.run(
        words, input=feed, cwd=cwd, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, words))} failed:\n{done.stderr}")
    return done.stdout


class Build:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        cache = (self.folder / "CMakeCache.txt").read_text()
        settings = dict(re.findall(r"^(\w+):\w+=(.*)$", cache, re.MULTILINE))
        self.include = Path(settings["Bough_SOURCE_DIR"]) / "lib/include"
        self.python = Path(settings["Python_EXECUTABLE"])
        self.bin = self.folder / "bin"
        self.library = self.folder / "lib/shared/libbough.so"

    def llvm(self, tool: str) -> Path:
        """A tool from the LLVM whose Clang bough-cc runs."""
        clang = output(self.bin / "bough-cc", "-print-prog-name=clang").strip()
        return Path(clang).resolve().with_name(tool)
