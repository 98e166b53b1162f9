"""Has CMake build the Python module for pip. CMAKE_ARGS adds to its options."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pybind11
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path(__file__).resolve().parent
BUILD = SOURCE / "build-python"


class BuildWithCMake(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        # The cache may name an interpreter that pip has removed since.
        options = [
            "--fresh",
            "-GNinja",
            f"-DPython_EXECUTABLE={sys.executable}",
            f"-DBOUGH_PYBIND11_DIR={pybind11.get_include()}",
            "-DBOUGH_PYTHON=ON",
            *(f"-DBOUGH_{part}=OFF" for part in ("INSTALL", "MPI", "REPORT", "TESTS")),
            *shlex.split(os.environ.get("CMAKE_ARGS", "")),
        ]
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
        self.spawn(["cmake", "-S", str(SOURCE), "-B", str(BUILD), *options])
        self.spawn(["cmake", "--build", str(BUILD), "-t", "bough_python", "-j", jobs])
        module = Path(self.get_ext_fullpath(extension.name))
        module.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(BUILD / "python/bough" / module.name, module)


project = (SOURCE / "CMakeLists.txt").read_text()
setup(
    version=re.findall(r"project\(Bough VERSION (\S+)", project)[0],
    ext_modules=[Extension("bough._native", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": BUILD.name}},
)
