"""Reads the LuaLS definitions in scripts/types."""

import re
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "scripts/types"


@dataclass
class Value:
    """A field, a parameter or a result."""
    name: str
    type: str
    text: str


@dataclass
class Function:
    owner: str  # a class, or a table such as "sinew.physics"
    name: str
    is_method: bool
    parameters: list
    results: list
    overloads: list
    text: str


@dataclass
class Class:
    name: str
    parents: list
    text: str
    fields: list = field(default_factory=list)
    table: str = None  # such as "sinew.physics", if it describes one


@dataclass
class Alias:
    name: str
    type: str
    text: str
    choices: list = field(default_factory=list)


def split_type(text):
    """Splits "fun(a: b): c | d the rest" after the type."""
    depth, quote = 0, None
    for i, letter in enumerate(text):
        if quote or letter in "\"'":
            quote = letter if not quote else None if letter == quote else quote
        elif letter in "([{<":
            depth += 1
        elif letter in ")]}>":
            depth -= 1
        elif letter == " " and depth == 0 and text[i - 1] not in ":|," and text[i + 1:i + 2] != "|":
            return text[:i], text[i + 1:]
    return text, ""


def read_named(text):
    name, rest = split_type(text)
    kind, description = split_type(rest)
    return Value(name, kind, description.removeprefix("# "))


def read_result(text):
    kind, rest = split_type(text)
    name, _, description = ("", "", rest[1:].strip()) if rest.startswith("#") else rest.partition(" ")
    return Value(name, kind, description.removeprefix("# "))


class Reader:
    """Gathers comments until the line that they are about."""

    def __init__(self):
        self.items, self.classes_by_variable = [], {}
        self.clear()

    def clear(self):
        self.text, self.parameters, self.results, self.overloads = [], [], [], []
        self.current = self.described = None

    def take_text(self):
        text, self.text = "\n".join(self.text).strip(), []
        return text

    def read_tag(self, tag, rest):
        self.described = None
        if tag == "class":
            name, _, parents = re.sub(r"^\(\w+\) ", "", rest).partition(":")
            self.current = Class(name.strip(), re.findall(r"[\w.]+", parents), self.take_text())
            self.items.append(self.current)
        elif tag == "alias":
            name, _, kind = rest.partition(" ")
            kind, text = split_type(kind)
            self.current = Alias(name, kind, self.take_text() or text)
            self.items.append(self.current)
        elif tag == "field":
            value = read_named(rest)
            value.text = f"{self.take_text()} {value.text}".strip()
            if value.name not in ("package", "private", "protected"):
                self.current.fields.append(value)
        elif tag in ("param", "return"):
            self.described = read_named(rest) if tag == "param" else read_result(rest)
            (self.parameters if tag == "param" else self.results).append(self.described)
        elif tag == "overload":
            self.overloads.append(split_type(rest)[0])

    def read_code(self, line):
        if match := re.match(r"function ([\w.]+)([.:])(\w+)\(", line):
            owner = self.classes_by_variable.get(match[1], match[1])
            self.items.append(Function(owner, match[3], match[2] == ":", self.parameters, self.results, self.overloads,
                                       self.take_text()))
        elif match := re.match(r"(local )?([\w.]+) = ", line):
            if not self.current:
                self.current = Class(match[2], [], self.take_text())
                self.items.append(self.current)
            self.classes_by_variable[match[2]] = self.current.name
            self.current.table = None if match[1] else match[2]
        self.clear()

    def read_line(self, line):
        if match := re.match(r"---@(\w+) *(.*)", line):
            self.read_tag(*match.groups())
        elif line.startswith("---|"):
            choice, text = split_type(line[4:].strip())
            self.current.choices.append(Value("", choice, text.removeprefix("# ")))
        elif line.startswith("---") and self.described:
            self.described.text += " " + line[3:].strip()
        elif line.startswith("---"):
            self.text.append(line[3:])
        else:
            self.read_code(line)


def read_file(path):
    reader = Reader()
    for line in path.read_text().splitlines():
        reader.read_line(line)
    return reader.items


def read_all(folder=FOLDER):
    """The classes, aliases and functions of each file, by the file's name."""
    return {path.stem: read_file(path) for path in sorted(folder.glob("*.lua"))}


def read_module(name):
    """The opening comment of a module in scripts/, and what it describes. Its plain variables are left out."""
    path = FOLDER.parent / f"{name}.lua"
    summary = path.read_text().partition("\n")[0].removeprefix("-- ")
    return summary, [item for item in read_file(path) if isinstance(item, Function) or item.text]
