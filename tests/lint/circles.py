"""Checks that calls between parts point one way. A part is the files directly in one folder, in or under FOLDERS.

It reads the symbols that the objects define and use, so it sees a table or a function's address as it sees a call.
"""

import graphlib
import json
import re
import shlex
import subprocess
from collections import defaultdict
from pathlib import Path, PurePosixPath
from typing import NamedTuple


# Elsewhere a layer is one part, and a sub-folder shares the helpers of the files that call it.
FOLDERS = ("runtime/character/", "bindings/")


class Call(NamedTuple):
    caller: str
    symbol: str
    callee: str


def part_of(source):
    return str(PurePosixPath(source).parent)


def objects_of(root, build):
    """Each object file in FOLDERS, with its source's name. A SIMD variant counts as the kernel that it includes."""
    objects = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        variant = re.fullmatch(rf"{re.escape(str(build))}/(\w+)/wide/(.*\.c)\.\w+\.c", entry["file"])
        source = "/".join(variant.groups()) if variant else entry["file"].removeprefix(f"{root}/")
        if source.startswith(FOLDERS):
            words = shlex.split(entry["command"])
            objects[str(Path(entry["directory"], words[words.index("-o") + 1]))] = source
    return objects


def calls_between_parts(objects):
    """The calls from one part to another, by (calling part, called part)."""
    listing = subprocess.run(["nm", "--portability", "--print-file-name", "--extern-only", *objects],
                             check=True, capture_output=True, text=True).stdout
    defined, used = {}, set()
    for path, symbol, kind in re.findall(r"^(.*): (\S+) (\w)", listing, re.MULTILINE):
        if kind == "U":
            used.add((objects[path], symbol))
        else:
            defined[symbol] = objects[path]
    calls = defaultdict(list)
    for caller, symbol in sorted(used):
        if symbol in defined and part_of(caller) != part_of(defined[symbol]):
            calls[part_of(caller), part_of(defined[symbol])].append(Call(caller, symbol, defined[symbol]))
    return calls


def find_circles(calls):
    """Yields circles as lists of edges. Each loses its edge of fewest calls before the search goes on."""
    edges = set(calls)
    while True:
        sorter = graphlib.TopologicalSorter()
        for caller, callee in sorted(edges):
            sorter.add(callee, caller)
        try:
            sorter.prepare()
            return
        except graphlib.CycleError as error:
            parts = error.args[1]
        circle = list(zip(parts, parts[1:]))
        yield circle
        edges.remove(min(circle, key=lambda edge: len(calls[edge])))


def describe(circle, calls):
    lines = ["a circle of calls: " + " -> ".join([caller for caller, _ in circle] + [circle[0][0]])]
    for edge in circle:
        call, *others = calls[edge]
        more = f" (and {len(others)} more)" if others else ""
        lines.append(f"  {call.caller} uses {call.symbol} of {call.callee}{more}")
    return "\n".join(lines)


def problems_in(objects, files):
    """The circles that pass through the part of any of the files."""
    parts, calls = set(map(part_of, files)), calls_between_parts(objects)
    return [describe(circle, calls) for circle in find_circles(calls) if any(caller in parts for caller, _ in circle)]
