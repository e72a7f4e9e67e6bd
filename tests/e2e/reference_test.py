"""The type definitions say what the bindings have, no more and no less, and the reference is made from them."""

import re
import sys
from collections import defaultdict

from support import SOURCE, SinewTest, main

sys.path.append(str(SOURCE / "tests/reference"))
import manual  # noqa: E402
from definitions import Class, Function, read_all  # noqa: E402

LIST_MEMBERS = """
    local function list(owner, members)
      for name in pairs(members) do print(owner, name) end
    end
    sinew.test("lists", function(t)
      for owner, members in pairs(debug.getregistry()["sinew.members"]) do list(owner, members) end
      list("sinew", sinew)
      for name, value in pairs(sinew) do
        if type(value) == "table" then list("sinew." .. name, value) end
      end
      list("test", t)
    end)
"""

CALLBACKS = {"load", "update", "draw", "reloaded", "quitting"}
# Where a class is not called what the bindings call its objects.
CLASS_NAMES = {"ik": "sinew.Goal", "state_machine": "sinew.Machine"}

ITEMS = [item for items in read_all().values() for item in items]
CLASSES = [item for item in ITEMS if isinstance(item, Class)]
FUNCTIONS = [item for item in ITEMS if isinstance(item, Function)]


def own_fields(item):
    return {value.name.rstrip("?") for value in item.fields if not value.name.startswith("[")}


def members_of(name):
    found = {item.name for item in FUNCTIONS if item.owner == name}
    for item in CLASSES:
        if item.name == name:
            found = found.union(own_fields(item), *map(members_of, item.parents))
        if item.table and item.table.rpartition(".")[0] == name:
            found.add(item.table.rpartition(".")[2])
    return found


def class_for(owner):
    tables = {item.table: item.name for item in CLASSES}
    return tables.get(owner) or CLASS_NAMES.get(owner) or "sinew." + re.sub("[ _]", "", owner.title())


class Reference(SinewTest):
    def bound_members(self):
        bound = defaultdict(set)
        for line in self.sinew("test", self.write("list_test.lua", LIST_MEMBERS)).stdout.splitlines():
            if "\t" in line:
                owner, name = line.split("\t")
                bound[class_for(owner)].add(name)
        bound["sinew"] |= CALLBACKS
        for name in ("sinew.Motor", "sinew.JointSpring"):  # views of a joint's options, typed as the options are
            bound[name].discard("kind")
        return bound

    def test_functions_and_properties_agree_with_the_bindings(self):
        bound = self.bound_members()
        faults = []
        for name, members in bound.items():
            faults += [f"{name}.{member} has no definition" for member in sorted(members - members_of(name))]
            faults += [f"{name}.{member} is not bound" for member in sorted(members_of(name) - members)]
        bases = {parent for item in CLASSES for parent in item.parents}
        faults += [f"{name} is not bound" for name in {item.owner for item in FUNCTIONS} - set(bound) - bases]
        self.assertFalse(faults, "\n" + "\n".join(faults))

    def test_options_agree_with_the_bindings(self):
        """Option tables are static in C, so this goes by their names alone."""
        code = "".join(path.read_text() for path in SOURCE.glob("bindings/**/*.[ch]"))
        defined = set().union(*map(own_fields, CLASSES))
        self.assertEqual(set(re.findall(r'\{\s*"(\w+)",\s*&\w+,\s*\w+\(', code)) - defined, set())
        in_scenes = set(re.findall(r"(\w+)(?:,| =)", (SOURCE / "scripts/scene.lua").read_text()))  # made in Lua
        self.assertEqual(defined - set(re.findall(r'(?:"|_OPTION\()(\w+)[",]', code)) - set("xyzw") - in_scenes, set())

    def test_everything_is_described(self):
        bare = [f"{item.owner}.{item.name}" for item in FUNCTIONS if not item.text]
        bare += [f"{item.name}.{value.name}" for item in CLASSES for value in item.fields if not value.text]
        self.assertFalse(bare, "\n" + "\n".join(bare))

    def test_every_function_of_the_modules_is_in_the_reference(self):
        for module in manual.MODULES:
            script = self.write("main.lua", f'for name in pairs(require("sinew.{module}")) do print(name) end')
            described = {item.name.rpartition(".")[2] for item in manual.read_module(module)[1] if item.text}
            bound = set(self.sinew(script, "--headless", "--ticks", 0).stdout.split())
            self.assertTrue(bound)
            self.assertEqual(bound - described, set(), module)

    def test_the_reference_is_up_to_date(self):
        self.assertTrue((SOURCE / "docs/reference.md").read_text() == manual.write(), "run ./dev reference")


if __name__ == "__main__":
    main()
