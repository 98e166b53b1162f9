"""Prints the edges with calls of the `bough graph --json` on standard input."""

import json
import sys

graph = json.load(sys.stdin)
names = {function["id"]: function["name"] for function in graph["functions"]}
edges = [(names[e["caller"]], names[e["callee"]], e["calls"]) for e in graph["edges"]]
for edge in sorted(edges):
    if edge[2]:
        print(*edge)
