import subprocess
from pathlib import Path

import bough
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def folded(tmp_path):
    def load(text):
        path = tmp_path / "input.folded"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return bough.load(path)

    return load


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    source, stored = ROOT / "test/commands/Inputs/shop.c", folder / "profile.bough"
    subprocess.run(["bough-cc", "-O1", source, "-o", folder / "shop"], check=True)
    record = ["bough", "record", "-o", stored, "--param", "n=7", folder / "shop"]
    subprocess.run(record, check=True)
    return stored
