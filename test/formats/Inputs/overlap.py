"""overlap.py START: a trace in which two of V8's profilers sample one thread."""

import json
import sys


def profile(name: str, start: int, step: int, count: int) -> dict:
    nodes = [{"id": 1, "callFrame": {"functionName": name}}]
    data = {
        "startTime": start,
        "cpuProfile": {"nodes": nodes, "samples": [1] * count},
        "timeDeltas": [0] + [step] * (count - 1),
    }
    return {"ph": "P", "name": "Profile", "pid": 1, "id": name, "args": {"data": data}}


dense = profile("dense", int(sys.argv[1]), 10, 41)
json.dump([profile("sparse", 0, 100, 11), dense], sys.stdout)
