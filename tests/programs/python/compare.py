"""Holds a top-down view in json, on stdin, to the tracebacks that scenes.py wrote to argv[1].

Every sample in `spin` must lie on one of them, with each line, and argv[2] of them need some.
"""
import json
import sys
from typing import Any, Dict, List

CALLERS = {"burn": "spin", "<genexpr>": "burn"}


def is_scene(file: str) -> bool:
    return file.endswith("scenes.py") or file == "<string>"


def short(row: Dict[str, Any]) -> str:
    return str(row["name"]).rsplit(".", 1)[-1]


expected = set(open(sys.argv[1], encoding="utf-8").read().splitlines())
found = set()
path: List[Dict[str, Any]] = []
for row in json.load(sys.stdin)["rows"]:
    path[row["depth"]:] = [row]
    if row["module"] != "python" or not is_scene(row["file"]):
        continue
    caller = path[-2]
    if short(row) in CALLERS and short(caller) != CALLERS[short(row)]:
        sys.exit(f"{row['name']} is below {caller['name']}")
    if short(row) == "spin":
        found.add(" ".join(f"{short(outer)}:{inner['call_line']}"
                           for outer, inner in zip(path, path[1:])
                           if outer["module"] == "python" and is_scene(outer["file"])))
for line in sorted(expected ^ found):
    print("missing:" if line in expected else "wrong:", line)
sys.exit(len(found) < int(sys.argv[2]) or not found <= expected)
