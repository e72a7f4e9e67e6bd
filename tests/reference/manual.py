#!/usr/bin/env python3
"""Prints the reference manual, made from the LuaLS definitions. `./dev reference` saves it."""

import re

from definitions import Alias, Class, Function, read_all, read_module

INTRODUCTION = """# Reference

This page is generated from the definitions in `scripts/types`, and from the modules in `scripts`, by `./dev reference`.
`sinew new` puts the definitions in a project, where an editor with the Lua language server shows them as you type.

- Units are metres, kilograms, seconds and radians. Space is right-handed with Y up, and characters face +Z.
- Wherever a `vec3` or a `quat` is taken, `{ x, y, z }` or `{ x, y, z, w }` works too.
- An unknown key, property, event, clip, joint or state is an error that names the nearest valid one. So are NaN, infinity
  and numbers out of range. A refused call changes nothing.
- A `?` or square brackets mark what may be left out.
"""

# Files that are not named here follow, in alphabetical order.
ORDER = ["game", "tasks", "objects", "maths", "physics", "model", "scene", "machine", "character", "navigation", "input", "camera", "gfx", "looks",
         "audio", "debug", "storage", "test"]

MODULES = ["tween", "timer", "menu", "steering", "locomotion"]


def short(kind):
    return kind.replace("sinew.", "")


def cell(text):
    return text.replace("|", "\\|").replace("\n", " ")


def table(heading, rows):
    if not rows:
        return []
    lines = [f"| {heading} | type | meaning |", "| --- | --- | --- |"]
    return ["\n".join(lines + [f"| {name} | `{cell(short(value.type))}` | {cell(value.text)} |" for name, value in rows])]


def describe_class(item):
    if item.name == "sinew" and not item.fields:
        return []
    parts = [f"### {item.table or short(item.name)}", item.text]
    if item.parents:
        parts.append("It has all that " + " and ".join(f"`{short(name)}`" for name in item.parents) + " has.")
    return parts + table("field", [(f"`{value.name}`", value) for value in item.fields])


def describe_alias(item):
    parts = [f"### {short(item.name)}", item.text, item.type and f"`{short(item.type)}`"]
    choices = (f"- `{short(choice.type)}`" + (f": {choice.text}" if choice.text else "") for choice in item.choices)
    return parts + ["\n".join(choices)]


def describe_function(item, tables):
    names = (f"[{value.name[:-1]}]" if value.name.endswith("?") else value.name for value in item.parameters)
    owner = f"{short(item.owner)}:" if item.is_method else f"{tables.get(item.owner, item.owner)}."
    rows = [(f"`{value.name}`", value) for value in item.parameters]
    rows += [(f"returns `{value.name}`" if value.name else "returns", value) for value in item.results]
    forms = (re.sub(r"^fun\((self: [\w.]+(, )?)?", "(", form) for form in item.overloads)
    return [f"#### `{owner}{item.name}({', '.join(names)})`", item.text, *table("", rows),
            "\n".join(f"- `{item.name}{short(form)}`" for form in forms)]


def write():
    files = read_all()
    names = sorted(files, key=lambda name: ORDER.index(name) if name in ORDER else len(ORDER))
    tables = {item.name: item.table for items in files.values() for item in items if isinstance(item, Class) and item.table}
    describe = {Class: describe_class, Alias: describe_alias, Function: lambda item: describe_function(item, tables)}
    parts = [INTRODUCTION.strip(), " · ".join(f"[{name.capitalize()}](#{name})" for name in names + MODULES)]
    for name in names:
        parts.append(f"## {name.capitalize()}")
        parts += [part for item in files[name] for part in describe[type(item)](item)]
    for name in MODULES:
        summary, items = read_module(name)
        parts += [f"## {name.capitalize()}", f'`local {name} = require("sinew.{name}")`', summary]
        parts += [part for item in items for part in describe[type(item)](item)]
    return "\n\n".join(part for part in parts if part) + "\n"


if __name__ == "__main__":
    print(write(), end="")
