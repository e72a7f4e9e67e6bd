"""Games that several tests share. BUSY uses all that could differ from run to run."""

BUSY = """
    local physics, input, vec3 = sinew.physics, sinew.input, sinew.vec3
    local PUSH = 3
    local entries, bumps, beats = {}, 0, 0
    local hero

    input.bind{ kick = { "k" }, move = { "wasd" } }
    physics.body{ type = "static", shape = physics.box(60, 1, 60), position = { 0, -0.5, 0 } }

    local moves = sinew.state_machine("hero", {
      params = { speed = 0 },
      start = "move",
      states = {
        move = { blend = { by = "speed", { 0, "idle" }, { 1.4, "walk" }, { 4.5, "run" } } },
        down = { ragdoll = { strength = 0 } },
        get_up = { get_up = { face_up = "get_up_back", face_down = "get_up_front" } },
      },
      transitions = {
        { from = "move", to = "down", trigger = "fall" },
        { from = "down", to = "get_up", when = function(self) return self.state_time > 1.5 end },
        { from = "get_up", to = "move", at_end = true },
      },
    })

    function sinew.load(args)
      local shapes = { physics.box(0.6, 0.5, 0.4), physics.sphere(0.3), physics.capsule(0.2, 0.8),
                       physics.cylinder(0.3, 0.5) }
      local previous
      for i = 1, tonumber(args[1] or 24) do
        local body = physics.body{ shape = shapes[i % 4 + 1], density = 100,
                                   position = { i % 5 * 0.7, 0.5 + i // 25 * 0.9, 2 + i // 5 % 5 * 0.7 } }
        entries[i % 3 == 0 and "entry " .. i or i % 3 == 1 and {} or body] = body
        if i % 6 == 0 then physics.joint{ type = "ball", a = body, b = previous, anchor = body.position } end
        body:on("contact", function() bumps = bumps + 1 end)
        previous = body
      end
      hero = sinew.character{ model = require("sinew.mannequin"), machine = moves, feet = true }
      sinew.task(function()
        while true do
          sinew.wait(0.1 + math.random() / 4)
          beats = beats + 1
          if beats % 6 == 0 then hero:trigger("fall") end
        end
      end)
    end

    function sinew.update()
      local order = {}
      for _, body in pairs(entries) do order[#order + 1] = { rank = math.random(3), body = body } end
      table.sort(order, function(a, b) return a.rank < b.rank end)
      local angle = sinew.time() * 3 + bumps
      order[1].body:apply_impulse(vec3(math.sin(angle), math.exp(math.random()) ^ 1.3, math.cos(angle)) * PUSH)
      if input.pressed("kick") then order[2].body:apply_impulse{ 0, 40, 0 } end
      local x, y = input.vector("move")
      if hero.state == "move" then hero:move{ x, 0, 1.4 + y } end
      hero.params.speed = 1.4 + y
    end

    function sinew.draw() sinew.gfx.text(math.random(100) .. " " .. tostring(hero.position), 4, 4) end

    function state()
      return table.concat({ sinew.tick(), sinew.hash(), bumps, beats, hero.state }, " ")
    end
"""

# The same, printing its state at the start of every tick.
BUSY_ALOUD = BUSY + """
    local update = sinew.update
    function sinew.update() print(state()) update() end
"""


# Reads and changes its own folder with each of Lua's functions for files, and prints what it finds.
FILE_GAME = {
    "data/lines.txt": b"one\r\ntwo\n\x1athree",
    "data/empty.txt": b"",
    "data/café 日本.txt": "far away",
    "script.lua": b"\xef\xbb\xbf#!shebang\nreturn debug.getinfo(1).currentline, secret, coroutine.isyieldable() and coroutine.yield()",
    "main.lua": """
        local function show(name)
          local file <close> = io.open(name)
          print(name, file and (file:read("a"):gsub("%c", string.byte)))
        end
        for _, name in ipairs{ "data/lines.txt", "data/empty.txt", "data/café 日本.txt", "data/../data/none.txt" } do show(name) end
        local first, second = io.open("data/lines.txt"), io.open("data/lines.txt")
        print(first:seek("end"), second:read(2), first:seek("set", 5), first:read("l"), second:read(1))
        first:close()
        second:close()
        do local file <close> = io.open("data/lines.txt") print((file:write("x"))) end
        for line in io.lines("data/lines.txt") do print(#line) end
        print(dofile("script.lua"))
        print(loadfile("script.lua", "t", { debug = debug, coroutine = coroutine, secret = 7 })())
        local running = coroutine.wrap(dofile)
        running("script.lua")
        print(running("resumed"))
        print((loadfile("none.lua")), (loadfile("script.lua", "b")), package.searchpath("script", "?.lua"))

        io.open("data/lines.txt", "a"):write("four"):close()
        io.open("data/new.lua", "w"):write("return 'new'"):close()
        show("data/lines.txt")
        print(require("data.new"), dofile("data/new.lua"), (io.open("nowhere/new.txt", "w")))
        print(os.rename("script.lua", "data/new.lua"), os.remove("data/empty.txt"), (os.remove("data/empty.txt")))
        show("script.lua")
        show("data/empty.txt")
        print(dofile("data/new.lua"))
        do local file <close> = io.open("top.txt", "w") file:write("long text"):flush() show("top.txt") end
        io.open("top.txt", "w"):write("short"):close()
        io.open("top.txt", "r+"):write("S"):close()
        print((io.open("none.txt", "r+")), (os.rename("top.txt", "nowhere/top.txt")), os.rename("top.txt", "top.txt"))
        show("top.txt")
        print(io.tmpfile():write("kept"):seek("end"), "the end")
    """,
}

# A small picture with a skinned model, a shadow and text, for comparing what two builds draw.
PICTURED = """
    sinew.config{ width = 160, height = 90 }
    sinew.physics.body{ type = "static", shape = sinew.physics.box(9, 1, 9), position = { 0, -0.5, 0 } }
    sinew.character{ model = require("sinew.mannequin") }
    sinew.camera.position, sinew.camera.target = { 0, 1.5, 3 }, { 0, 1, 0 }
    function sinew.draw() sinew.gfx.text("Sinew é", 4, 4) end
"""
