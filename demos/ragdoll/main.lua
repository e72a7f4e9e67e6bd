-- Walkers that stagger when they are hit lightly, fall when they are hit hard, and get up.
local physics, input, gfx, camera, vec3 = sinew.physics, sinew.input, sinew.gfx, sinew.camera, sinew.vec3

sinew.config{ title = "Ragdolls" }

local ASSIST = 0.2 -- edit me: the most outside help, as a share of their weight. At 0 they have only their muscles
local POKE, SHOVE = 90, 400 -- newton seconds
local WALK_SPEED, RING = 1.2, 3.2
local COLORS = { "#e8845a", "#5aa9e8", "#7cc576", "#e8c85a", "#b58ae0" }

local falls = 0

local moves = sinew.state_machine("walker", {
  start = "walk",
  states = {
    walk = { clip = "walk", balance = { assist = ASSIST } },
    out = { ragdoll = { strength = 0 }, on_enter = function() falls = falls + 1 end },
    get_up = { get_up = { face_up = "get_up_back", face_down = "get_up_front" } },
  },
  transitions = {
    { from = "*", to = "out", trigger = "faint" },
    { from = "walk", to = "out", when = function(self) return self.stance == "down" end, fade = 0.3 },
    { from = "out", to = "get_up", when = function(self) return self.settled end, fade = 0.4 },
    { from = "get_up", to = "walk", at_end = true, fade = 0.3 },
  },
})

physics.body{ name = "ground", type = "static", shape = physics.box(60, 1, 60), position = { 0, -0.5, 0 } }
for i = 1, 4 do
  physics.body{ name = "step " .. i, type = "static", shape = physics.box(6 - 0.7 * i, 0.17, 3),
                position = { 0, 0.17 * (i - 0.5), -RING } }
end

---@param size number
local function strike_at_cursor(size)
  local origin, direction = camera.ray(input.mouse())
  local hit = physics.raycast(origin, direction, 100)
  if hit and hit.body.character then hit.body.character:apply_impulse(direction * size, hit.point) end
end

---@param size number
local function strike_everyone(size)
  for _, walker in ipairs(sinew.characters()) do
    local way = vec3(math.random() - 0.5, 0.1, math.random() - 0.5):normalized()
    walker:apply_impulse(way * size, (walker:joint("chest")))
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
  if input.pressed("3") then
    for _, walker in ipairs(sinew.characters()) do walker:trigger("faint") end
  end
  if input.pressed("left_shift") or input.released("left_shift") then
    sinew.set_time_scale(input.down("left_shift") and 0.25 or 1)
  end
end

function sinew.draw()
  gfx.text("Falls: " .. falls, 16, 16, { size = 28 })
  gfx.text("Left click pokes, right click shoves. Shift slows time, and F8 shows how they balance", 16, 56)
  gfx.text("1 pokes everyone, 2 shoves everyone, 3 makes everyone faint", 16, 80)
end
