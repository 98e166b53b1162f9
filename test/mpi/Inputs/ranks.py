"""ranks.py write FOLDER | check: random profiles, and their spreads worked out apart."""

import collections
import json
import random
import sys
from pathlib import Path

COUNT = 1000


def stacks(rank):
    draw = random.Random(rank)
    values = collections.Counter({("main",): draw.randint(1, 9)})
    for _ in range(30):
        values["main", *draw.choices("abcde", k=draw.randint(1, 3))] += draw.randint(1, 999)
    return values


if sys.argv[1] == "write":
    folder = Path(sys.argv[2])
    folder.mkdir()
    for rank in range(COUNT):
        lines = (f"{';'.join(stack)} {value}\n" for stack, value in stacks(rank).items())
        (folder / f"{rank:04}.folded").write_text("".join(lines))
    sys.exit()

expected = {"self": [stacks(rank) for rank in range(COUNT)], "inclusive": []}
for own in expected["self"]:
    expected["inclusive"].append(sums := collections.Counter())
    for stack, value in own.items():
        sums.update({stack[: depth + 1]: value for depth in range(len(stack))})

paths = {0: ()}
for context in json.load(sys.stdin)["contexts"]:
    path = paths[context["id"]] = (*paths[context["parent"]], context["name"])
    for scope, ranks in expected.items():
        values = [rank[path] for rank in ranks]
        found = context[scope]
        assert abs(found.pop("mean") * COUNT - sum(values)) <= 1e-5 * sum(values)
        assert found == {"total": sum(values), "min": min(values), "max": max(values)}
print(len(paths) - 1, "contexts agree")
