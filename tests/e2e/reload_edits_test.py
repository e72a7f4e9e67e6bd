"""Edits that people make to a running game, and what each should come to.

A row gives the game, the edits of one save, and an expression with its value afterwards. The game runs three
ticks before the save, then `setup`, and `ticks` more after it. Unless a row says `warns`, the save is silent.
"""

from dataclasses import dataclass

from live_game import LiveTest
from support import main


@dataclass
class Edit:
    name: str
    files: object  # the text of main.lua, or texts by file name
    changes: list  # (old, new) or (old, new, file name)
    expression: str
    expected: str
    setup: str = ""
    ticks: int = 0
    warns: str = ""


HOOKS = """
    hooks = {}
    local function on(name, handler) hooks[#hooks + 1] = handler end
    function results() local all = {} for i, hook in ipairs(hooks) do all[i] = hook() end return table.concat(all, ",") end
"""

ENEMY = {
    "enemy.lua": """
        local Enemy = { speed = 5 }
        Enemy.__index = Enemy
        function Enemy.new(hp) return setmetatable({ hp = hp }, Enemy) end
        function Enemy:hit() return self.hp - 1 end
        return Enemy
    """,
    "main.lua": """
        local Enemy = require("enemy")
        local hit = Enemy.hit
        function sinew.load() orc = Enemy.new(10) end
        function held() return hit(orc) end
    """,
}

BUS = {"bus.lua": """
    local bus = { list = {}, set = {} }
    function bus.emit()
      local all = {}
      for _, listener in ipairs(bus.list) do all[#all + 1] = (type(listener) == "table" and listener.call or listener)() end
      for listener in pairs(bus.set) do all[#all + 1] = listener() end
      return table.concat(all, ",")
    end
    return bus
"""}

COUNTER = """
    local STEP = 1
    local count = 0
    function sinew.update() count = count + STEP end
    function get() return count end
"""

FUNCTIONS = [
    Edit("the body of update", COUNTER, [("count + STEP", "count + 10")], "get()", "13", ticks=1),
    Edit("a callback written in load keeps its variables", HOOKS + """
        function sinew.load()
          local n = 0
          on("a", function() n = n + 1 return n end)
        end""", [("n + 1", "n + 100")], "results()", "101", setup="results()"),
    Edit("a function is inserted before its neighbours", HOOKS + """
        function sinew.load()
          on("a", function() return "a" end)
          on("b", function() return "b" end)
        end""", [('on("a"', 'on("z", function() return "z" end) on("a"'), ('return "b"', 'return "B"')], "results()", "a,B"),
    Edit("two callbacks are reordered and both edited", HOOKS + """
        function sinew.load()
          on("a", function() return 1 end)
          on("b", function() return 2 end)
        end""", [('"a", function() return 1', '"b", function() return 20'), ('"b", function() return 2 ', '"a", function() return 10 ')],
         "results()", "10,20"),
    Edit("a callback in use is deleted", HOOKS + """
        function sinew.load()
          on("a", function() return "a" end)
          on("b", function() return "b" end)
        end""", [('on("a", function() return "a" end)', "")], "results()", "a,b", warns='on("a") keeps its old code'),
    Edit("twins that are both edited keep their own code", HOOKS + """
        function sinew.load()
          on("x", function() return 1 end)
          on("x", function() return 2 end)
        end""", [("return 1", "return 30"), ("return 2", "return 40")], "results()", "1,2", warns="keeps its old code"),
    Edit("one twin is deleted and another is added", HOOKS + """
        function sinew.load()
          on("x", function() return 1 end)
          on("x", function() return 2 end) --
        end""", [('on("x", function() return 1 end)', ""), ("--", 'on("x", function() return 3 end)')], "results()", "1,2",
         warns="keeps its old code"),
    Edit("a callback is edited along with a number in its call", HOOKS + "function sinew.load() on(1, function() return 10 end) end",
         [("on(1, function() return 10", "on(2, function() return 20")], "results()", "20"),
    Edit("one of two twins is edited", HOOKS + """
        function sinew.load()
          on("x", function() return 1 end)
          on("x", function() return 2 end)
        end""", [("return 2", "return 40")], "results()", "1,40"),
    Edit("a held function is renamed", """
        local RATE = 2
        local function double(x) return x * RATE end
        function sinew.load() held = double end""", [("double(x)", "scale(x)"), ("= double", "= scale"), ("= 2", "= 3")], "held(5)", "15"),
    Edit("two functions swap their bodies", """
        local function a() return "first" end
        local function b() return "second" end
        function sinew.load() held = { a, b } end""", [('"first"', '"SECOND"'), ('"second"', '"first"'), ("SECOND", "second")],
         "held[1](), held[2]()", "second first"),
    Edit("a callback captures a file-level local for the first time", """
        local score = 0
        function sinew.update() score = score + 1 end
        function sinew.load() held = function() return 0 end end""", [("return 0", "return score")], "held()", "4", ticks=1),
    Edit("a callback captures a local that is new", "function sinew.load() held = function() return 0 end end",
         [("function sinew", "local BONUS = 7 function sinew"), ("return 0", "return BONUS")], "held()", "7"),
    Edit("a callback uses a global for the first time", "function sinew.load() held = function() return 0 end end",
         [("return 0", "return math.max(1, 2)")], "held()", "2"),
    Edit("a callback captures a local that its sibling holds", """
        local function make(n)
          local hits = 0
          return { hit = function() hits = hits + 1 return n end, ask = function() return hits end }
        end
        function sinew.load() a, b = make(10), make(20) b.hit() end""", [("return hits end", "return hits + n end")], "a.ask(), b.ask()", "10 21"),
    Edit("a callback captures a local that nothing holds", """
        function sinew.load()
          local lost = 5
          held = function() return 0 end
        end""", [("return 0", "return lost")], "held()", "0", warns="'lost', a local of a call that has finished; try :rerun"),
    Edit("a callback does not borrow from another turn of a loop", """
        function sinew.load()
          held = {}
          for i = 1, 2 do
            if i == 1 then first = function() return i end end
            held[i] = function() return 0 end
          end
        end""", [("return 0", "return i")], "held[2]()", "0", warns="'i'"),
    Edit("a local of load is moved to the top level", """
        function sinew.load()
          local speed = 1
          held = function() return speed end
        end""", [("local speed = 1", ""), ("function sinew", "local speed = 2 function sinew")], "held()", "2"),
    Edit("each closure of a factory keeps its own variables", """
        local function counter(n) return function() n = n + 1 return n end end
        function sinew.load() a, b = counter(0), counter(50) end""", [("n + 1", "n + 2")], "a(), b()", "2 52"),
    Edit("a method in a metatable", ENEMY, [("hp - 1", "hp - 4", "enemy.lua")], "orc:hit(), held()", "6 6"),
    Edit("a method is added to a class", ENEMY, [("return Enemy", "function Enemy:heal() return self.hp + 5 end return Enemy", "enemy.lua")],
         "orc:heal()", "15"),
    Edit("a method is removed", ENEMY, [("function Enemy.new(hp) return setmetatable({ hp = hp }, Enemy) end", "", "enemy.lua")], "orc.new", "nil"),
    Edit("a module's own name for itself changes", ENEMY,
         [("Enemy", "Foe", "enemy.lua")] * 7 + [("speed = 5", "speed = 6", "enemy.lua")],
         "orc.speed, getmetatable(require('enemy').new(1)) == getmetatable(orc)", "6 true"),
    Edit("a function that is a key keeps its place", """
        local function a() return "a" end
        function sinew.load() set = { [a] = 1, [function() return "b" end] = 2 } end
        function all() local s = "" for f, n in pairs(set) do s = s .. f() .. n end return s end""", [('"a"', '"A"')], "all()", "A1b2"),
    Edit("a waiting task calls new code", """
        local function value() return 1 end
        function sinew.load() sinew.task(function() local f = value while true do seen = f() sinew.wait_ticks(1) end end) end""",
         [("return 1", "return 2")], "seen", "2", ticks=1),
    Edit("the body of a waiting task", """
        local function patrol() while true do seen = 1 sinew.wait_ticks(1) end end
        function sinew.load() task = sinew.task(patrol) end""", [("seen = 1", "seen = 2")], "seen, task:restart() or seen", "1 2",
         ticks=1, warns="main.lua:1: function patrol keeps its old code: a call of it is suspended"),
    Edit("update is deleted", COUNTER, [("function sinew.update() count = count + STEP end", "")], "get()", "3", ticks=2),
    Edit("a constant that is compiled in", "local K <const> = 1 function sinew.load() held = function() return K end end",
         [("= 1", "= 2")], "held()", "2"),
]

VALUES = [
    Edit("a constant changes and a counter does not", COUNTER, [("STEP = 1", "STEP = 5")], "get()", "8", ticks=1),
    Edit("the first value of a counter", COUNTER, [("count = 0", "count = 100")], "get()", "100"),
    Edit("globals", "lives, speed = 3, 1 function sinew.update() lives = lives + 1 end", [("3, 1", "3, 2")], "lives, speed", "6 2"),
    Edit("a global that guards itself", "score = score or 0 function sinew.update() score = score + 1 end -- a", [("-- a", "-- b")], "score", "3"),
    Edit("a game that forbids new globals", 'n = 1 setmetatable(_G, { __newindex = function(_, name) error(name, 0) end })',
         [("n = 1", "n, m = 2, 3")], "n, m, pcall(function() typo = 1 end)", "2 3 false typo"),
    Edit("fields at any depth", """
        local state = { score = 0, tuning = { speed = 5 } }
        function sinew.load() kept, tuning = state, state.tuning end
        function sinew.update() state.score = state.score + 1 end
        function same() return kept == state and tuning == state.tuning end""", [("speed = 5", "speed = 8, jump = { height = 2 }")],
         "kept.score, tuning.speed, tuning.jump.height, same()", "3 8 2 true"),
    Edit("a field is deleted, and one that the game added stays", "t = { a = 1, b = 2 }", [(", b = 2", "")], "t.a, t.b, t.c", "1 nil 3", setup="t.c = 3"),
    Edit("an unchanged list keeps what the game did to it", "t = { 1, 2, name = 'a' }", [("'a'", "'b'")], "table.concat(t), t.name", "123 b", setup="t[3] = 3"),
    Edit("a changed list is replaced whole, in the same table", "t = { 1, 2, 3 }", [("2, 3", "5")], "table.concat(held), held == t", "15 true",
         setup="t[4] = 4 held = t"),
    Edit("the items of an unchanged list keep their state", "t = { { hp = 5 }, { hp = 6 } } -- a", [("-- a", "")], "t[1].hp, t[2] == held", "1 true",
         setup="t[1].hp = 1 held = t[2]"),
    Edit("a named table in a list", "hero = { speed = 1 } all = { hero }", [("= 1", "= 2")], "#all, all[1] == hero, hero.speed", "2 true 2", setup="all[2] = {}"),
    Edit("a variable is pointed at another table", "levels = { a = { n = 1 }, b = { n = 2 } } current = levels.a", [("= levels.a", "= levels.b")],
         "levels.a.n, levels.a.seen, current == levels.b, levels.b.seen", "1 true true nil", setup="levels.a.seen = true"),
    Edit("a variable that holds one of two functions", """
        local function idle() return "idle" end
        local function run() return "run" end
        mode = idle
        function sinew.load() mode = run end""", [('"run"', '"RUN"')], "mode()", "RUN"),
    Edit("vectors count by value", "a, b = sinew.vec3(1, 0, 0), sinew.vec3(1, 0, 0)", [("0), sinew.vec3(1", "0), sinew.vec3(2")], "a.x, b.x", "9.0 2.0",
         setup="a = sinew.vec3(9, 0, 0)"),
    Edit("false is a value", "local on = false function flip() on = not on return on end -- a", [("-- a", "")], "flip()", "false", setup="flip()"),
    Edit("a variable of a block", "do local n = 0 function bump() n = n + 1 return n end end", [("n + 1", "n + 10")], "bump()", "11", setup="bump()"),
    Edit("a table that refers to itself", "t = { n = 1 } t.me = t t[1] = t", [("n = 1", "n = 2")], "held == t.me, t[1] == t, t.n", "true true 2", setup="held = t"),
    Edit("random numbers and the clock are as they first were", {
        "noise.lua": "return math.random()",
        "main.lua": "require('noise') x, born = math.random(1e9), sinew.tick() first = x function sinew.update() math.random() end -- a"},
         [("first = x", "second = x")], "second == held, born", "true 0", setup="held = first"),
    Edit("fields that a file adds to another's table", {
        "hud.lua": "Game.Hud = { shown = 0 } Game.lives = 3 function Game.Hud.text() return 1 end",
        "main.lua": "Game = {} require('hud') function sinew.load() hud = Game.Hud hud.shown = 4 Game.lives = 2 end"},
         [("return 1 end", "return 2 end function Game.Hud.more() return 3 end", "hud.lua")], "hud.text(), hud.more(), Game.Hud.shown, Game.lives", "2 3 4 2"),
    Edit("a module and its user are saved together", {"config.lua": "return { speed = 1 }", "main.lua": "speed = require('config').speed * 1"},
         [("= 1", "= 5", "config.lua"), ("* 1", "* 2")], "speed", "10"),
    Edit("a module is required for the first time", {"extra.lua": "extra = { n = 1 }", "main.lua": "-- a"}, [("-- a", "require('extra')")], "extra.n", "1"),
    Edit("a file that returns early", {"m.lua": "local m = { n = 1 } do return m end", "main.lua": "m = require('m')"}, [("= 1", "= 2", "m.lua")], "m.n", "2"),
    Edit("listeners in another file's lists are not doubled", {**BUS, "main.lua": """
        bus = require("bus")
        local function named() return "n" end
        table.insert(bus.list, function() return "a" end)
        table.insert(bus.list, named)
        table.insert(bus.list, { call = function() return "r" end })
        bus.set[function() return "s" end] = true
        function sinew.load() table.insert(bus.list, function() return "load" end) end"""},
         [('"a"', '"A"'), ('"n"', '"N"'), ('"r"', '"R"'), ('"s"', '"S"')], "bus.emit()", "A,N,R,load,S"),
    Edit("sinew.reloaded is told the file", {"m.lua": "return 1", "main.lua": "require('m') function sinew.reloaded(path) told = path end"},
         [("1", "2", "m.lua")], "told, (require('m'))", "m.lua 2"),
]

LEVEL = """
    local physics = sinew.physics
    physics.configure{ gravity = { 0, 0, 0 } }
    wall = physics.body{ type = "static", shape = physics.box(1, 1, 1), position = { 9, 0, 0 } }
    ball = physics.body{ name = "ball", shape = physics.sphere(0.5), mass = 2, friction = 0.1, velocity = { 0, 0, 60 }, data = { hp = 3, rank = 1 } }
    door = physics.body{ shape = physics.box(1, 2, 0.1), position = { -9, 0, 0 } }
    hinge = physics.joint{ name = "hinge", type = "hinge", a = door, anchor = { -9, 0, 0 }, axis = { 0, 1, 0 }, limits = { -1, 1 } }
    function sinew.load() old = { wall = wall, ball = ball, door = door, hinge = hinge } extra = physics.body{ shape = physics.sphere(1), position = { 0, 50, 0 } } end
    function count() return #physics.bodies() end
"""
MOVED = "ball.position.z > 2.9"

CHAIN = """
    local physics = sinew.physics
    last = physics.body{ name = "first", shape = physics.sphere(0.2), position = { 0, 0, 0 } }
    start = last.position
    for _ = 1, 3 do
      local link = physics.body{ shape = physics.sphere(0.2), mass = 1, position = last:to_world{ 1, 0, 0 } }
      physics.joint{ type = "ball", a = last, b = link, anchor = link.position }
      last = link
    end
    last:apply_impulse{ 0, 0, 1 } -- a
"""

HERO = """
    local moves = sinew.state_machine("hero", {
      params = { speed = 0 },
      start = "idle",
      states = { idle = { clip = "idle" }, going = { clip = "walk" } },
      transitions = { { from = "idle", to = "going", when = function(self) return self.params.speed > 1 end } },
    })
    sinew.physics.body{ type = "static", shape = sinew.physics.box(50, 1, 50), position = { 0, -0.5, 0 } }
    local model = require("sinew.mannequin")
    hero = sinew.character{ name = "hero", model = model, machine = moves, color = "#f00" }
    function sinew.load() old, hero.params.speed = hero, 2 end
"""

OBJECTS = [
    Edit("a level that has not changed", LEVEL, [("function count", "\nfunction count")],
         f"count(), wall == old.wall, hinge == old.hinge, {MOVED}, sinew.hash() == hash", "4 true true true true", setup="hash = sinew.hash()"),
    Edit("a named body is updated in place", LEVEL, [("friction = 0.1", "friction = 0.9")], f"ball == old.ball, ball.friction, {MOVED}, count()", "true 0.9 true 4"),
    Edit("an option is left out", LEVEL, [("friction = 0.1,", "")], "ball == old.ball, ball.friction", "true 0.6"),
    Edit("a named body gets another shape", LEVEL, [("sphere(0.5)", "box(2, 2, 2)")],
         "ball == old.ball, ball.mass, #sinew.physics.overlap(sinew.physics.sphere(0.1), ball.position + sinew.vec3(0.9, 0.9, 0))", "true 2.0 1"),
    Edit("a body's data", LEVEL, [("rank = 1", "rank = 2")], "ball == old.ball, ball.data.hp, ball.data.rank", "true 1 2", setup="ball.data.hp = 1"),
    Edit("a body with no name is moved", LEVEL, [("{ 9, 0, 0 }", "{ 8, 0, 0 }")], "old.wall.alive, wall.position.x, count()", "false 8.0 4"),
    Edit("a body is added", LEVEL, [("wall =", "physics.body{ shape = physics.sphere(1), position = { 0, 9, 0 } } wall =")], "count(), wall == old.wall", "5 true"),
    Edit("a body is deleted, and one from load is left alone", LEVEL, [("wall = physics", "-- ")], "count(), old.wall.alive, extra.alive", "3 false true"),
    Edit("a named joint gets new limits", LEVEL, [("{ -1, 1 }", "{ -2, 2 }")], "hinge == old.hinge, hinge.limits[2]", "true 2.0"),
    Edit("a joint follows its body's replacement", LEVEL, [("box(1, 2, 0.1)", "box(1, 3, 0.1)")], "old.hinge.alive, hinge.a == door, door.alive", "false true true"),
    Edit("what the game destroyed stays destroyed", LEVEL + 'ball:on("contact", print)', [("function count", "\nfunction count")],
         "count(), ball == old.ball, ball.alive", "3 true false", setup="ball:destroy()"),
    Edit("bodies that share a name", """
        for i = 1, 3 do _G["c" .. i] = sinew.physics.body{ name = "crate", shape = sinew.physics.sphere(1), position = { i * 3, 0, 0 }, friction = 0.1 } end
        function sinew.load() old = c2 end""", [("0.1", "0.2"), ("i = 1", "i = 0")], "c2 == old, c2.friction, c2.position.y < 0, #sinew.physics.bodies()", "true 0.2 true 4"),
    Edit("a chain that is built from its links' positions", CHAIN, [("-- a", "")], "sinew.hash() == hash, last == old, start.y", "true true 0.0",
         setup="hash, old = sinew.hash(), last"),
    Edit("a kick at the top level is given again only when it changes", CHAIN, [("0, 0, 1 }", "0, 0, 5 }")], "last.velocity.z - speed > 4.9", "true",
         setup="speed = last.velocity.z"),
    Edit("the _xyz methods at the top level answer as they did, though the game has used them since",
         CHAIN + "    height = select(2, last:position_xyz())", [("-- a", "")], "height, last.position.y < 0", "0.0 true",
         setup="last:position_xyz()"),
    Edit("what is placed from a body follows it to its new place", CHAIN, [("{ 0, 0, 0 }", "{ 7, 0, 0 }")], "last.position.x, start.x", "10.0 7.0"),
    Edit("a tangle of tables in a body's data", """
        local all = {}
        for i = 1, 40 do all[i] = { all = all, hp = 1 } end
        ball = sinew.physics.body{ shape = sinew.physics.sphere(1) }
        ball.data = all[1] -- a""", [("-- a", "")], "ball.data.hp", "5", setup="ball.data.hp = 5"),
    Edit("a level in a scope", """
        level = sinew.scope()
        level:run(function() crate = sinew.physics.body{ shape = sinew.physics.sphere(1) } end) -- a
        function sinew.load() old = crate end""", [("-- a", "")], "crate == old, crate.alive, level:destroy() or crate.alive", "true true false"),
    Edit("a file's task is replaced", "n = 0 sinew.task(function() while true do sinew.wait_ticks(1) n = n + 1 end end)", [("n + 1", "n + 10")], "n", "22", ticks=3),
    Edit("a file's subscription is replaced", """
        local physics = sinew.physics
        local zone = physics.body{ type = "static", sensor = true, shape = physics.sphere(2) }
        n = 0
        zone:on("enter", function() n = n + 1 end)
        function sinew.reloaded() physics.body{ shape = physics.sphere(1) } end""", [("n + 1", "n + 10")], "n", "10", ticks=2),
    Edit("a binding is changed and another is removed", 'sinew.input.bind{ jump = { "space" }, fire = { "f" } }', [('"space" }, fire = { "f"', '"f"')],
         "sinew.input.down('jump'), select(2, pcall(sinew.input.down, 'fire')) == true", "true false", setup="sinew.input.press('f')", ticks=1),
    Edit("a state's clip changes under a character", HERO, [('"walk"', '"run"')], "hero == old, hero.state, hero.state_time > 0.03, hero.params.speed", "true going true 2.0"),
    Edit("the active state is renamed", HERO, [("going =", "walking ="), ('"going"', '"walking"'), ("> 1", "> 5")], "hero.state", "idle", ticks=1),
    Edit("a named character gets a new option", HERO, [("#f00", "#0f0")], "hero == old, #sinew.characters(), hero.state", "true 1 going"),
    Edit("a file's clip events are replaced", HERO + 'n = 0 model:add_event("walk", 0.3, "a") hero:on("event", function(_, name) if #name == 1 then heard = (heard or "") .. name end end)',
         [('"a")', '"b")')], "heard", "b", ticks=30),
]


class EditsTest(LiveTest):
    def check(self, edit):
        game = self.play(edit.files)
        game.do(":step 3", edit.setup)
        for change in edit.changes:
            game.edit(*change)
        said = game.do(":reload")
        if edit.warns:
            self.assertIn(edit.warns, said)
        else:
            self.assertEqual(said, "")
        self.assertEqual(game.do(f":step {edit.ticks}"), "")
        self.assertEqual(game.value(edit.expression), edit.expected)


for row in FUNCTIONS + VALUES + OBJECTS:
    setattr(EditsTest, "test_" + "_".join(row.name.replace(".", " ").split()), lambda self, row=row: self.check(row))

if __name__ == "__main__":
    main()
