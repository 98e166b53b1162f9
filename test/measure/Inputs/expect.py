"""expect.py EXPRESSION...: each must hold of the JSON on standard input, as `it`."""

import json
import re
import sys

it = json.load(sys.stdin)


def row(rows, *path):
    """The one row whose path ends in these names."""
    (found,) = [row for row in rows if tuple(row["path"][-len(path) :]) == path]
    return found


for expression in sys.argv[1:]:
    if not eval(expression):
        sys.exit(f"false: {expression}\nof: {json.dumps(it)[:2000]}")
