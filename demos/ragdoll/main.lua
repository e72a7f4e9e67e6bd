-- Walkers that stagger when they are hit lightly, fall when they are hit hard, and get up.
local physics, input, gfx, camera, vec3 = sinew.physics, sinew.input, sinew.gfx, sinew.camera, sinew.vec3

sinew.config{ title = "Ragdolls" }

local STRENGTH = 0.7 -- edit me: at 0.3 they reel, at 1 they barely flinch
local WALK_SPEED, RING = 1.2, 3.2
local POKE, SHOVE = 45, 260 -- newton seconds
local COLORS = { "#e8845a", "#5aa9e8", "#7cc576", "#e8c85a", "#b58ae0" }

local falls = 0

local moves = sinew.state_machine("walker", {
  start = "walk",
  states = {
    walk = { clip = "walk", ragdoll = { root = "spine", strength = STRENGTH } },
    down = { clip = "fall", ragdoll = { strength = 0.15 }, on_enter = function() falls = falls + 1 end },
    out = { ragdoll = { strength = 0 } },
    get_up = { get_up = { face_up = "get_up_back", face_down = "get_up_front" } },
  },
  transitions = {
    { from = "*", to = "down", trigger = "floored" },
    { from = "down", to = "out", window = { 0.4, 10 }, fade = 0.3 },
    { from = "out", to = "get_up", when = function(self) return self.settled end, fade = 0.4 },
    { from = "get_up", to = "walk", at_end = true, fade = 0.3 },
  },
})

physics.body{ name = "ground", type = "static", shape = physics.box(60, 1, 60), position = { 0, -0.5, 0 } }
for i = 1, 4 do
  physics.body{ name = "step " .. i, type = "static", shape = physics.box(6 - 0.7 * i, 0.17, 3),
                position = { 0, 0.17 * (i - 0.5), -RING } }
end

---@param walker sinew.Character
---@param impulse sinew.Vec3
---@param point sinew.Vec3
local function strike(walker, impulse, point)
  if impulse:length() > 2 * POKE then walker:trigger("floored") end
  walker:apply_impulse(impulse, point)
end

---@param size number
local function strike_at_cursor(size)
  local origin, direction = camera.ray(input.mouse())
  local hit = physics.raycast(origin, direction, 100)
  if hit and hit.body.character then strike(hit.body.character, direction * size, hit.point) end
end

---@param size number
local function strike_everyone(size)
  for _, walker in ipairs(sinew.characters()) do
    local way = vec3(math.random() - 0.5, 0.1, math.random() - 0.5):normalized()
    strike(walker, way * size, (walker:joint("upper_arm_l")))
  end
end

function sinew.load()
  camera.position, camera.target = vec3(0, 3.6, 8.5), vec3(0, 0.5, 0)
  for i, color in ipairs(COLORS) do
    local angle = 2 * math.pi * i / #COLORS
    sinew.character{ model = require("sinew.mannequin"), machine = moves, feet = true, hitboxes = true, color = color,
                     position = { RING * math.sin(angle), 0.7, RING * math.cos(angle) }, yaw = angle + math.pi / 2 }
  end
end

function sinew.update()
  for _, walker in ipairs(sinew.characters()) do
    if walker.state == "walk" then
      local out = vec3(walker.position.x, 0, walker.position.z)
      walker:face(vec3(out.z, 0, -out.x) + out * (RING - out:length()), 3)
      walker:move(walker.rotation * vec3(0, 0, WALK_SPEED))
    end
  end
  if input.pressed("mouse:left") then strike_at_cursor(POKE) end
  if input.pressed("mouse:right") then strike_at_cursor(SHOVE) end
  if input.pressed("1") then strike_everyone(POKE) end
  if input.pressed("2") then strike_everyone(SHOVE) end
  if input.pressed("left_shift") or input.released("left_shift") then
    sinew.set_time_scale(input.down("left_shift") and 0.25 or 1)
  end
end

function sinew.draw()
  gfx.text("Falls: " .. falls, 16, 16, { size = 28 })
  gfx.text("Left click pokes, right click shoves. 1 pokes everyone, 2 shoves everyone. Shift slows time", 16, 56)
end
