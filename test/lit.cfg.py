# ruff: noqa: F821 (lit defines `config` and `lit_config`)
"""Tests run in bash, with Bough's commands and LLVM's tools on the PATH."""

import os
import sys

import lit.formats

config.name = "Bough"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs", "bench", "fuzz", "support", "unit"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = f"{config.bough_build}/test/llvm{config.llvm_major}"

config.environment["PATH"] = os.pathsep.join(
    [f"{config.bough_build}/bin", f"{config.llvm_prefix}/bin", os.environ["PATH"]]
)
config.environment["BOUGH_CLANG"] = f"{config.llvm_prefix}/bin/clang"
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["BOUGH_TEST_MODE"] = lit_config.params.get("mode", "")
# Where Bough's own recordings go, when it is built with itself.
if "BOUGH_OUTPUT" in os.environ:
    config.environment["BOUGH_OUTPUT"] = os.environ["BOUGH_OUTPUT"]
config.available_features.add(f"llvm{config.llvm_major}")

config.substitutions += [
    ("%exact", f"%python {config.test_source_root}/support/exact.py %s %t"),
    ("%scratch", "rm -rf %t && mkdir -p %t && cd %t"),
    ("%split", "rm -rf %t && split-file %s %t && cd %t"),
    ("%python", sys.executable),
    ("%build", config.bough_build),
    ("%plugin", f"{config.bough_build}/lib/bough/BoughPass.so"),
    ("%folded", "bough export --format folded"),
]
config.recursiveExpansionLimit = 3
