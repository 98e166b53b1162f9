# ruff: noqa: F821 (lit defines `config` and `lit_config`)
"""Tests run in bash, with Bough's commands and LLVM's tools on the PATH."""

import glob
import os
import platform
import shutil
import sys

import lit.formats

config.name = "Bough"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs", "bench", "fuzz", "support", "unit"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = f"{config.bough_build}/test/llvm{config.llvm_major}"

# conda-forge keeps FileCheck and its like in libexec.
llvm_tools = [f"{config.llvm_prefix}/{folder}" for folder in ("bin", "libexec/llvm")]
config.environment["PATH"] = os.pathsep.join(
    [f"{config.bough_build}/bin", *llvm_tools, os.environ["PATH"]]
)
config.environment["BOUGH_CLANG"] = f"{config.llvm_prefix}/bin/clang"
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["BOUGH_TEST_MODE"] = lit_config.params.get("mode", "")
config.available_features.add(f"llvm{config.llvm_major}")

# The parts of an LLVM that are packaged apart.
for feature, pattern in {
    "openmp": "lib*/libomp.so",
    "sanitizers": f"lib/clang/{config.llvm_major}/lib/*/libclang_rt.asan*.a",
    "scan-deps": "bin/clang-scan-deps",
}.items():
    if glob.glob(f"{config.llvm_prefix}/{pattern}"):
        config.available_features.add(feature)

# conda-forge's Clang adds an rpath to every command. That makes it link where it
# should only precompile, and makes a static PIE crash, with Bough or without.
if glob.glob(f"{config.llvm_prefix}/bin/*-conda-*-clang.cfg"):
    config.available_features.add("forced-rpath")

# Other people's tools, which not every machine can have.
for program in "fish", "go", "jfr", "mandoc", "node", "xmllint", "zsh":
    if shutil.which(program):
        config.available_features.add(program)

# Where the runtime has been built for AArch64 on another machine, qemu runs the
# programs. -Dmachine=aarch64 makes `%exact` build all of them that way.
sysroot = "/usr/aarch64-linux-gnu"
# qemu's own way of signing addresses is many times as fast as the architecture's.
emulator = f"qemu-aarch64 -cpu max,pauth-impdef=on -L {sysroot}"
if os.path.isdir(f"{config.bough_build}/lib/bough/aarch64") and shutil.which(
    "qemu-aarch64"
):
    config.available_features.add("qemu-aarch64")
config.environment["BOUGH_TEST_EMULATOR"] = emulator
machine = lit_config.params.get("machine", "")
config.available_features.add(machine or platform.machine())
if machine:
    config.available_features.add("emulated")
    config.available_features -= {"openmp", "sanitizers"}
    config.test_exec_root += f"-{machine}"
    config.environment["BOUGH_TEST_MACHINE"] = machine
    config.environment["BOUGH_DEBUG_PATH"] = sysroot

# Built with itself, Bough records too, which no test may take for its program's.
enter = "cd %t"
if config.built_with_bough:
    enter += " && rm -rf %t.out && export BOUGH_OUTPUT=%t.out"

checked = f"{config.bough_build}/test/BoughPass-checked.so"
config.substitutions += [
    ("%exact", f"%python {config.test_source_root}/support/exact.py %s %t"),
    ("%scratch", f"rm -rf %t && mkdir -p %t && {enter}"),
    ("%split", f"rm -rf %t && split-file %s %t && {enter}"),
    ("%python", sys.executable),
    ("%build", config.bough_build),
    ("%plugin", f"{config.bough_build}/lib/bough/BoughPass.so"),
    ("%opt", f"opt -load-pass-plugin {checked} -verify-each -S"),
    ("%on-aarch64", "env BOUGH_TEST_MACHINE=aarch64"),
    ("%qemu", emulator),
    ("%sysroot", sysroot),
    ("%folded", "bough export --format folded"),
]
config.recursiveExpansionLimit = 3
