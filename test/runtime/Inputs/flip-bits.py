"""flip-bits.py RECORDING: no flipped bit may change the answer in silence."""

import random
import struct
import subprocess
import sys
from pathlib import Path


def read(content):
    Path("flipped.boughrec").write_bytes(content)
    command = ["bough", "export", "--format=folded", "-m", "calls", "flipped.boughrec"]
    return subprocess.run(command, capture_output=True, check=False)


whole = Path(sys.argv[1]).read_bytes()
expected = read(whole)
assert expected.stdout and b"damaged" not in expected.stderr, expected
(used,) = struct.unpack_from("<Q", whole, 16)
words = [at for at in range(0, used, 8) if any(whole[at : at + 8])]
choice = random.Random(1)
warned = 0
for word in words[:11] + choice.sample(words, 50):
    flipped = bytearray(whole)
    flipped[word + choice.randrange(8)] ^= 1 << choice.randrange(8)
    result = read(flipped)
    assert result.returncode in (0, 2), (word, result)
    told = result.stderr != expected.stderr
    assert told or result.stdout == expected.stdout, (word, result)
    warned += b"flipped.boughrec is damaged" in result.stderr
assert warned
