"""Runs commands and compares folded stacks, for the tests of whole programs."""

import os
import subprocess
from collections import Counter
from pathlib import Path

Stacks = Counter[str]


class Mismatch(Exception):
    """What a test found wrong."""


def run(
    command: list[str], folder: Path, **variables: str
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )


def must(command: list[str], folder: Path, **variables: str) -> str:
    outcome = run(command, folder, **variables)
    if outcome.returncode:
        raise Mismatch(f"{command}: status {outcome.returncode}\n{outcome.stderr}")
    return outcome.stdout


def parse(lines: list[str]) -> Stacks:
    stacks: Stacks = Counter()
    for line in lines:
        stack, value = line.rsplit(" ", 1)
        stacks[stack] += int(value)
    return stacks


def export(folder: Path, recordings: str, metric: str) -> Stacks:
    command = ["bough", "export", "--format", "folded", "--metric", metric, recordings]
    outcome = run(command, folder)
    if outcome.returncode or "is damaged" in outcome.stderr:
        raise Mismatch(f"{command}: status {outcome.returncode}\n{outcome.stderr}")
    return parse(outcome.stdout.splitlines())


def compare(what: str, got: Stacks, expected: Stacks) -> None:
    wrong = [
        f"{what} of {stack}: {got[stack]}, expected {expected[stack]}"
        for stack in sorted(got.keys() | expected.keys())
        if got[stack] != expected[stack]
    ]
    if wrong:
        raise Mismatch("\n".join(wrong[:20]))
