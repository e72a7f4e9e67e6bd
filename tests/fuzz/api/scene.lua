-- Keeps a small world going, with one of everything that random arguments would seldom make.

local arguments = require("arguments")

local physics, random, keep, callback = sinew.physics, math.random, arguments.keep, arguments.callback
local scene = {}

local MAX_BODIES, MAX_CHARACTERS = 50, 2
local MENU_KEYS = { "down", "right", "return", "escape" }

local is_heard, is_spared = setmetatable({}, { __mode = "k" }), {}
local maps = {}

local function listen(object, events)
  for _, event in ipairs(events) do keep(object:on(event, callback(event))) end
end

local function define_machine()
  return sinew.state_machine("fuzz", {
    params = { speed = 0 },
    start = "a",
    states = {
      a = { blend = { by = "speed", { 0, "idle" }, { 2, "walk" } }, on_enter = callback("on_enter"),
            mirror = random(2) == 1 },
      b = { ragdoll = { strength = random() }, on_exit = callback("on_exit") },
      c = { get_up = { face_up = "get_up_back", face_down = "get_up_front" } },
    },
    transitions = {
      { from = "*", to = "b", trigger = "b" },
      { from = "b", to = "c", when = callback("when") },
      { from = "c", to = "a", at_end = true },
    },
    layers = { { name = "upper", mask = "spine", start = "a", states = { a = { clip = "punch" } } } },
  })
end

local function add_character()
  local model, machine = require("sinew.mannequin"), define_machine()
  local character = sinew.character{ model = model, machine = random(3) > 1 and machine or nil, feet = true,
                                     position = { random(-2, 2), 0, random(-2, 2) }, hitboxes = random(2) == 1,
                                     balance = random(3) > 1 }
  if not character.machine then
    character:play("mantle", { loop = false, root_motion = { lift = true } })
    character:warp{ position = { random(-2, 2), random(), random(-2, 2) }, by = 0.3 }
  end
  keep(character:spring{ root = "neck" })
  keep(model:add_event("walk", random(), "step"))
  keep(character:ik{ type = "two_bone", root = "upper_arm_l", tip = "hand_l", target = { 0, 1, 1 } })
  keep(character:attach(physics.body{ shape = physics.sphere(0.1) }, "hand_l"))
  local grip = character:grab("hand_r", physics.body{ shape = physics.sphere(0.1), mass = random(40) },
                              { break_force = random(4) == 1 and 50 or nil })
  listen(grip, { "break" })
  keep(grip)
  for _, value in ipairs{ model, machine, character, character.machine and character:layer("upper") } do keep(value) end
end

local function make_face()
  local corners = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }
  local model = sinew.model{
    meshes = { { positions = corners, triangles = { { 1, 2, 3 } },
                 morphs = { smile = corners, ["blink.L"] = corners, ["blink.R"] = corners } } },
    clips = { idle = { morphs = { ["blink.L"] = { times = { 0, 1 }, weights = { 0, 1 } } } } },
  }
  local face = sinew.character{ model = model, controller = false }
  face:play("idle", { mirror = random(2) == 1 })
  return face
end

local function add_car()
  local chassis = physics.body{ shape = physics.box(1, 0.2, 2), position = { random(-4, 4), 0.6, 4 }, mass = 200 }
  for _, place in ipairs{ { -0.7, -0.2, 0.8 }, { 0.7, -0.2, 0.8 }, { 0, -0.2, -0.8 } } do
    local tyre = physics.body{ shape = physics.sphere(0.3), position = chassis:to_world(place), mass = 10 }
    keep(physics.joint{ type = "wheel", a = tyre, b = chassis, spring = { stiffness = 9000 }, limits = { -0.2, 0.2 },
                        motor = { speed = 9, max_force = 50 }, steer = random() })
  end
end

local function add_bodies()
  local points = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }
  local solid = arguments.pick{ physics.hull(points), physics.box(1, 1, 1), physics.cylinder(0.5, 1) }
  local ground = arguments.pick{
    physics.box(20, 0.2, 20),
    physics.mesh({ { -9, 0, -9 }, { 0, 0, 9 }, { 9, 0, -9 } }, { { 1, 2, 3 } }),
    physics.heightfield{ heights = { { 0, 0, 0 }, { 0, 0.3, 0 }, { 0, 0, 0 } }, cell = 6 },
  }
  keep(physics.body{ type = "static", shape = ground })
  local a = physics.body{ shape = solid, position = { random(-2, 2), 0.6, random(-2, 2) } }
  local b = physics.body{ shape = physics.sphere(0.5), position = a:to_world{ 0, 1, 0 }, sensor = random(3) == 1 }
  local joint = physics.joint{ type = arguments.pick{ "hinge", "slider", "cone", "distance", "wheel" }, a = a, b = b,
                               axis = { 1, 0, 0 }, motor = { speed = 1, max_force = 10 }, spring = {},
                               break_force = random(4) == 1 and 1 or nil }
  listen(a, { "filter", "contact", "separate", "impact", "sleep", "wake", "lost" })
  listen(b, { "enter", "exit" })
  listen(joint, { "break" })
  for _, value in ipairs{ solid, ground, joint, joint.motor, joint.spring, a, b, a.position, a.rotation } do
    keep(value)
  end
end

local function add_looks()
  local paint = sinew.material{ color = "#f80", image = "dot.png", uniforms = { speed = 1 } }
  local body = physics.body{ shape = physics.sphere(0.2), material = paint }
  local light, sparks = sinew.light{ parent = body }, sinew.particles{ parent = body, rate = 9 }
  for _, value in ipairs{ paint, paint.uniforms, light, sparks } do keep(value) end
end

local function add_sound()
  local bus = sinew.audio.bus()
  keep(bus)
  keep(sinew.audio.play("tone.wav", { bus = bus, loop = true, position = { 0, 1, 0 } }))
end

local function add_menu()
  sinew.input.bind{ jump = "space" }
  arguments.keep_as("menu", require("sinew.menu").new{
    save = "options",
    { "a", type = "slider", on_change = callback("menu") }, { "b", type = "toggle" },
    { "c", type = "choice", choices = { 1, 2, 3 } }, { "Jump", type = "binding", action = "jump" },
    { "Button", callback("menu") },
  })
end

-- The driver writes level.glb, with a gate, a jump and a lift.
local function make_level(walker, start)
  local level = sinew.scene("level.glb")
  listen(level, { "finish" })
  level:on("change", function() _G.fuzz.call_between_ticks("change") end)
  local map = sinew.navmesh{ from = level, cell = 0.2, doors = { level:get("Gate").body } }
  walker.position = level:get(start).position
  local agent = map:agent(walker, { goal = level:get(start == "Top" and "Start" or "Top").position, speed = 6 })
  listen(agent, { "arrive", "stuck", "jump" })
  return level, map, agent
end

local function add_level()
  local level, map, agent = make_level(arguments.pick(sinew.characters()), arguments.pick{ "Start", "Bottom", "Top" })
  for _, node in ipairs(level:all()) do arguments.keep_as("sinew.SceneNode", node) end
  arguments.keep_as("sinew.Hit", physics.raycast({ 0, 9, 0 }, { 0, -1, 0 }, 20))
  for _, value in ipairs{ level, level.model, map, agent } do keep(value) end
  maps[#maps + 1] = map
end

-- The calls destroy what is kept within a few ticks. A ride and an export take longer, so these are not kept.
local function add_rider()
  local rider = sinew.character{ model = require("sinew.mannequin") }
  local level, _, agent = make_level(rider, "Bottom")
  for _, node in ipairs(level:all()) do is_spared[node.body or rider] = true end
  scene.rider = agent
end

local function without_spared(list)
  local others = {}
  for _, object in ipairs(list) do others[#others + 1] = not is_spared[object] and object or nil end
  return others
end

function scene.tend()
  local bodies, characters = without_spared(physics.bodies()), without_spared(sinew.characters())
  for _ = MAX_BODIES, #bodies do
    local body = arguments.pick(bodies)
    if not body.character then body:destroy() end
  end
  for i = 1, #characters - MAX_CHARACTERS do characters[i]:destroy() end
  for _, list in ipairs{ bodies, characters } do keep(#list > 0 and arguments.pick(list)) end
  -- The calls may have made these impossible, as by using up the categories.
  if #characters == 0 or random(20) == 1 then pcall(add_character) end
  if #bodies < 6 or random(5) == 1 then pcall(add_bodies) end
  if random(5) == 1 then pcall(add_looks) end
  for _, add in ipairs{ add_level, add_car, add_sound, add_menu } do
    if random(10) == 1 then pcall(add) end
  end
  if random(10) == 1 then pcall(sinew.input[arguments.pick{ "press", "release" }], arguments.pick(MENU_KEYS)) end
  for _, character in ipairs(characters) do
    if character.alive and random(20) == 1 then pcall(character.trigger, character, "b") end
    if random(10) == 1 then pcall(character.apply_impulse, character, { random(300), 0, random(100) }) end
  end
end

-- The calls would leave the game paused half of the time, and most of what they make with no handlers.
function scene.prepare_step()
  sinew.set_paused(random(10) == 1)
  for _, character in ipairs(sinew.characters()) do
    if not is_heard[character] then
      is_heard[character] = true
      listen(character, { "pose", "contact", "state", "event", "land", "filter", "separate", "settle", "stagger",
                          "fall", "crush" })
    end
  end
end

---A character with morphs, which the mannequin lacks. Nil if none can be made now.
function scene.add_face()
  local made, face = pcall(make_face)
  return made and face or nil
end

---A mesh whose floor the calls have destroyed cannot be baked again, which would hold up an export and later saves.
function scene.drop_maps()
  for _, map in ipairs(maps) do pcall(map.destroy, map) end
  maps = {}
end

function scene.begin()
  add_bodies()
  add_character()
  add_looks()
  add_level()
  add_rider()
  add_car()
  add_sound()
  add_menu()
end

return scene
