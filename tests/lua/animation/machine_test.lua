local rig = require("rig")

local function clips() return { idle = rig.clip(1, 0), run = rig.clip(1, 1), jump = rig.clip(0.5, 2, 3) } end

local function machine(transitions, extra)
  local definition = { params = { speed = 0, armed = false }, start = "idle", transitions = transitions,
                       states = { idle = { clip = "idle" }, run = { clip = "run" }, jump = { clip = "jump" } } }
  -- Keeps every state reachable.
  for name in pairs(definition.states) do
    table.insert(transitions, { from = "*", to = name, trigger = "to " .. name })
  end
  for name, state in pairs(extra or {}) do definition.states[name] = state end
  return definition
end

sinew.test("the first transition whose conditions all hold wins, one a tick", function(t)
  local ready = false
  local hero = rig.character(clips(), machine{
    { from = "idle", to = "jump",
      when = { { "speed", ">", 1 }, { "armed", "==", true }, function() return ready end } },
    { from = { "idle", "jump" }, to = "run", when = { "speed", ">=", 2 } },
    { from = "*", except = { "jump" }, to = "idle", when = { "speed", "<", 2 } },
  })
  local changes = {}
  hero:on("state", function(_, new, old) changes[#changes + 1] = ("%d %s>%s"):format(sinew.tick(), old, new) end)
  hero.params.speed, hero.params.armed = 2, true
  t:step()
  hero.params.speed, ready = 1.5, true
  t:step(4)
  t:equal(changes, { "0 idle>run", "1 run>idle", "2 idle>jump" })
  t:near(hero.state_time, 3 / 60, 1e-6)
  local values = {}
  for name, value in pairs(hero.params) do values[name] = value end
  t:equal(values, { speed = 1.5, armed = true })
end)

for _, mode in ipairs{ "crossfade", "inertial" } do
  sinew.test("an interrupted fade goes on from the pose on screen, and callbacks pair up: " .. mode, function(t)
    local inside, entries, transitions, states = nil, 0, {}, {}
    for _, name in ipairs{ "idle", "run", "jump" } do
      transitions[#transitions + 1] = { from = "*", to = name, trigger = name, fade = 0.5, mode = mode }
      states[name] = { clip = name, loop = false,
                       on_enter = function() t:equal(inside, nil); inside, entries = name, entries + 1 end,
                       on_exit = function() t:equal(inside, name); inside = nil end }
    end
    local hero = rig.character(clips(), machine(transitions, states))
    local function go(state, ticks)
      hero:trigger(state)
      for _ = 1, ticks do
        local before = rig.dial(hero)
        t:step()
        t:equal({ hero.state, inside }, { state, state })
        t:near(rig.dial(hero), before, 0.2)
      end
    end
    go("run", 40)
    go("idle", 6)
    go("jump", 3)
    for i = 1, 40 do go(i % 2 == 0 and "idle" or "run", 3) end
    t:step(30)
    t:equal(entries, 44)
    t:near(rig.dial(hero), 0, 1e-6)
  end)
end

sinew.test("a trigger expires unless it is buffered, and is used once", function(t)
  local grounded, jumps = false, 0
  local hero = rig.character(clips(), machine{
    { from = { "idle", "jump" }, to = "jump", trigger = "jump", when = function() return grounded end } })
  hero:on("state", function() jumps = jumps + 1 end)
  for _, case in ipairs{ { nil, 48, 0 }, { nil, 1, 0 }, { 0.15, 12, 0 }, { 0.15, 3, 1 } } do
    grounded = false
    hero:trigger("jump", case[1])
    t:step(case[2])
    grounded = true
    t:step(30)
    t:equal(jumps, case[3])
  end
end)

sinew.test("at_end waits for the clip, or for a loop to wrap", function(t)
  local hero = rig.character(clips(), machine({
    { from = "jump", to = "run", at_end = true, fade = 1 },
    { from = "run", to = "idle", at_end = true, when = { "armed", "==", true } },
  }, { run = { clip = "run", loop = true } }))
  hero:trigger("to jump")
  t:step(30)
  t:equal(hero.state, "jump")
  t:near(rig.dial(hero), 3, 1e-5)
  t:step(90)
  hero.params.armed = true
  t:step(30)
  t:equal(hero.state, "run")
  t:step()
  t:equal(hero.state, "idle")
end)

sinew.test("a window opens and shuts, and a fast clock cannot jump over it", function(t)
  local definition = machine{ { from = "idle", to = "run", window = { 0.2, 0.3 }, when = { "armed", "==", true } } }
  local early, late, fast = rig.character(clips(), definition), rig.character(clips(), definition),
    rig.character(clips(), definition)
  early.params.armed, fast.params.armed, fast.animation_speed = true, true, 100
  t:step(12)
  t:equal({ early.state, fast.state }, { "idle", "run" })
  t:step(7)
  late.params.armed = true
  t:step(60)
  t:equal({ early.state, late.state }, { "run", "idle" })
end)

sinew.test("a state's speed may be a parameter, and animation_speed scales it", function(t)
  local hero = rig.character(clips(), machine({}, { idle = { clip = "jump", speed = "speed", loop = false } }))
  hero.params.speed = -0.5
  t:step(30)
  t:near(rig.dial(hero), 2.5, 1e-5)
  hero.params.speed, hero.animation_speed = 0.25, 2
  t:step(15)
  t:near(rig.dial(hero), 2.75, 1e-5)
end)

sinew.test("a played clip stands in for the state's until it ends", function(t)
  local hero = rig.character(clips(), machine{})
  hero:play("jump", { loop = false, time = 0.25 })
  t:step(6)
  t:near(rig.dial(hero), 2.7, 1e-5)
  t:step(30)
  t:equal({ hero.state, rig.dial(hero) }, { "idle", 0 })
end)

sinew.test("a redefinition keeps state, time and parameters; a lost state goes to the start", function(t)
  local hero = rig.character(clips(), machine{})
  hero.params.speed = 7
  hero:trigger("to run")
  t:step(14)
  t:equal(sinew.state_machine("test", machine({}, { run = { clip = "jump" } })), hero.machine)
  t:fails(function() sinew.state_machine("test", machine({}, { run = { clip = "rn" } })) end, 'did you mean "run"')
  t:step()
  t:equal({ hero.state, hero.params.speed }, { "run", 7 })
  t:near({ hero.state_time, rig.dial(hero) }, { 0.25, 2.5 }, 1e-5)
  local change
  hero:on("state", function(_, new, old) change = old .. ">" .. new end)
  sinew.state_machine("test", { states = { stand = { clip = "idle" } } })
  t:step(30)
  t:equal({ change, rig.dial(hero) }, { "run>stand", 0 })
end)

sinew.test("a state's function may destroy its character, and a condition may change nothing", function(t)
  local doomed = rig.character(clips(), machine({}, {
    idle = { clip = "idle", on_exit = function(self) self:destroy() end },
    run = { clip = "run", on_enter = error } }))
  doomed:trigger("to run")
  t:step()
  t:equal(doomed.alive, false)
  rig.character(clips(), machine{ { from = "idle", to = "run", when = function(self) self:destroy() end } })
  t:fails(function() t:step() end, "may not change the world")
end)

sinew.test("mistakes in a definition say where they are and what was meant", function(t)
  local function refused(definition, ...)
    local message = t:fails(function() rig.character(clips(), definition) end, 'state machine "test"')
    for _, part in ipairs{ ... } do t:equal(message:find(part, 1, true) ~= nil, true, message) end
  end
  local function with_state(state) return machine({}, { run = state }) end
  refused(machine{ { from = "idle", to = "runn" } }, "transition 1", 'did you mean "run"')
  refused(machine{ { from = "idel", to = "run" } }, 'did you mean "idle"')
  refused(machine{ { from = "idle", to = "run", when = { "sped", ">", 1 } } }, 'did you mean "speed"')
  refused(machine{ { from = "idle", to = "run", when = { "speed", "=>", 1 } } }, "transition 1", "=>")
  refused(machine{ { from = "idle", to = "run", window = { 2, 1 } } }, "window")
  refused(machine{ { from = "idle", to = "run", fade = 0 / 0 } }, "transition 1", "fade")
  refused(with_state{ clp = "run" }, 'state "run"', 'did you mean "clip"')
  refused(with_state{ clip = "jmp" }, 'state "run"', 'did you mean "jump"')
  refused(with_state{ blend = { by = "speed", { 1, "idle" }, { 1, "run" } } }, "same place")
  refused(with_state{ blend = { by = "speed" } }, "clips in a blend")
  refused(with_state{ ragdoll = { root = "hnd" } }, 'did you mean "hand"')
  refused({ states = { a = {}, b = {} } }, "start")
  refused({ states = { "idle" } }, "states must have names for its keys")
  refused({ states = { a = {} }, layers = { { name = "top", mask = "dail", states = { a = {} } } } },
          'layer "top"', 'did you mean "dial"')
end)

sinew.test("unknown parameters, triggers, layers and clips are errors", function(t)
  local hero = rig.character(clips(), machine{})
  t:fails(function() hero.params.sped = 1 end, 'did you mean "speed"')
  t:fails(function() hero.params.speed = math.huge end, "speed")
  t:fails(function() hero.params.armed = 1 end, "armed")
  t:fails(function() hero:trigger("to rnu") end, 'did you mean "to run"')
  t:fails(function() hero:layer("upper") end, "not a layer")
  t:fails(function() hero:play("idel") end, 'did you mean "idle"')
  local params = hero.params
  hero:destroy()
  t:fails(function() return params.speed end, "destroyed")
end)

sinew.test("a playing character of 64 joints holds under 12 KB", function(t)
  local joints = {}
  for i = 1, 64 do joints[i] = { name = "j" .. i, parent = i > 1 and "j1" or nil, position = { 0, 1, 0 } } end
  local model = sinew.model{ joints = joints, clips = { a = { duration = 1 }, b = { duration = 2 } } }
  local moves = sinew.state_machine("test", {
    params = { x = 0.5 }, states = { move = { blend = { by = "x", { 0, "a" }, { 1, "b" } } } } })
  local function bytes_after(count)
    for _ = 1, count do sinew.character{ model = model, machine = moves, controller = false } end
    t:step(5)
    collectgarbage()
    return sinew.stats().heap_bytes
  end
  local before = bytes_after(1)
  local each = (bytes_after(200) - before) / 200
  t:equal(each < 12000, true, each)
end)
