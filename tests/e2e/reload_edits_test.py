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
    changes: list  # (old, new) or (old, new, file name); with no old text, a whole file, or with none at all, its deletion
    expression: str
    expected: str
    setup: str = ""
    ticks: int = 0
    warns: str = ""
    says: str = ""  # part of the line that sums up the save
    omits: str = ""  # part of neither that line nor a warning


LOAD_EDITED = "sinew.load has changed, but does not run again: :rerun"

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
        end""", [('on("a"', 'on("z", function() return "z" end) on("a"'), ('return "b"', 'return "B"')], "results()", "a,B", warns=LOAD_EDITED),
    Edit("two callbacks are reordered and both edited", HOOKS + """
        function sinew.load()
          on("a", function() return 1 end)
          on("b", function() return 2 end)
        end""", [('"a", function() return 1', '"b", function() return 20'), ('"b", function() return 2 ', '"a", function() return 10 ')],
         "results()", "10,20", warns=LOAD_EDITED),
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
         [("on(1, function() return 10", "on(2, function() return 20")], "results()", "20", warns=LOAD_EDITED),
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
        end""", [("local speed = 1", ""), ("function sinew", "local speed = 2 function sinew")], "held()", "2", warns=LOAD_EDITED),
    Edit("each closure of a factory keeps its own variables", """
        local function counter(n) return function() n = n + 1 return n end end
        function sinew.load() a, b = counter(0), counter(50) end""", [("n + 1", "n + 2")], "a(), b()", "2 52"),
    Edit("a method in a metatable", ENEMY, [("hp - 1", "hp - 4", "enemy.lua")], "orc:hit(), held()", "6 6"),
    Edit("a method is added to a class", ENEMY, [("return Enemy", "function Enemy:heal() return self.hp + 5 end return Enemy", "enemy.lua")],
         "orc:heal()", "15"),
    Edit("a method is removed", ENEMY, [("function Enemy.new(hp) return setmetatable({ hp = hp }, Enemy) end", "", "enemy.lua")], "orc.new", "nil",
         warns="sinew.load ran with the old Enemy.new"),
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
         [("return 1", "return 2")], "seen", "2", ticks=1, warns="sinew.load ran with the old value"),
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
    Edit("the first value of a counter", COUNTER, [("count = 0", "count = 100")], "get()", "100",
         warns="count is reset from 3"),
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
         setup="t[4] = 4 held = t",
         warns="t is reset"),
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

PUPPET = """
    local function post(name, x) return sinew.physics.body{ name = name, type = "static", shape = sinew.physics.sphere(0.01), position = { x, 1.3, 0.3 } } end
    local near, far = post("near", -0.25), post("far", -0.5)
    local moves = sinew.state_machine("puppet", { states = { go = { clip = "strafe_left", mirror = false, root_motion = { travel = true } } } })
    hero = sinew.character{ name = "hero", model = require("sinew.mannequin"), machine = moves, controller = false }
    reach = hero:ik{ tip = "hand_r", target = { near, offset = { 0, 0, 0 } } }
    arm = hero:spring{ root = "upper_arm_l", max_angle = 0.5 }
    function sinew.load() old = hero end
"""

OBJECTS = [
    Edit("what a goal follows", PUPPET, [("{ near, offset = { 0,", "{ far, offset = { 0.125,")], "hero == old, reach.target.x", "true -0.375", ticks=1),
    Edit("the body that a goal follows moves", PUPPET, [("-0.25", "-0.125")], "reach.target.x", "-0.125", ticks=1),
    Edit("the body that a goal follows is made anew", PUPPET, [('"near", -0.25', '"nearer", -0.125')], "reach.target.x", "-0.125", ticks=1),
    Edit("a goal gets a rotation", PUPPET, [('"hand_r",', '"hand_r", rotation = sinew.quat(),')], "select(2, hero:joint('hand_r')):angle_to(sinew.quat()) < 1e-3", "true", ticks=1),
    Edit("a spring's angle", PUPPET, [("max_angle = 0.5", "max_angle = 0.25")], "arm.max_angle", "0.25"),
    Edit("a state is mirrored", PUPPET, [("mirror = false", "mirror = true")], "hero == old, hero.position.x > 0, hero.velocity.x < 0", "true true true", ticks=1),
    Edit("a state's travel is discarded", PUPPET, [("travel = true", "travel = false")], "hero.position.x > 0, hero.velocity.x == 0", "true true", ticks=1),
    Edit("a level that has not changed", LEVEL, [("function count", "\nfunction count")],
         f"count(), wall == old.wall, hinge == old.hinge, {MOVED}, sinew.hash() == hash", "4 true true true true", setup="hash = sinew.hash()"),
    Edit("a named body is updated in place", LEVEL, [("friction = 0.1", "friction = 0.9")], f"ball == old.ball, ball.friction, {MOVED}, count()", "true 0.9 true 4"),
    Edit("an option is left out", LEVEL, [("friction = 0.1,", "")], "ball == old.ball, ball.friction", "true 0.6"),
    Edit("a named body gets another shape", LEVEL, [("sphere(0.5)", "box(2, 2, 2)")],
         "ball == old.ball, ball.mass, #sinew.physics.overlap(sinew.physics.sphere(0.1), ball.position + sinew.vec3(0.9, 0.9, 0))", "true 2.0 1"),
    Edit("a body's data", LEVEL, [("rank = 1", "rank = 2")], "ball == old.ball, ball.data.hp, ball.data.rank", "true 1 2", setup="ball.data.hp = 1"),
    Edit("a body with no name is moved", LEVEL, [("{ 9, 0, 0 }", "{ 8, 0, 0 }")], "old.wall.alive, wall.position.x, count()", "false 8.0 4",
         warns="sinew.load ran with the old wall"),
    Edit("a body is added", LEVEL, [("wall =", "physics.body{ shape = physics.sphere(1), position = { 0, 9, 0 } } wall =")], "count(), wall == old.wall", "5 true"),
    Edit("a body is deleted, and one from load is left alone", LEVEL, [("wall = physics", "-- ")], "count(), old.wall.alive, extra.alive", "3 false true",
         warns="sinew.load ran with the old wall"),
    Edit("a named joint gets new limits", LEVEL, [("{ -1, 1 }", "{ -2, 2 }")], "hinge == old.hinge, hinge.limits[2]", "true 2.0"),
    Edit("a joint follows its body's replacement", LEVEL, [("box(1, 2, 0.1)", "box(1, 3, 0.1)")], "old.hinge.alive, hinge.a == door, door.alive", "false true true",
         warns="sinew.load ran with the old door, hinge"),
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

ORCS = """
    enemies = {
      { name = "orc", hp = 9, speed = 1 },
      { name = "bat", hp = 9, speed = 2 },
    }
    function sinew.update() for _, enemy in ipairs(enemies) do enemy.hp = enemy.hp - 1 end end
    function show() local all = {} for i, e in ipairs(enemies) do all[i] = (e.name or "") .. e.hp .. "/" .. e.speed end return table.concat(all, ",") end
"""
NAMELESS = ORCS.replace('name = "orc", ', "").replace('name = "bat", ', "")

RECORDS = [
    Edit("a field of a record", ORCS, [("speed = 2", "speed = 3")], "show(), held == enemies[2]", "orc6/1,bat6/3 true", setup="held = enemies[2]",
         says="changed enemies[2].speed"),
    Edit("a record is put first", ORCS, [('{ name = "orc"', '{ name = "rat", hp = 9, speed = 5 }, { name = "orc"')], "show()", "rat9/5,orc6/1,bat6/2"),
    Edit("a record is removed, and the game's own stays", ORCS, [('{ name = "orc", hp = 9, speed = 1 },', "")], "show()", "bat6/2,elf1/1",
         setup='enemies[3] = { name = "elf", hp = 1, speed = 1 }'),
    Edit("a record that the game removed stays removed", ORCS, [("speed = 2", "speed = 3")], "show()", "bat6/3", setup="_ = table.remove(enemies, 1) _ = nil"),
    Edit("a record is given another name", ORCS, [('"bat"', '"owl"')], "show()", "orc6/1,owl6/2"),
    Edit("records change places", ORCS, [('"orc", hp = 9, speed = 1', '"X"'), ('"bat", hp = 9, speed = 2', '"orc", hp = 9, speed = 1'),
                                         ('"X"', '"bat", hp = 9, speed = 2')], "show()", "bat1/2,orc6/1", setup="enemies[2].hp = 1"),
    Edit("records with no names", NAMELESS, [("speed = 2", "speed = 3")], "show()", "6/1,1/3", setup="enemies[2].hp = 1"),
    Edit("a nameless record is put first", NAMELESS, [("{ hp", "{ hp = 9, speed = 7 }, { hp")], "show()", "9/7,6/1,1/2", setup="enemies[2].hp = 1"),
    Edit("a cell of a grid", "grid = { { 1, 2 }, { 3, 4 } }", [("4", "5")], "grid[1][1], grid[2][2], held == grid[2]", "7 5 true",
         setup="grid[1][1], held = 7, grid[2]"),
    Edit("a menu's label and callback", 'menu = require("sinew.menu").new{ { "Play", function() return 1 end }, { "Quit", print } }',
         [('"Play", function() return 1', '"Go", function() return 2')], "menu[1][1], menu[1][2](), menu.selected", "Go 2 2", setup="menu.selected = 2"),
    Edit("the game has put another table in the top level's place", "local function new() return { hp = 5, speed = 1 } end hero = new() respawn = new",
         [("speed = 1", "speed = 2")], "hero.hp, hero.speed", "4 2", setup="hero = respawn() hero.hp = 4", warns="anything that new has already set up"),
]

RENAMES = [
    Edit("a local is renamed", COUNTER, [("count", "total")] * 4, "get()", "4", ticks=1, says="renamed count to total"),
    Edit("a local is renamed, and a function edited", COUNTER, [("count", "total")] * 4 + [("+ STEP", "+ 2 * STEP")], "get()", "5", ticks=1),
    Edit("a local that load set is renamed", "local p function sinew.load() p = { n = 7 } end function get() return p.n end",
         [("local p", "local hero"), ("p = {", "hero = {"), ("p.n", "hero.n")], "get()", "7"),
    Edit("a captured local of a finished call is renamed", "function make() local n = 0 return function() n = n + 1 return n end end",
         [("local n = 0 return function() n = n + 1 return n", "local k = 0 return function() k = k + 1 return k")], "held()", "2",
         setup="held = make() _ = held()"),
    Edit("a global is renamed", "score = 0 function sinew.update() score = score + 1 end", [("score", "points")] * 3, "points, score", "3 nil"),
    Edit("a field is renamed", "t = { hp = 9 } function sinew.update() t.hp = t.hp - 1 end", [("hp", "health")] * 3, "t.health, t.hp", "6 nil"),
    Edit("a local becomes a global", COUNTER, [("local count", "count")], "count", "4", ticks=1, says="moved count"),
    Edit("a global table becomes a local", "t = { n = 0 } function sinew.update() t.n = t.n + 1 end function get() return t.n end", [("t =", "local t =")], "get()", "3"),
    Edit("a local moves into a table", COUNTER, [("local count = 0", "local s = { count = 0 }"), ("count = count", "s.count = s.count"), ("return count", "return s.count")],
         "get()", "4", ticks=1),
    Edit("a held function and its counter move to a module", "local n = 0 local function bump() n = n + 1 return n end function get() return bump end",
         [("local n = 0 local function bump() n = n + 1 return n end", "local bump = require('m')"),
          (None, "local n = 0 local function bump() n = n + 10 return n end return bump", "m.lua")], "held()", "11", setup="held = get() _ = held()"),
    Edit("one local goes and an unlike one comes", COUNTER, [("local count = 0", "local lives = 3"), ("count = count + STEP", ""), ("count", "lives")],
         "get()", "3"),
]

WORLD = {
    "world.lua": """
        local world, next_id = { by_id = {}, log = {} }, 0
        function world.spawn(entity) next_id = next_id + 1 entity.id = next_id world.by_id[next_id] = entity return entity end
        function world.switch(scene) world.scene = scene end
        return world
    """,
    "main.lua": """
        world = require("world")
        local RATE = 1
        hero = world.spawn{ name = "hero", hp = 9 }
        world.switch("menu") -- more
        function sinew.update() hero.hp = hero.hp - RATE world.switch("play") if sinew.tick() == 1 then world.spawn{ name = "shot" } end end
    """,
}

EVENTS = {"events.lua": """
    local events, lists = {}, {}
    function events.on(name, f) lists[name] = lists[name] or {} table.insert(lists[name], f) end
    function events.emit(name) local all = "" for _, f in ipairs(lists[name] or {}) do all = all .. f() end return all end
    return events
""", "main.lua": """
    events = require("events")
    events.on("hit", function() return "a" end)
    events.on("hit", function() return "b" end)
    function sinew.load() events.on("hit", function() return "L" end) events.on("die", function() return "D" end) end
"""}

COINS = "coins = {} for i = 1, 3 do table.insert(coins, sinew.physics.body{ shape = sinew.physics.sphere(1), position = { 5 * i, 0, 0 } }) end"

EFFECTS = [
    Edit("calls into another module are not repeated", WORLD, [("RATE = 1", "RATE = 2")], "#world.by_id, world.scene, hero.hp", "2 play 6"),
    Edit("an argument of such a call", WORLD, [("hp = 9", "hp = 20")], "#world.by_id, world.by_id[1].hp", "2 20", says="reset hero.hp from 6 to 20",
         warns="hero.hp is reset from 6 to 20"),
    Edit("a call is added, and ids stay apart", WORLD, [("-- more", 'pet = world.spawn{ name = "pet" }')],
         "pet.id, world.by_id[3] == pet, world.by_id[2].name, world.spawn{}.id", "3 true shot 4"),
    Edit("a listener is removed from among others", EVENTS, [('events.on("hit", function() return "a" end)', "")], 'events.emit("hit")', "bL"),
    Edit("a listener is added before load's", EVENTS, [("function sinew", 'events.on("hit", function() return "c" end) function sinew')],
         'events.emit("hit")', "abcL"),
    Edit("listeners move to a list that load made", EVENTS, [('"hit"', '"die"')] * 2, 'events.emit("hit"), events.emit("die")', "L abD"),
    Edit("a task goes on", "n, K = 0, 1 sinew.task(function() for i = 1, 99 do n = i sinew.wait(0) end end)",
         [("0, 1", "0, 2")], "n", "6", ticks=2),
    Edit("a task that has read a setting starts again", "local C = { delay = 99 } sinew.task(function() sinew.wait(C.delay) n = 1 end)", [("99", "0.01")], "n", "1", ticks=2),
    Edit("a tween's goal", "o = { x = 0 } require('sinew.tween').to(o, { x = 1 }, 0.01)", [("x = 1", "x = 5")], "o.x", "5", ticks=3),
    Edit("a coroutine is made of something else", "local function of(k) return coroutine.wrap(function() while true do coroutine.yield(k) end end) end a, b = of(1), of(2)",
         [("of(2)", "of(3)")], "a == held, b()", "true 3", setup="held = a _ = b()"),
    Edit("a body is made before others of the same shape", COINS, [("1, 3", "0, 3")], "#coins, coins[2] == held", "4 true", setup="held = coins[1]", says="made 1 body"),
    Edit("a collected coin stays collected in a new shape", COINS, [("sphere(1)", "sphere(2)")], "#coins, #sinew.physics.bodies()", "2 2",
         setup="table.remove(coins, 1):destroy()"),
    Edit("a task is removed", "n = 0 sinew.task(function() while true do sinew.wait(0) n = n + 1 end end)",
         [("sinew.task(function() while true do sinew.wait(0) n = n + 1 end end)", "")], "n", "3", ticks=2, says="ended 1 task"),
    Edit("a timer that has fired does not fire again", 'n, K = 0, 1 require("sinew.timer").after(0.01, function() n = n + 1 end)',
         [("0, 1", "0, 2")], "n", "1", ticks=5),
    Edit("a timer's interval", 'n = 0 require("sinew.timer").every(9, function() n = n + 1 end)', [("(9", "(0.01")], "n > 2", "true", ticks=5),
    Edit("a property that the game has set since", "K = 1 sinew.camera.fov = 1 sinew.set_time_scale(2)", [("K = 1", "K = 2")],
         "sinew.camera.fov, sinew.time_scale()", "0.5 3.0", setup="sinew.camera.fov = 0.5 sinew.set_time_scale(3)"),
    Edit("a parameter that the game has set since", HERO + "hero.params.speed = 5 hero.data.hp = 3 K = 1", [("K = 1", "K = 2")],
         "hero.params.speed, hero.data.hp", "2.0 1", setup="hero.data.hp = 1"),
    Edit("a field is added to a body's data", LEVEL + "door.data.hp = 3", [("door.data.hp = 3", "door.data.hp, door.data.rank = 3, 2")],
         "door.data.hp, door.data.rank", "1 2", setup="door.data.hp = 1"),
    Edit("a seed from the clock", "math.randomseed(os.time() + os.clock() * 1e6 // 1 | 0) x, K = math.random(), 1", [("(), 1", "(), 2")], "x == held", "true", setup="held = x"),
    Edit("a log is not begun again", "log, K = io.open('log.txt', 'w'), 1 log:write('a')", [("), 1", "), 2")],
         "log:flush() and io.open('log.txt'):read('a')", "ab", setup="_ = log:write('b'):flush()"),
    Edit("a callback of the engine's is wrapped", "n = 0 function sinew.update() n = n + 1 end local plain = sinew.update function sinew.update() plain() end K = 1",
         [("K = 1", "K = 2")], "n", "4", ticks=1),
]

PART = 'n = 0 sinew.physics.body{ shape = sinew.physics.sphere(1) } sinew.task(function() while true do sinew.wait(0) n = n + 1 end end)'
SEARCHER = """
    table.insert(package.searchers, function(name)
      local file = io.open(name .. ".expr")
      return file and load("local n = 0 return function() n = n + 1 return " .. file:read("a") .. " end", "=" .. name)
    end)
"""
LATE = {**EVENTS, "config.lua": "return { mark = 'x' }", "late.lua": """
    local late, MARK = { n = 0 }, require("config").mark
    require("events").on("hit", function() late.n = late.n + 1 return MARK end)
    return late
""", "main.lua": 'events = require("events") require("config") function sinew.update() late = require("late") end'}

MODULES = [
    Edit("a module is no longer required", {"part.lua": PART, "main.lua": "require('part')"}, [("require('part')", "")],
         "n, #sinew.physics.bodies(), package.loaded.part", "nil 0 nil", ticks=1, says="ended 1 body, 1 task"),
    Edit("a module is renamed", {"part.lua": PART, "main.lua": "require('part')"}, [("part", "level"), (None, None, "part.lua"), (None, PART, "level.lua")],
         "n, #sinew.physics.bodies(), sinew.physics.bodies()[1].position.y < 0", "4 1 true", ticks=1, says="renamed part.lua to level.lua"),
    Edit("a module that is still required is deleted", {"part.lua": PART, "main.lua": "require('part')"}, [(None, None, "part.lua")], "n", "4", ticks=1,
         warns="module 'part' not found"),
    Edit("a copy of another module's value", {"config.lua": "return { speed = 1 }", "main.lua": "local SPEED = require('config').speed function get() return SPEED end"},
         [("1", "5", "config.lua")], "get()", "5"),
    Edit("an optional module appears", "found = pcall(require, 'extra')", [(None, "return 1", "extra.lua")], "found", "true"),
    Edit("a module from a searcher of the game's", {"sum.expr": "n", "main.lua": SEARCHER + "sum = require('sum')"}, [("n", "n * 10", "sum.expr")], "held()", "20",
         setup="held = sum _ = sum()"),
    Edit("a file that dofile runs at the top level", {"data.lua": "return { a = 1, b = 1 }", "main.lua": "t = dofile('data.lua')"}, [("b = 1", "b = 2", "data.lua")],
         "t.a, t.b", "7 2", setup="t.a = 7"),
    Edit("a late module is edited", LATE, [("n = 0", "n = 0, m = 1", "late.lua")], 'events.emit("hit"), late.n, late.m', "x 2 1", setup='_ = events.emit("hit")'),
    Edit("a late module's copy of a value", LATE, [("'x'", "'y'", "config.lua")], 'events.emit("hit"), late.n', "y 2", setup='_ = events.emit("hit")'),
    Edit("a late module is no longer required", LATE, [('late = require("late")', "")], '"<" .. events.emit("hit") .. ">"', "<>"),
    Edit("a late module is renamed", LATE, [('"late"', '"hud"'), (None, None, "late.lua"), (None, LATE["late.lua"], "hud.lua")],
         'events.emit("hit"), late.n', "x 2", setup='_ = events.emit("hit")', ticks=1),
    Edit("a late module comes to be required at the top level", LATE, [("function", 'require("late") function')], 'events.emit("hit"), late.n', "x 2",
         setup='_ = events.emit("hit")', ticks=1),
    Edit("late modules are saved together", {"a.lua": "return { n = 1 }", "b.lua": "return {}", "main.lua": "function sinew.update() a = require('a') require('b') end"},
         [("1", "require('b').n + 1", "a.lua"), ("{}", "{ n = 5 }", "b.lua")], "a.n", "6"),
    Edit("a new method reaches the copies in an instance", """
        Mover = {}
        function Mover:pace() return 1 end
        function new() local copy = {} for name, method in pairs(Mover) do copy[name] = method end return copy end""",
         [("return 1 end", "return self:boost() end function Mover:boost() return 5 end")], "held:pace()", "5", setup="held = new()"),
]

DATA = {"speed.txt": "1", "main.lua": """
    local speed
    reads = 0
    sinew.watch("speed.txt", function(text) speed, reads = assert(tonumber(text), "not a number"), reads + 1 end)
    first = speed + 0
    function get() return speed end
"""}
STARTED = """
    runs, K = 0, 1
    local hero
    sinew.once(function() runs, hero = runs + 1, { hp = 9, body = sinew.physics.body{ shape = sinew.physics.sphere(1) } } end)
    hero.speed = 1
    function get() return runs, hero.hp, hero.speed, #sinew.physics.bodies() end
    function hurt() hero.hp = 2 end
"""

ONCE = [
    Edit("once does not run again, and what it set is there for the rest", STARTED, [("speed = 1", "speed = 4")], "get()", "1 2 4 1", setup="hurt()"),
    Edit("an edit to once is named", STARTED, [("hp = 9", "hp = 5")], "get()", "1 9 1 1", warns="sinew.once ran with the old function at main.lua:3"),
    Edit("a new once is named", "K = 1", [("K = 1", "sinew.once(function() K = 2 end)")], "K", "nil", warns="a new sinew.once does not run"),
    Edit("once in a module that a save brings in", {"main.lua": "-- a"}, [("-- a", "require('m')"), (None, "sinew.once(function() K = 2 end)", "m.lua")], "K", "2"),
    Edit("a watched file", DATA, [("1", "7", "speed.txt")], "get(), reads", "7 2", says="reloaded speed.txt"),
    Edit("a watched file that its function refuses", DATA, [("1", "fast", "speed.txt"), ("reads = 0", "reads = 50")], "get(), reads", "1 1", warns="not a number"),
    Edit("a script's save does not call its watch again", DATA, [("+ 0", "+ 1")], "get(), reads, first", "1 1 2"),
    Edit("an edit to a watch's function calls it", DATA, [("assert(", "2 * assert(")], "get(), reads", "2 2"),
    Edit("a watch is removed", {"a.txt": "1", "main.lua": "sinew.watch('a.txt', function(text) A = text end)"},
         [("sinew.watch", "local _ = false and sinew.watch"), ("1", "2", "a.txt")], "A ~= '2'", "true"),
    Edit("a watch from load", {"a.txt": "1", "main.lua": "function sinew.load() sinew.watch('a.txt', function(text) A = text end) end"}, [("1", "2", "a.txt")], "A", "2"),
]

OUT_OF_REACH = [
    Edit("load is edited", "function sinew.load() n = 1 end", [("1", "2")], "n", "1", warns=LOAD_EDITED),
    Edit("load is added", "n = 1", [("n = 1", "n = 1 function sinew.load() n = 2 end")], "n", "1", warns="sinew.load is new"),
    Edit("a constructor that load called", ENEMY, [("hp = hp", "hp = 2 * hp", "enemy.lua")], "orc.hp", "10", warns="sinew.load ran with the old Enemy.new"),
    Edit("a list that load looped over", "local SPOTS = { { x = 1 } } function sinew.load() for _, spot in ipairs(SPOTS) do n = spot.x end end",
         [("x = 1", "x = 2")], "n", "1", warns="sinew.load ran with the old SPOTS[1].x"),
    Edit("a setting that load did not read", "local config = { count = 1, speed = 1 } function sinew.load() n = config.count end function get() return config.speed end",
         [("speed = 1", "speed = 2")], "get()", "2"),
    Edit("a compiled constant in a suspended call", """
        local K <const> = 1
        function start() sinew.task(function() while true do n = K sinew.wait(0) end end) end""", [("= 1", "= 2")], "n", "1", setup="start()", ticks=1,
         warns="keeps its old code: a call of it is suspended"),
    Edit("a suspended call has copied a constant", "local K = 7 function start() sinew.task(function() local k = K while true do n = k sinew.wait(0) end end) end",
         [("7", "8")], "n", "7", setup="start()", ticks=1, warns="a suspended call has a copy of the old K"),
    Edit("a function keeps its answers", "local cache = {} function twice(n) cache[n] = cache[n] or 2 * n return cache[n] end", [("2 *", "3 *")], "twice(1)", "2",
         setup="_ = twice(1)", warns="its cache keeps the answers of the old code"),
    Edit("a constructor that the game has called since", "function new_orc() return { hp = 1 } end", [("1", "2")], "orc.hp", "1", setup="orc = new_orc()",
         warns="main.lua:1: anything that new_orc has already set up stays as it was: have it run again, or :rerun"),
    Edit("a body that the game subscribed to is made anew", "zone = sinew.physics.body{ shape = sinew.physics.sphere(1) }", [("(1)", "(2)")], "zone.alive", "true",
         setup="_ = zone:on('contact', print)", warns="a body that the game had subscribed to is made anew"),
    Edit("an enumeration is renumbered", "State = { idle = 1, run = 2 }", [("run = 2", "walk = 2, run = 3")], "held", "2", setup="held = State.run",
         warns="the edit renumbers State"),
    Edit("a file that load read", {"a.txt": "1", "main.lua": "function sinew.load() n = io.open('a.txt'):read('a') end"}, [("1", "2", "a.txt")], "n", "1",
         warns="what sinew.load made of a.txt stays: use require or sinew.watch"),
    Edit("a file that the game itself writes", {"a.txt": "1", "main.lua": "function sinew.load() n = io.open('a.txt'):read('a') end"}, [], "n", "1",
         setup="_ = io.open('a.txt', 'w'):write('2'):close()"),
    Edit("a call to the engine is removed", "sinew.set_time_scale(2)", [("sinew.set_time_scale(2)", "")], "sinew.time_scale()", "2.0",
         warns="sinew.set_time_scale is gone from the top level, but its effect stays"),
    Edit("a new method is missing from a partial copy", """
        Mover = {}
        function Mover.stop() end
        function Mover.pace() return 1 end""", [("function Mover.stop", "function Mover.boost() end function Mover.stop")], "held.boost", "nil",
         setup="held = { pace = Mover.pace }", warns="Mover.boost is new, and is missing from a table that has copies"),
    Edit("a file that dofile ran from load", {"data.lua": "return 1", "main.lua": "function sinew.load() n = dofile('data.lua') end"}, [("1", "2", "data.lua")], "n", "1",
         warns="what dofile or loadfile made of data.lua stays"),
    Edit("a removed record that the game still holds", ORCS, [('{ name = "orc", hp = 9, speed = 1 },', "")], "#enemies", "1", setup="target = enemies[1]",
         warns="what the edit takes out of enemies is still in use elsewhere"),
]

COUNTED = """
    local all, count = {}, 0
    function sizes() return count, #all end
    function add(name) count = count + 1 all[count] = { name = name } end
    add("a") add("b")
"""

IDS = """
    local n = 0
    function new_id() n = n + 1 return n end
    by_id = {}
    function spawn(name) local made = { name = name, id = new_id() } by_id[made.id] = made return made end
    a = spawn("a")
"""

TWEENS = {"tweens.lua": """
    local M = { running = {} }
    function M.lazy(object, goals) table.insert(M.running, { object = object, goals = goals }) end
    function M.eager(object, goals)
      local steps = {}
      for key, goal in pairs(goals) do steps[#steps + 1] = { key, (goal - object[key]) / 4 } end
      table.insert(M.running, { step = function() for _, step in ipairs(steps) do object[step[1]] = object[step[1]] + step[2] end end })
    end
    function M.update()
      for _, tween in ipairs(M.running) do
        tween.age = (tween.age or 0) + 1
        for key, goal in pairs(tween.age == 1 and tween.goals or {}) do tween.goals[key] = { step = goal / 4 } end
        for key, goal in pairs(tween.goals or {}) do tween.object[key] = tween.object[key] + goal.step end
        if tween.step then tween.step() end
      end
    end
    return M
"""}


def tweened(kind):
    return {**TWEENS, "main.lua": f"local tweens = require('tweens') box = {{ x = 0, y = 0 }} tweens.{kind}(box, {{ x = 8 }}) sinew.update = tweens.update"}


WAITING = "rock = { pos = 1, mass = 2 } local waiting = { rock } function sinew.update() waiting[1] = nil end"
QUEUE = "queue = { 'a', 'b', 'c' } function left() return table.concat(queue) end"

ADVANCED = [
    Edit("a count gains a call", COUNTED, [('add("b")', 'add("b") add("c")')], "sizes()", "4 4", setup="add('live')"),
    Edit("a count loses a call", COUNTED, [(' add("b")', "")], "sizes()", "2 2", setup="add('live')"),
    Edit("a sum gains a term", "total = 0\nfunction add(n) total = total + n end\nadd(1.5)", [("add(1.5)", "add(1.5) add(2)")], "total", "13.5", setup="add(10)"),
    Edit("the first value of a count", COUNTED.replace("all[count]", "all[#all + 1]"), [("{}, 0", "{}, 10")], "sizes()", "12 3", setup="add('live')",
         warns="count is reset from 3 to 12"),
    Edit("a new record takes the next id", IDS, [("a = spawn", "b = spawn('b') a = spawn")], "a.id, b.id, by_id[1].name, by_id[4].name, new_id()", "1 4 a b 5",
         setup="spawn('x') spawn('y') by_id[2] = nil"),
    Edit("an id that is kept in a variable", IDS.replace('a = spawn("a")', "A = new_id()"), [("A = new_id()", "A = new_id() B = new_id()")], "new_id()", "4",
         setup="_ = new_id()", warns="takes a number from n that the game has given out"),
    Edit("a goal that a module has converted", tweened("lazy"), [("x = 8", "x = 16")], "box.x", "8.0", ticks=1, warns="goals.x is not applied"),
    Edit("a goal is added to converted ones", tweened("lazy"), [("x = 8", "x = 8, y = 4")], "box.x", "8.0", ticks=1, warns="goals.y is not applied"),
    Edit("a goal that a module has worked into steps", tweened("eager"), [("x = 8", "x = 16")], "box.x", "8.0", ticks=1, warns="tweens.lua is not applied"),
    Edit("a field is added to what has been taken in", WAITING, [("pos = 1", "pos = 1, vel = 3")], "rock.vel", "3", warns="the edit adds rock.vel, but"),
    Edit("a field is removed from what has been taken in", WAITING, [(", mass = 2", "")], "rock.mass", "2", warns="the edit removes rock.mass, but"),
    Edit("a field changes in what has been taken in", WAITING, [("mass = 2", "mass = 5")], "rock.mass", "5"),
    Edit("the first state of a stack that has moved on", "menu, play, intro = { 1 }, { 2 }, { 3 } stack = { menu }", [("{ menu }", "{ intro }")],
         "#stack, stack[1] == play", "1 true", setup="stack[1] = play", warns="the game has already moved it"),
    Edit("a queue that is partly used grows", QUEUE, [("'c'", "'c', 'd'")], "left()", "bcd", setup="_ = table.remove(queue, 1)"),
    Edit("an item that waits in a queue", QUEUE, [("'b'", "'x'")], "left()", "xc", setup="_ = table.remove(queue, 1)"),
    Edit("an item that has left a queue", QUEUE, [("'a'", "'x'")], "left()", "bc", setup="_ = table.remove(queue, 1)", warns="already taken from queue"),
    Edit("a queue with a head grows", QUEUE + " head = 1 function pop() queue[head] = nil head = head + 1 end", [("'c'", "'c', 'd'")], "queue[head], queue[1]", "d nil",
         setup="pop() pop() pop()"),
    Edit("a record that has left a queue", "queue = { { say = 'a' }, { say = 'b' } }", [("'a'", "'x'")], "#queue", "1", setup="_ = table.remove(queue, 1) _ = nil",
         warns="an item of queue that the game has finished with"),
    Edit("a list that the game has added to loses an item", QUEUE, [("'b', ", "")], "left()", "acz", setup="queue[4] = 'z'"),
    Edit("an item that waits in a stack", QUEUE, [("'a'", "'x'")], "left()", "xb", setup="_ = table.remove(queue)"),
    Edit("a value moves from load to the top level", "function sinew.load() hero = { x = 0 } end", [("function sinew.load() hero = { x = 0 } end", "hero = { x = 0 } function sinew.load() end")],
         "hero.x", "7", setup="hero.x = 7", warns=LOAD_EDITED),
]

MADE_BY_THE_GAME = [
    Edit("a constant made on first use", "local cfg function get() cfg = cfg or { v = 1, w = 1 } return cfg end", [("v = 1", "v = 2")], "get().v, get().w", "2 5", setup="get().w = 5"),
    Edit("a constant made under a guard", "M = {} function get() if not M.cfg then M.cfg = { v = 1 } end return M.cfg end", [("v = 1", "v = 2")], "get().v", "2", setup="_ = get()"),
    Edit("a setting that was copied on first use", "local K = 1 local cfg function get() if cfg then return cfg end cfg = { v = K } return cfg end", [("K = 1", "K = 2")],
         "get().v", "1", setup="_ = get()", warns="cfg was made on first use"),
    Edit("a maker that has yet to be used", "local cfg local function compute() return 1 end function get() cfg = cfg or compute() return cfg end", [("return 1", "return 2")], "get()", "2"),
    Edit("a block that has run once", "local ready function get() if not ready then ready = true speed = 1 end return speed end", [("speed = 1", "speed = 2")], "get()", "1",
         setup="_ = get()", warns="ready was made on first use"),
    Edit("a block under a flag that is cleared", "local up function land() up = false end function jump() if not up then up = true speed = 1 end end", [("speed = 1", "speed = 2")],
         "speed", "1", setup="jump()"),
    Edit("a constant in a local of a block", "do local c function get() c = c or { v = 1 } return c.v end end", [("v = 1", "v = 2")], "get()", "2", setup="_ = get()"),
    Edit("the default of a parameter", "function get(n) n = n or 1 return n end", [("or 1", "or 2")], "get()", "2", setup="_ = get()"),
    Edit("a string is renamed everywhere", "function start() orc = { state = 'run' } end function runs() return orc.state == 'run' end", [("'run'", "'sprint'")] * 2,
         "runs()", "true", setup="start()", says='"run" to "sprint"'),
    Edit("a first state is renamed after the game has left it", "state = 'idle' function rests() return state == 'idle' end", [("'idle'", "'rest'")] * 2, "state", "run", setup="state = 'run'"),
    Edit("a string is renamed in one place only", "function start() state = 'run' end function runs() return state == 'run' end", [("== 'run'", "== 'walk'")], "state", "run", setup="start()"),
    Edit("a string that a data file still gives", {"a.txt": "run", "main.lua": "sinew.watch('a.txt', function(text) state = text end) function f() return state == 'run' or state == 'run' end"},
         [("'run'", "'walk'")] * 2, "state", "run"),
    Edit("a name that a body still has", "function start() b = sinew.physics.body{ name = 'ball', shape = sinew.physics.sphere(1) } end function is() return b.name == 'ball' end",
         [("'ball'", "'orb'")] * 2, "b.name", "ball", setup="start()", warns='still has "ball"'),
    Edit("a field is renamed everywhere", "function start() orc = { hp = 3 } end function get() return orc.hp end", [("hp", "health")] * 2, "get()", "3", setup="start()"),
]

READ = [
    Edit("lines that a top level read", {"a.txt": "a\n", "main.lua": "rows = {} for row in io.lines('a.txt') do rows[#rows + 1] = row end"}, [("a", "a\nb", "a.txt")], "#rows", "2"),
    Edit("a file that a top level read and the game writes", {"a.txt": "1", "main.lua": "n = io.open('a.txt'):read('a')"}, [], "n", "1", setup="_ = io.open('a.txt', 'w'):write('2'):close()"),
    Edit("a watched file is deleted", {"a.txt": "1", "main.lua": "sinew.watch('a.txt', function(text) n = text end)"}, [(None, None, "a.txt")], "n", "1", warns="a.txt is gone"),
    Edit("a script is saved empty", COUNTER, [(None, "")], "get()", "4", ticks=1, warns="main.lua is empty"),
]

ORC = "function orc_of(hp) local o = { age = 0 } o.hp = hp return o end function hurt(o) o.hp = o.hp - 1 return o.hp end\n"
TO_HEALTH = [(".hp", ".health")] * 4
MEMO = {"memo.lua": "return function(fn) local cache = {} return function(n) cache[n] = cache[n] or fn(n) return cache[n] end end"}

FIELDS = [
    Edit("a field is renamed while a parameter keeps the name", ORC, TO_HEALTH, "hurt(orc), orc.hp", "4 nil", setup="orc = orc_of(5)", says="renamed hp to health in 1 table"),
    Edit("a field is renamed while the top level has another of that name", ORC + "TEXT = { hp = 'HP' }", TO_HEALTH, "hurt(orc), TEXT.hp", "4 HP", setup="orc = orc_of(5)"),
    Edit("a field is renamed to a name that another table has", ORC + "gain = { health = 25 }", TO_HEALTH, "hurt(orc), gain.health", "4 25", setup="orc = orc_of(5)"),
    Edit("a field is renamed in tables of one shape only", ORC + "function door_of() return { hp = 9, open = false } end", TO_HEALTH,
         "hurt(orc), door.hp, door.health", "4 9 nil", setup="orc, door = orc_of(5), door_of()"),
    Edit("a field is renamed in one of two makers of the same shape", ORC + "function elf_of() return { hp = 9, age = 1 } end", TO_HEALTH,
         "orc.hp, elf.hp", "5 9", setup="orc, elf = orc_of(5), elf_of()", warns="stays hp in 2 tables for which the new name is in doubt: :rerun"),
    Edit("two fields are renamed at once", "function at(x, y) local p = {} p.x, p.y = x, y return p end function get(p) return p.x, p.y end",
         [(".x", ".east"), (".y", ".north")] * 2, "get(spot)", "1 2", setup="spot = at(1, 2)"),
    Edit("two fields are renamed among other edits", "function at(x, y) local p = {} p.x, p.y = x, y return p end function get(p) return p.x, p.y end",
         [(".x", ".west"), (".y", ".north")] * 2 + [("return p end", "math.abs(1) return p end")], "spot.x, spot.y", "1 2", setup="spot = at(1, 2)", warns="in doubt"),
    Edit("a new field in a method that sets up", "W = {} function W:init() self.shots = 0 end function left(w) return w.shots end",
         [("= 0", "= 0 self.ammo = 3"), ("w.shots", "w.ammo - w.shots")], "gun.ammo", "nil", setup="gun = {} W.init(gun)", warns="the new field ammo is missing from 1 table"),
    Edit("a field that the game gave to a module is renamed", {"m.lua": "return {}", "main.lua": "local m = require('m') function go() m.boss = 1 end function get() return m.boss end"},
         [("boss", "chief")] * 2, "get()", "1", setup="go()"),
    Edit("a field with the name of a module is renamed", {"boss.lua": "", "main.lua": "require('boss') G = {} function go() G.boss = 1 end function get() return G.boss end"},
         [(".boss", ".chief")] * 2, "get()", "1", setup="go()"),
    Edit("a system is added to a world that has entities", "world = { systems = {}, entities = {} } function add(s) s.world = world table.insert(world.systems, s) end add{ name = 'a' }",
         [("'a' }", "'a' } add{ name = 'b' }")], "#world.systems", "2", setup="world.entities[1] = {}", warns="was set up without what the game has since put in world: :rerun"),
    Edit("reading another field renames nothing", "function at() return { x = 1, y = 2 } end function get(p) return p.x + p.x end", [("p.x", "p.y")] * 2,
         "get(spot), spot.x", "4 1", setup="spot = at()"),
    Edit("calling another function of a library renames nothing", "function get() return math.floor(1.5) + math.floor(1.5) end", [("floor", "ceil")] * 2, "get(), math.floor(1.5)", "4 1"),
    Edit("a new field that existing tables lack", ORC, [("age = 0", "age = 0, armor = 1"), ("- 1", "- o.armor")], "orc.armor", "nil", setup="orc = orc_of(5)",
         warns="main.lua:1: the new field armor is missing from 1 table that the old code made: set it in the console, or :rerun"),
    Edit("a new field of tables that do not exist yet", ORC, [("age = 0", "age = 0, armor = 2"), ("- 1", "- o.armor")], "hurt(orc_of(5))", "3"),
    Edit("a state that the game has entered", "play = {} function play:enter() lives = 1 end", [("= 1", "= 3")], "lives", "1", setup="play:enter()",
         warns="anything that play:enter has already set up stays"),
]

CACHES = [
    Edit("a memoized function is edited", {**MEMO, "main.lua": "f = require('memo')(function(n) return 2 * n end)"}, [("2 *", "3 *")], "f(1)", "3", setup="_ = f(1)", says="emptied the cache of"),
    Edit("the helper of a memoized function is edited", {**MEMO, "main.lua": "local function k() return 2 end f = require('memo')(function(n) return k() * n end)"},
         [("2", "3")], "f(1)", "3", setup="_ = f(1)"),
    Edit("the setting of a memoized function is edited", {**MEMO, "main.lua": "K = 2 f = require('memo')(function(n) return K * n end)"}, [("2", "3")], "f(1)", "3", setup="_ = f(1)"),
    Edit("a cache outlasts other edits", {**MEMO, "main.lua": "f = require('memo')(function() return {} end) function g() return 1 end"}, [("1", "2")], "f(1) == old", "true", setup="old = f(1)"),
    Edit("the game has memoized a function itself", {**MEMO, "main.lua": "local memo = require('memo')\nfunction go() f = memo(function(n) return 2 * n end) end"}, [("2 *", "3 *")], "f(1)", "2",
         setup="go() _ = f(1)", warns="main.lua:2: its cache keeps"),
]

def copied(name, code, expression, expected, **rest):
    """The setting goes from 6 to 9 after `go` has run."""
    return Edit(name, f"local def = {{ range = 6, cost = 1 }}\n{code}", [("6", "9")], expression, expected, setup="go()", **rest)


STAYS = "from the old def.range, and stays"
TWO_KINDS = "local defs = { a = { range = 6 }, b = { range = 6 } }\nfunction go() a, b = tower(defs.a), tower(defs.b) end\n"

COPIES = [
    copied("a copied setting follows", "function go() t = { reach = def.range } end", "t.reach", "9", says="reach in 1 table"),
    copied("a copy among several assignments follows", "local function init(self) self.x, self.reach = 0, def.range end\nfunction go() t = {} init(t) end", "t.x, t.reach", "0 9"),
    copied("a copy that the game plays with stays", "function go() t = { hp = def.range } end\nfunction hit() t.hp = t.hp - 1 end", "t.hp", "6", warns=STAYS),
    copied("a copy that the game has changed stays", "function go() t = { hp = def.range } t.hp = t.hp - 1 end", "t.hp", "5", warns=STAYS),
    copied("a field is computed from a setting", "function go() t = { area = math.max(1, def.range * 2) } end", "t.area", "12", warns=STAYS),
    copied("a setting is copied through a local", "function go() local r = def.range\nt = { reach = r } end", "t.reach", "6", warns=STAYS),
    copied("a setting is copied through an argument", "local function tower(x, r) return { reach = r } end\nfunction go() t = tower(0, def.range) end", "t.reach", "6", warns=STAYS),
    copied("a setting is copied through a result", "local function get() return def.range end\nfunction go() t = { reach = get() } end", "t.reach", "6", warns=STAYS),
    copied("a closure has captured a setting", "function go() local r = def.range * 2 f = function() return r end end", "f()", "12", warns=STAYS),
    copied("a closure has captured an argument", "local function keep(r) return function() return r end end\nfunction go() f = keep(def.range) end", "f()", "6", warns=STAYS),
    copied("a task was given a setting", "local function run(r) while true do sinew.wait(0) n = r + 0 end end\nfunction go() sinew.task(run, def.range) end", "n", "6", ticks=1, warns="a suspended call has a copy"),
    copied("a setting said how much to build", "local function build() t = {} for i = 1, def.range do t[i] = {} end end go = build", "#t", "6", warns=STAYS),
    Edit("a copied setting names another table", "local A, B = { v = 1 }, { v = 2 } local def = { arm = A }\nfunction go() t = { arm = def.arm } end", [("arm = A", "arm = B")], "t.arm.v", "1", setup="go()", warns="from the old def.arm"),
    Edit("a string is edited in an ordinary function's constructor", "function fire() t = { x = 0, color = 'red' } end", [("red", "blue")], "t.color", "red", setup="fire()", warns="still have color = 'red'"),
    copied("a variable has a copy of a setting", "local r\nfunction go() r = def.range end function f() return r end", "f()", "6", warns=STAYS),
    copied("a body is made from a setting", "function go() b = sinew.physics.body{ shape = sinew.physics.sphere(1), mass = def.range } end", "b.mass == 3 + 3", "true", warns="any body that was made here has its mass"),
    copied("a table of settings is cloned", "function go() t = {} for k, v in pairs(def) do t[k] = v end end", "t.range", "6", warns="has a copy of the old def.range"),
    copied("a setting has not been copied yet", "function go() other = { cost = 3 + 3 } end\nfunction later() return { reach = def.range, cost = 0 } end", "other.cost", "6"),
    copied("a setting only moves a field on", "function go() t = { x = 0 } t.x = t.x + def.range end", "t.x", "6"),
    Edit("a copy follows the record that it refers to", TWO_KINDS + "function tower(d) return { def = d, range = d.range } end", [("6", "9")], "a.range, b.range", "9 6", setup="go()"),
    Edit("a copy may be of either of two records", TWO_KINDS + "function tower(d) return { range = d.range } end", [("6", "9")], "a.range, b.range", "6 6", setup="go()", warns="from the old defs.a.range"),
    Edit("a setting that a constructor reads is added", "local def = {}\nfunction go() t = { x = 0, armor = def.armor } end", [("{}", "{ armor = 1 }")], "t.armor", "nil", setup="go()", warns="from the old def.armor"),
    Edit("a number is edited in an ordinary function's constructor", "function fire() t = { x = 0, speed = 5 } end", [("5", "8")], "t.speed", "5", setup="fire()", warns="still have speed = 5"),
    Edit("a suspended call has computed from a constant", "local K = 7 function go() sinew.task(function()\nlocal k = K * 2\nwhile true do n = k + 0 sinew.wait(0) end end) end",
         [("7", "8")], "n", "14", setup="go()", ticks=1, warns="a suspended call has a copy of the old K"),
]

RAT, ORC, BAT = (f"{{ name = '{name}', count = 2 }}," for name in ("rat", "orc", "bat"))
BY_IPAIRS, BY_NUMBER = "for _, w in ipairs(waves) do", "for i = 1, #waves do local w = waves[i]"


def in_second_wave(name, loop, changes, expected, **rest):
    game = f"""local waves = {{ {RAT} {ORC} {BAT} }}
        log = ''
        local function run()
          {loop}
            for _ = 1, w.count do log = log .. w.name:sub(1, 1) coroutine.yield(true) end
          end
        end
        function start() go = coroutine.wrap(run) go() go() go() end
        function finish() while go() do end return log end"""
    return Edit(name, game, changes, "finish()", expected, setup="start()", **rest)


PLACES = [
    *(row for kind, loop in (("ipairs", BY_IPAIRS), ("a numeric loop", BY_NUMBER)) for row in (
        in_second_wave(f"a record is deleted behind {kind}", loop, [(RAT, "")], "rroobb"),
        in_second_wave(f"a record is inserted behind {kind}", loop, [(RAT, "{ name = 'elf', count = 1 }," + RAT)], "rroobb"),
        in_second_wave(f"a record is appended ahead of {kind}", loop, [(BAT, BAT + "{ name = 'elf', count = 1 }")], "rroobbe"),
        in_second_wave(f"the current record is deleted under {kind}", loop, [(ORC, "")], "rroobb", warns="a suspended loop"),
        in_second_wave(f"records are swapped across {kind}", loop, [(f"{RAT} {ORC} {BAT}", f"{BAT} {ORC} {RAT}")], "rroorr", warns="a suspended loop"),
    )),
    in_second_wave("a count that no loop has read is edited", BY_IPAIRS, [(BAT, BAT.replace("2", "3"))], "rroobbb"),
    in_second_wave("the limit of a suspended loop is edited", BY_IPAIRS, [(ORC, ORC.replace("2", "3"))], "rrooobb"),
    in_second_wave("a while loop holds a place", "local i = 0 while waves[i + 1] do i = i + 1 local w = waves[i]", [(RAT, "")], "rroo", warns="i still has the old place 2"),
    Edit("a variable holds a place", "local songs, at = { 'a', 'b', 'c' }, 1 function skip() at = at + 1 end function song() return songs[at] end",
         [("'a', ", "")], "song()", "c", setup="skip()", warns="at still has the old place 2"),
    Edit("a field holds a place", "local path = { 'a', 'b' } function go() e = { node = 2 } end function goal() return path[e.node] end",
         [("'a', ", "'a', 'z', ")], "goal()", "z", setup="go()", warns="node still has the old place 2"),
    Edit("a held place is before the edit", "local path = { 'a', 'b' } function go() e = { node = 1 } end function goal() return path[e.node] end",
         [("'a', ", "'a', 'z', ")], "goal()", "a", setup="go()"),
    Edit("a system joins a queue that its world drains", {"ecs.lua": """
        local world = { waiting = {}, entities = {} }
        function world.add(system) system.world = world table.insert(world.waiting, system) end
        function sinew.update() local list = world.waiting for i = 1, #list do seen = #world.entities list[i] = nil end end
        return world""", "main.lua": "world = require('ecs') --"}, [("--", "world.add{}")], "seen", "1", setup="world.entities[1] = {}", ticks=1),
]

WALKER = "require('other') function go() e = { mode = 'walk', x = 0 } end function walks() return e.mode == 'walk' end"

LABELS = [
    Edit("a string is renamed in one file of two", {"main.lua": WALKER, "other.lua": "function clip() c = { clip = 'walk' } end"},
         [("walk'", "march'")] * 2, "walks(), c.clip", "true walk", setup="go() clip()"),
    Edit("two files give one string to one field", {"main.lua": WALKER, "other.lua": "function pet() return { mode = 'walk' } end"},
         [("walk'", "march'")] * 2, "e.mode", "walk", setup="go()", warns='main.lua renames "walk", but'),
]

LISTENER = "local function on(_, f) set[f] = true end set = {} on('a', function() end) --"
CLASS = """
    local function class() local c = { __methods = {} } return setmetatable(c, { __newindex = c.__methods }) end
    Grunt = class() function Grunt:hurt() end function Grunt:describe() end function hit() Grunt.__methods.hurt() end"""

REPORTS = [
    Edit("a listener is named when it is added", LISTENER, [("--", "on('b', function() return 1 end)")], "next(set, (next(set))) ~= nil", "true", says="main.lua: added the function in on('b')"),
    Edit("a listener is named when it is deleted", LISTENER, [("on('a', function() end)", "")], "next(set)", "nil", says="main.lua: removed the function in on('a')"),
    Edit("a deleted method is named", CLASS, [("function Grunt:describe() end", "")], "Grunt.__methods.describe", "nil", says="main.lua: removed Grunt.describe"),
    Edit("a function that is called by a computed key is named in a traceback", "ai = {}\nfunction ai.run() return 1 end\nfunction sinew.reloaded() local state = 'run' ai[state]() end",
         [("return 1", "error('no')")], "ai.run()", "1", warns="main.lua:2: in the function at line 2"),
    Edit("a renamed method is named", CLASS, [("hurt", "harm")] * 2, "Grunt.__methods.hurt", "nil", says="renamed hurt to harm"),
]

SPAWNS = """
    local map, play = { spawns = { { kind = "rat" }, { kind = "orc" }, } }, {}
    animals = {}
    function play:enter()
      for _, spawn in ipairs(map.spawns) do table.insert(animals, spawn.kind) end
    end
    function sinew.update() if sinew.tick() == 1 then play:enter() end end"""
OLD_SPAWNS = "anything that play:enter has already set up may have come from the old "
TICKING = """
    local STEP = 1
    x = 0
    local function speed() return 2 * STEP end
    local function move() x = x + speed() end
    function sinew.update()
      for _ = 1, 1 do move() end
      if x < 0 then table.insert(log, x) end
    end"""
ANIMALS = """
    local config = { max_hp = 100, text = "#fff" }
    local hud, species = { style = { color = config.text } }, { wolf = { color = "#555" } }
    local Entity, Animal = {}, {}
    function Entity:initialize(hp) self.hp = hp end
    function Entity:hurt() self.hp = self.hp - 1 end
    function Animal:initialize(kind, x)
      self.def = species[kind]
      self.body = sinew.physics.body{ shape = sinew.physics.sphere(1), position = { x, 0, 0 }, color = self.def.color }
    end
    function go() p = {} Entity.initialize(p, config.max_hp) Animal.initialize({}, "wolf", 1) end"""
WOLF = """
    local species, hero = { wolf = { speed = 3 } }, { params = { speed = 0 } }
    function init(self, kind)
      self.def = species[kind]
      self.speed = self.def.speed
    end
    function animate(v) hero.params.speed = v end"""
DONE = "anything already done by "

PAST = [
    Edit("a record joins a list that was looped over", SPAWNS, [('"orc" },', '"orc" }, { kind = "elf" }')], "#animals", "2", warns=OLD_SPAWNS),
    Edit("a record leaves a list that was looped over", SPAWNS, [('{ kind = "orc" },', "")], "#animals", "2", warns=OLD_SPAWNS),
    Edit("a record changes in a list that was looped over", SPAWNS, [("orc", "elf")], "animals[2]", "orc", warns=OLD_SPAWNS),
    Edit("a list was looped over by a function of any name", SPAWNS.replace("enter", "populate"), [('{ kind = "orc" },', "")], "#animals", "2", says=DONE + "play:populate"),
    Edit("a list was looped over in update", SPAWNS.replace("play:enter() end end", "\n      for _, s in ipairs(map.spawns) do\n        table.insert(animals, s.kind)\n      end end end").replace("function play:enter()", "function play:show()"),
         [('{ kind = "orc" },', "")], "#animals", "2", says="sinew.update"),
    Edit("a setting was put in a slot", "local N = 1 t = {} function fill() t[1] = N end", [("N = 1", "N = 2")], "t[1]", "1", setup="fill()", says=DONE + "fill"),
    Edit("a setting was given to the engine", "local SCALE = 1 function slow() sinew.set_time_scale(SCALE) end", [("= 1", "= 2")], "1", "1", setup="slow()", says=DONE + "slow"),
    Edit("a setting is in a wait that has begun", "local T = 9 function nap() sinew.wait(T) woke = true end", [("9", "0")], "woke", "nil", setup="sinew.task(nap)", ticks=2, says=DONE + "nap"),
    Edit("an ordinary function has done its work", "score = 0 function award() score = score + 1 end", [("+ 1", "+ 5")], "score", "1", setup="award()", says=DONE + "award"),
    Edit("a setting has gone through many results", "local N = 1 local function a() return N end local function b() return a() end local function c() return b() end local function d() return c() end function keep() kept = d() end",
         [("N = 1", "N = 2")], "kept", "1", setup="keep()", says=DONE + "keep"),
    *(Edit(f"{what} that every tick uses has no note", TICKING, [change], "x", x, ticks=1, omits=DONE) for what, change, x in (
        ("a setting", ("STEP = 1", "STEP = 2"), "10"), ("a result", ("2 *", "3 *"), "9"),
        ("a helper", ("x + speed", "x - speed"), "4"), ("a line of update", ("1, 1", "1, 2"), "10"))),
    Edit("a state that every tick picks has no note", "local ai = {} x = 0 function ai.run() x = x + 1 end function sinew.update() ai['run']() end", [("+ 1", "+ 2")], "x", "5", ticks=1, omits=DONE),
    Edit("a local is not taken for a list of its name", "local list = { 1 } function other() local list = {} n = #list end", [("{ 1 }", "{ 2 }")], "1", "1", omits=DONE),
    Edit("load handed a table of settings to the engine", "local opts = { shape = sinew.physics.sphere(1), mass = 2 } function sinew.load() b = sinew.physics.body(opts) end",
         [("= 2", "= 3")], "b.mass", "2.0", says=DONE + "sinew.load"),
    Edit("an argument is not blamed on a namesake", ANIMALS, [("100", "150")], "p.hp", "100", setup="go()", warns="the hp of", omits="body"),
    Edit("a field is not blamed on a namesake", ANIMALS, [("#fff", "#ff0")], "p.hp", "100", setup="go()"),
    Edit("a copy follows although another table has its name", WOLF, [("3", "5")], "w.speed", "5", setup="w = {} init(w, 'wolf')", omits=DONE),
    Edit("a copy stays if it may be that other table", WOLF + " function adopt(t) hero.params = t end", [("3", "5")], "w.speed", "3", setup="w = {} init(w, 'wolf')", warns="the speed of"),
    Edit("a timer is named when it is added", {"timer.lua": "local all = {} return { after = function(t, f) all[{ limit = t, after = f }] = true end }", "main.lua": "local timer = require('timer') --"},
         [("--", "timer.after(2, function() end)")], "1", "1", says="added the function in timer.after"),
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
        self.assertIn(edit.says, game.summary)
        if edit.omits:
            self.assertNotIn(edit.omits, game.summary + said)
        self.assertEqual(game.do(f":step {edit.ticks}"), "")
        self.assertEqual(game.value(edit.expression), edit.expected)

    def test_variables_that_are_cut_and_pasted_back_keep_their_values(self):
        lines = "local n = 0 local hero = { hp = 5, bag = {} } best = 1"
        game = self.play(f"--[[here]] {lines}\nfunction play() n, best, hero.hp, hero.bag[1] = 3, 4, 2, 'key' end function get() return n, best, hero.hp, hero.bag[1] end")
        game.do("play()")
        self.assertEqual(game.save(lines, "") + game.save("--[[here]]", lines), "")
        self.assertEqual(game.save("hp = 5, ", "") + game.save("bag = {}", "bag = {}, hp = 5"), "")
        self.assertEqual(game.value("get()"), "3 4 2 key")


for row in FUNCTIONS + VALUES + OBJECTS + RECORDS + RENAMES + EFFECTS + MODULES + ONCE + OUT_OF_REACH + ADVANCED + MADE_BY_THE_GAME + READ + FIELDS + CACHES + COPIES + PLACES + LABELS + REPORTS + PAST:
    setattr(EditsTest, "test_" + "_".join(row.name.replace(".", " ").split()), lambda self, row=row: self.check(row))

if __name__ == "__main__":
    main()
