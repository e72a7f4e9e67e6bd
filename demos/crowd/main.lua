-- Hundreds of characters, each with its own state machine, and every pose computed on every tick.
local physics, input, gfx, vec3 = sinew.physics, sinew.input, sinew.gfx, sinew.vec3
local mannequin = require("sinew.mannequin")

sinew.config{ title = "Crowd" }

local PACE = 2.2 -- edit me: the mean speed, in metres a second
local FIRST_RING, RING_GAP, SPACING = 4, 1.1, 2
local COLORS = { "#e8845a", "#5aa9e8", "#7cc576", "#e8c85a", "#b58ae0" }

local rings = {} ---@type sinew.Character[][]

local moves = sinew.state_machine("runner", {
  params = { speed = 0 },
  start = "move",
  states = {
    move = { blend = { by = "speed", { 0, "idle" }, { 1.4, "walk" }, { 4.5, "run" } } },
    cheer = { clip = "punch" },
  },
  transitions = {
    { from = "move", to = "cheer", trigger = "cheer" },
    { from = "cheer", to = "move", at_end = true, fade = 0.3 },
  },
})

physics.body{ name = "ground", type = "static", shape = physics.box(300, 1, 300), position = { 0, -0.5, 0 } }

local function add_ring()
  local radius, ring = FIRST_RING + RING_GAP * #rings, {}
  local count = math.floor(2 * math.pi * radius / SPACING)
  for i = 1, count do
    local angle = 2 * math.pi * i / count
    ring[i] = sinew.character{ model = mannequin, machine = moves, controller = false, root_motion = true,
                               position = vec3(math.sin(angle), 0, math.cos(angle)) * radius,
                               color = COLORS[math.random(#COLORS)] }
    ring[i].animation_speed = 0.97 + 0.06 * math.random()
  end
  rings[#rings + 1] = ring
end

local function cheer()
  for index = 1, #rings do
    for _, runner in ipairs(rings[index] or {}) do runner:trigger("cheer") end
    sinew.wait(0.1)
  end
end

function sinew.load()
  for _ = 1, 14 do add_ring() end
  sinew.camera.orbit({ 0, 0, 0 }, { distance = 24, pitch = -0.45 })
end

function sinew.update()
  if input.pressed("up") then add_ring() end
  if input.pressed("down") then
    for _, runner in ipairs(table.remove(rings) or {}) do runner:destroy() end
  end
  if input.pressed("space") then sinew.task(cheer) end
  for index, ring in ipairs(rings) do
    local radius, way = FIRST_RING + RING_GAP * (index - 1), index % 2 * 2 - 1
    local speed = PACE * (1 + 0.8 * math.sin(0.4 * sinew.time() + index))
    for _, runner in ipairs(ring) do
      local x, _, z = runner.position:unpack()
      local inwards = math.sqrt(x * x + z * z) - radius
      runner:face(vec3(way * z - inwards * x, 0, -way * x - inwards * z))
      runner.params.speed = speed
    end
  end
end

function sinew.draw()
  local stats = sinew.stats()
  local cost = ("%d characters: %.2f ms of animation a tick"):format(stats.characters, stats.animation_ms)
  gfx.text(cost, 16, 16, { size = 28 })
  gfx.text("Up adds a ring, Down takes one away, Space starts a wave. Drag to look around", 16, 56)
end
