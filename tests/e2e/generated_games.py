"""Random games of several files, and random edits to them, for reload_oracle_test.py.

A game is made of parts, each written in one common idiom. A part's state changes from the first tick, but its
`value` counts only from tick SAVE_TICK on. So a save at that tick can leave the game just as the edited one would be.
The parts in READ_BY_LOAD are the exception, and a save has to say so.
"""

import copy
from dataclasses import dataclass, field

SAVE_TICK = 6  # even, since a task that a save starts sits out that tick

LIBRARIES = {
    "game.lua": f"""
        local game = {{ totals = {{}} }}
        function game.add(name, n) game.totals[name] = (game.totals[name] or 0) + n end
        function game.score(name, n) if sinew.tick() >= {SAVE_TICK} then game.add(name, n) end end
        return game
    """,
    "bus.lua": """
        local bus, lists, sets = {}, {}, {}
        function bus.on(name, f) lists[name] = lists[name] or {} table.insert(lists[name], f) end
        function bus.join(name, f) sets[name] = sets[name] or {} sets[name][f] = true end
        function bus.emit(name)
          for _, f in ipairs(lists[name] or {}) do f() end
          for f in pairs(sets[name] or {}) do f() end
        end
        return bus
    """,
    "world.lua": """
        local world = { all = {}, count = 0 }
        function world.spawn(entity) world.count = world.count + 1 table.insert(world.all, entity) return entity end
        return world
    """,
    "class.lua": """
        local function declare(class, name, method)
          class.methods[name] = method
          for child in pairs(class.children) do
            if not child.declared[name] then declare(child, name, method) end
          end
        end
        return function(parent)
          local class = { methods = {}, declared = {}, children = {} }
          class.meta = { __index = class.methods }
          if parent then
            parent.children[class] = true
            for name, method in pairs(parent.methods) do class.methods[name] = method end
          end
          return setmetatable(class, {
            __newindex = function(_, name, method) class.declared[name] = true declare(class, name, method) end,
            __call = function() return setmetatable({}, class.meta) end,
          })
        end
    """,
}

# Each is a top level, then what it does in `load`, and in `update`. N is the part's name, V its value, X its local.
IDIOMS = {
    "constant": ("local X = V", "", 'game.score("N", X)'),
    "compiled constant": ("local X <const> = V", "", 'game.score("N", X)'),
    "counter": ("local X = 0", "", 'X = X + 1 game.score("N", X * V)'),
    "field": ("local X = { age = 0, tuning = { rate = V } }", "", 'X.age = X.age + 1 game.score("N", X.age * X.tuning.rate)'),
    "copy of a setting": ('local X = require("settings").N', "", 'game.score("N", X)'),
    "records": ('local X = { { name = "a", age = 0, rate = 1 }, { name = "b", age = 0, rate = V } }', "",
                'for _, item in ipairs(X) do item.age = item.age + 1 game.score("N", item.age * item.rate) end'),
    "object from load": ("local X", "X = { age = 0, act = function(self) self.age = self.age + 1 return self.age * V end }", 'game.score("N", X:act())'),
    "listener": ('bus.on("EVENT", function() game.score("N", V) end)', "", ""),
    "named listener": ('local function X() game.score("N", V) end bus.join("EVENT", X)', "", ""),
    "spawned": ('local X = world.spawn{ tag = "N", rate = V }', "", ""),
    "class": ("local X_base = class() function X_base:rate() return V end local X_class, X = class(X_base), nil", "X = X_class()",
              'game.score("N", X:rate())'),
    "task": ('sinew.task(function() while true do sinew.wait_ticks(1) game.score("N", V * (sinew.tick() % 2)) end end)', "", ""),
    "body": ('local X = sinew.physics.body{ name = "N", shape = sinew.physics.sphere(0.1), position = { PLACE, 0, 0 }, data = { rate = V } }', "",
             'game.score("N", X.data.rate * math.floor(X.position.y * 1000))'),
    "once": ('local X sinew.once(function() X = world.spawn{ tag = "N", rate = 1 } end)', "", 'game.score("N", X.rate * V)'),
    "literal in load": ("", 'game.add("N", V)', ""),
    "constant in load": ("local X = { size = V }", 'game.add("N", X.size)', ""),
    "constructor": ("local function X() return V end", 'game.add("N", X())', ""),
}
READ_BY_LOAD = ("literal in load", "constant in load", "constructor")
STATELESS = ("constant", "compiled constant", "copy of a setting", "listener", "named listener", "spawned", "task")

MAIN = """
    local game, bus, world = require("game"), require("bus"), require("world")
    local modules = {{ {early} }}
    function sinew.load()
      bus.on("tick", function() game.add("ticks", 1) end)
      world.spawn{{ tag = "from load", rate = 1 }}
      late = {{ {late} }}
      for _, list in ipairs {{ modules, late }} do
        for _, module in ipairs(list) do module.load() end
      end
    end
    function sinew.update()
      for _, list in ipairs {{ modules, late }} do
        for _, module in ipairs(list) do module.update() end
      end
      for _, entity in ipairs(world.all) do game.score(entity.tag, entity.rate) end
      bus.emit("tick")
      if sinew.tick() % 2 == 0 then bus.emit("beat") end
    end
    function digest()
      local all = {{ #sinew.physics.bodies(), #world.all }}
      for name, total in pairs(game.totals) do all[#all + 1] = name .. "=" .. total end
      return table.concat(all, " ")
    end
"""


@dataclass
class Part:
    idiom: str
    number: int
    value: int
    local: str
    event: str = "tick"

    def texts(self):
        words = {"EVENT": self.event, "PLACE": str(self.number), "N": f"part{self.number}", "V": str(self.value), "X": self.local}
        for text in IDIOMS[self.idiom]:
            for word, replacement in words.items():
                text = text.replace(word, replacement)
            yield text


@dataclass
class Module:
    name: str
    is_late: bool  # required by `load`
    parts: list = field(default_factory=list)
    blank_lines: int = 0

    def text(self):
        top, load, update = ("\n".join(lines) for lines in zip(("", "", ""), *(part.texts() for part in self.parts)))
        return ("\n" * self.blank_lines + 'local game, bus, world, class = require("game"), require("bus"), require("world"), require("class")\n'
                f"local M = {{}}\n{top}\nfunction M.load()\n{load}\nend\nfunction M.update()\n{update}\nend\nreturn M\n")


class Game:
    def __init__(self, chance):
        self.chance, self.part_count = chance, 0
        self.modules = [Module(f"module{i}", is_late=i > 0 and chance.random() < 0.3) for i in range(chance.randint(1, 4))]
        for module in self.modules:
            module.parts = [self.new_part(list(IDIOMS)) for _ in range(chance.randint(2, 7))]

    def new_part(self, idioms):
        self.part_count += 1
        return Part(self.chance.choice(idioms), self.part_count, self.chance.randint(1, 9), f"thing{self.part_count}")

    def files(self):
        early, late = (", ".join(f'(require("{module.name}"))' for module in self.modules if module.is_late == is_late) for is_late in (False, True))
        settings = "".join(f"part{part.number} = {part.value},\n" for module in self.modules for part in module.parts if part.idiom == "copy of a setting")
        return {**LIBRARIES, "settings.lua": f"return {{\n{settings}}}", "main.lua": MAIN.format(early=early, late=late),
                **{f"{module.name}.lua": module.text() for module in self.modules}}

    def edited(self, count):
        """Returns a copy with some edits, their names, and whether `load` would do something else after them."""
        game, names, touches_load = copy.copy(self), [], False
        game.modules = copy.deepcopy(self.modules)
        chance = game.chance
        while len(names) < count:
            module = chance.choice(game.modules)
            part = chance.choice(module.parts)
            edit = chance.choice(("value", "value", "value", "rename", "add", "remove", "move", "event", "rename the file", "blank line"))
            if edit == "value":
                part.value += chance.randint(1, 9)
                touches_load |= part.idiom in READ_BY_LOAD
            elif edit == "rename" and not names:  # with a new place or value too, it would be another variable
                part.local, count = part.local.replace("thing", "object"), 1
            elif edit == "add":
                part = game.new_part(STATELESS)
                module.parts.insert(chance.randint(0, len(module.parts)), part)
            elif edit == "remove" and part.idiom in STATELESS and len(module.parts) > 1:
                module.parts.remove(part)
            elif edit == "move" and not IDIOMS[part.idiom][1]:
                module.parts.remove(part)
                module.parts.insert(chance.randint(0, len(module.parts)), part)
            elif edit == "event" and "listener" in part.idiom:
                part.event = "beat" if part.event == "tick" else "tick"
            elif edit == "rename the file" and not module.is_late:
                module.name += "b"
            elif edit == "blank line":
                module.blank_lines += 1
            else:
                continue
            names.append(f"{edit}: {part.idiom} {part.number} in {module.name}")
        return game, names, touches_load
